"""Which reader a file goes to. Its first bytes decide, never its name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from regress_core import InputError
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.child_process import unpack
from regress_lab.tables.reading.delimited import read_delimited
from regress_lab.tables.reading.grid import Request, frame_grid
from regress_lab.tables.reading.matlab import read_matlab
from regress_lab.tables.reading.tidy import tidy
from regress_lab.tables.reading.workbook import read_workbook
from regress_lab.tables.table import Table
from regress_lab.wording import named, quoted

_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_MOST_LAYERS = 2  # as in a zip that holds an .rds file, which is compressed itself
_WORKBOOK = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
_MATLAB = rb".\0\0\0.{8}\0\0\0\0[^\0]\0\0\0|.{124}(?:\0\x01IM|\x01\0MI)"
_DATA_FRAMES = {  # by their names in `child_readers.py`
    "Parquet": rb"PAR1\x15",
    "Feather": rb"ARROW1\0",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "R": rb"(?:RD[XA][23]\n)?(?:X\n\0\0\0|A\n[23]\n\d{6}\n)",
    "ARFF": rb"(?:%[^\n]*\n|\s)*+(?i:@relation)\s",
}
_PAIRS = rb"(?: +(?:qid:)?\d+:[-+.\deE]+)"
_AS_CSV = "Save it as CSV."
_NOT_READ = {
    rb"MATLAB 7\.3": ("a MATLAB v7.3", "Save it again with -v7, or as CSV."),
    rb"# Created by Octave|Octave-1-[LB]|(?:#[^\n]*\n)*# name: \w+\r?\n# type: ": (
        "an Octave",
        "In Octave, save it with -v7.",
    ),
    # Times such as 1:30 2:45 look the same, so ask for features 1 and 2, or for no time.
    rb"[-+.,\deE]++(?= +1:\S+ +2:|[^\n]*:(?![0-5]\d\s))%b+ *\r?\n" % _PAIRS: ("a LIBSVM", _AS_CSV),
    rb"\x89HDF|CDF[\x01\x02\x05]": ("an HDF5 or NetCDF", _AS_CSV),
    rb"SQLite format 3": ("an SQLite", _AS_CSV),
    rb"\x93NUMPY|\x80[\x02-\x05]": ("a NumPy or pickle", _AS_CSV),
    rb"%PDF": ("a PDF", "Copy its table into a spreadsheet."),
    rb"\x89PNG|\xff\xd8\xff": ("an image", "Give the table itself, as CSV."),
    rb"\s*<(?i:\?xml|!doctype|html|table)": ("an HTML or XML", "Save its table as CSV or xlsx."),
    rb'\s*(?:\{\s*"|\[\s*[{\[])': ("a JSON", _AS_CSV),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": (
        "a 7z, rar, zstd or tar",
        "Unpack it, and give the table inside.",
    ),
}


def read_any_format(data: bytes, request: Request, layers: int = 0) -> Table:
    head = data[: MEGABYTE // 4].removeprefix(b"\xef\xbb\xbf")

    def starts(pattern: bytes) -> bool:
        return re.match(pattern, head, re.DOTALL) is not None

    opener = next((each for start, each in _COMPRESSED.items() if starts(start)), None)
    if opener or (starts(rb"PK\x03\x04") and _is_archive(data)):
        if layers == _MOST_LAYERS:
            raise InputError("The file is packed several times over. Unpack it first.")
        if opener:
            return read_any_format(_unpacked(lambda: opener(io.BytesIO(data))), request, layers + 1)
        return _read_archive(data, request, layers + 1)
    if starts(_WORKBOOK):
        return tidy(read_workbook(data, request), request)
    for start, (name, advice) in _NOT_READ.items():
        if starts(start):
            raise InputError(f"This is {name} file, which is not read. {advice}")
    if kind := next((name for name, start in _DATA_FRAMES.items() if starts(start)), None):
        return _read_data_frame(kind, data, request)
    if starts(_MATLAB):
        return read_matlab(data, request)
    return tidy(read_delimited(data, request), request)


def _unpacked(open_stream: Callable[[], Any]) -> bytes:
    bounds = limits()
    megabytes = min(bounds.megabytes, bounds.unpacked_megabytes)
    try:
        with open_stream() as stream:
            data = stream.read(megabytes * MEGABYTE + 1)
    # zipfile raises a RuntimeError for a password or a method that it lacks.
    except (
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            "The file cannot be unpacked. It may be damaged, or locked with a password. "
            "Download it again, or unpack it yourself."
        ) from error
    replace(bounds, unpacked_megabytes=megabytes).check_unpacked(len(data))
    return data


def _is_archive(data: bytes) -> bool:
    """A workbook is a zip file too, and a damaged one gets its message as a workbook."""
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    return not {"[Content_Types].xml", "mimetype"} & set(names)


def _read_archive(data: bytes, request: Request, layers: int) -> Table:
    """The files take the part of sheets. Without a choice, the largest that is no document."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = [each for each in archive.infolist() if each.file_size]
    files = [each for each in files if not PurePosixPath(each.filename).name.startswith(".")]
    is_document = re.compile(
        r"(?i)readme|licen[cs]e|\.(pdf|docx?|html?|md|names|png|jpe?g)$"
    ).search
    files.sort(key=lambda each: (bool(is_document(each.filename)), -each.file_size))
    names, wanted = [each.filename for each in files], request.reading.sheet
    if not names:
        raise InputError("The zip file is empty. Check that the table was put in it.")
    # Of a lone workbook, the sheets are the choice.
    name = names[0] if len(names) == 1 else _chosen(names, wanted)
    inner = replace(request, reading=replace(request.reading, sheet=None if names[1:] else wanted))
    try:
        table = read_any_format(_unpacked(lambda: archive.open(name)), inner, layers)
    except InputError as error:
        others = f" The zip file holds {named(names)}; choose one as the sheet." * (len(names) > 1)
        raise InputError(f"{quoted(name)}: {error}{others}") from error
    return _one_of(table, name, names, "files")


def _read_data_frame(kind: str, data: bytes, request: Request) -> Table:
    frames = unpack(kind, data)
    if not frames:
        raise InputError(f"The {kind} file holds no data frame or matrix. Save one, or CSV.")
    names = sorted(frames, key=lambda name: -frames[name].size)
    name = _chosen(names, request.reading.sheet) if names[1:] else names[0]
    table = tidy(frame_grid(frames[name], request.reading), request)
    written = frames[name] if request.keep_all else None
    return _one_of(replace(table, written=written), name, names, "data frames")


def _chosen(names: list[str], wanted: str | None) -> str:
    if wanted is not None and wanted not in names:
        raise InputError(f"The file holds no {quoted(wanted)}. Choose from {named(names)}.")
    return wanted or names[0]


def _one_of(table: Table, name: str, names: list[str], nouns: str) -> Table:
    if len(names) == 1:
        return table
    notes = (f"Read {quoted(name)}, one of {len(names)} {nouns}.", *table.notes)
    reading = replace(table.reading, sheet=name)
    return replace(table, notes=notes, sheets=tuple(names), reading=reading)
