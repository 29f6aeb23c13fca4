"""The child process of `child_process.py`. It runs as a script, so that it starts quickly."""

import io
import pickle
import re
import sys
import warnings
import zipfile
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

_ENOUGH_NUMBERS = 30  # a sheet with fewer may be only a cover or a list of notes
_SLACK_ROWS = 400  # titles and footers
_FORMULA_VALUE = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>'
)


class TooManyError(Exception):
    """The arguments are the rows and the columns."""


class Bounds(NamedTuple):
    size: int  # in bytes
    rows: int
    columns: int

    def check(self, rows: int, columns: int) -> None:
        if rows > self.rows + _SLACK_ROWS or columns > self.columns + 1:
            raise TooManyError(rows, columns)
        if 8 * rows * columns > self.size:
            raise MemoryError


def workbook(
    calamine: Any, data: bytes, bounds: Bounds, wanted: str | None, known: list[str]
) -> Any:
    """The sheets' names, the one chosen, its first row's number, its columns, and whether
    some formula has no saved value.

    Without a `wanted` sheet, the first with most of the `known` names, or with enough numbers.
    """
    has_unsaved = data.startswith(b"PK") and _has_unsaved_formulas(data, bounds)
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is not None and wanted not in names:
        return names, None, 0, [], False
    visible = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    sought = {name.casefold() for name in known}
    best, most = None, (-1, -1)
    for name in [wanted] if wanted is not None else visible or names:
        sheet = book.get_sheet_by_name(name)
        bounds.check(sheet.height, sheet.width)
        head = islice(sheet.iter_rows(), sheet.start[0] + _SLACK_ROWS) if sheet.start else ()
        cells = [str(cell).strip().casefold() for row in head for cell in row]
        numbers = min(sum(cell.lstrip("-")[:1].isdigit() for cell in cells), _ENOUGH_NUMBERS)
        if (score := (len(sought.intersection(cells)), numbers)) > most:
            best, most = sheet, score
        if score == (len(sought), _ENOUGH_NUMBERS):
            break
    if best is None or best.start is None:
        return names, best and best.name, 0, [], has_unsaved
    columns = _columns(best)
    with suppress(calamine.MergedCellsNotSupported):
        _spread_merged_cells(best, columns, bounds.size)
    return names, best.name, best.start[0] + 1, columns, has_unsaved


def _has_unsaved_formulas(data: bytes, bounds: Bounds) -> bool:
    """Programs that write a formula leave its value out, or give every one the value 0."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > bounds.size:
        raise MemoryError
    parts = (archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name)
    values = {value for part in parts if b"</f>" in part for value in _FORMULA_VALUE.findall(part)}
    return b"" in values or (
        values == {b"0"} and b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
    )


def _columns(sheet: Any) -> list[tuple[array, dict[int, Any]]]:
    """A column is an array of numbers with NaN elsewhere, and its other cells by position."""
    columns = [(array("d"), dict[int, Any]()) for _ in range(sheet.width)]
    # iter_rows starts at the sheet's first row, but at its first filled column.
    rows = islice(sheet.iter_rows(preserve_errors=True), sheet.start[0], None)
    for position, row in enumerate(rows):
        for (numbers, others), cell in zip(columns, row, strict=True):
            is_number = type(cell) in (float, int)
            numbers.append(cell if is_number else float("nan"))
            if not is_number and cell != "":
                others[position] = getattr(cell, "value", cell)  # an error, such as #N/A, as text
    return columns


def _spread_merged_cells(
    sheet: Any, columns: list[tuple[array, dict[int, Any]]], room: int
) -> None:
    """Down only: across, a merged cell is a title or the name of a group of columns."""
    top, left = sheet.start
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if 0 <= column - left < len(columns) and 0 <= first - top < sheet.height:
            numbers, others = columns[column - left]
            for row in range(first - top + 1, min(last - top + 1, sheet.height)):
                numbers[row] = numbers[first - top]
                if first - top in others:
                    others[row] = others[first - top]
                    if (room := room - len(str(others[row]))) < 0:
                        raise MemoryError


def parquet(library: Any, data: bytes, bounds: Bounds) -> Any:
    file = library.ParquetFile(io.BytesIO(data), pre_buffer=False)
    bounds.check(file.metadata.num_rows, file.metadata.num_columns)
    return _checked({"": file.read(use_threads=False).to_pandas(use_threads=False)}, bounds)


def feather(library: Any, data: bytes, bounds: Bounds) -> Any:
    return _checked({"": library.read_feather(io.BytesIO(data), use_threads=False)}, bounds)


def statistics_package(function: str, library: Any, data: bytes, bounds: Bounds) -> Any:
    """A column becomes its labels if all its values have one. Declared missing values are gaps."""
    frame, about = getattr(library, function)(io.BytesIO(data))
    for name, labels in about.variable_value_labels.items():
        if name in frame and frame[name].dropna().isin(labels).all():
            frame[name] = frame[name].map(labels)
    return _checked({"": frame}, bounds)


def r(rdata: Any, data: bytes, bounds: Bounds) -> Any:
    """The data frames and matrices. R's dates count days, and its times seconds, from 1970."""
    import pandas as pd

    classes = {
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
        "ts": lambda values, _: values,
    }
    suffix = ".rda" if data.startswith(b"RD") else ".rds"
    parsed = rdata.parser.parse_data(data, extension=suffix)
    found = rdata.conversion.convert(
        parsed, {**rdata.conversion.DEFAULT_CLASS_MAP, **classes}, default_encoding="utf-8"
    )
    frames = {}
    for name, value in found.items() if isinstance(found, dict) else [("", found)]:
        if getattr(value, "ndim", 0) == 2:
            frame = (
                value.to_pandas().rename_axis(None)
                if hasattr(value, "to_pandas")
                else pd.DataFrame(value)
            )
            frames[str(name)] = frame.rename(
                columns=lambda c: f"V{c + 1}" if isinstance(c, int) else c
            )
    return _checked(frames, bounds)


def arff(library: Any, data: bytes, bounds: Bounds) -> Any:
    import pandas as pd

    text = data.decode("utf-8-sig", errors="replace")
    # The library has no dates, and would cut 1.5 to 1 in a column that is declared as integers.
    attribute = r"""[ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+"""
    declared = rf"(?im)^({attribute})(?:date|integer|real|numeric).*"
    content = library.loads(re.sub(declared, r"\1string", text))
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    return _checked({"": frame}, bounds)


def _checked(frames: dict[str, Any], bounds: Bounds) -> dict[str, Any]:
    """An index becomes a column, unless it only numbers the rows."""
    for name, frame in frames.items():
        bounds.check(*frame.shape)
        # A level is stored once, but takes its room in every row of the table.
        frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))
        if frame.memory_usage(deep=True).sum() > bounds.size:
            raise MemoryError
        is_named = any(frame.index.names)
        if not is_named and frame.index.dtype.kind not in "iu":
            frame = frame.rename_axis("date" if frame.index.dtype.kind == "M" else "row label")
        frames[name] = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    return frames


def matlab(library: Any, data: bytes, bounds: Bounds) -> Any:
    """Each variable, and each field of a struct, as an array or as None if it is no table."""
    found: dict[str, Any] = {}
    for name, value in _fields(library.loadmat(io.BytesIO(data), simplify_cells=True)):
        if getattr(value, "ndim", 0) not in (1, 2):
            found[name] = None
            continue
        short, long = sorted((*value.shape, 1)[:2])
        bounds.check(long, short)
        bounds = bounds._replace(size=bounds.size - 8 * long * short)
        found[name] = _plain(value.toarray() if hasattr(value, "toarray") else value)
    return found


def _fields(struct: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    import numpy as np

    for name, value in struct.items():
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            value = {key: np.fromiter((row.get(key) for row in value), object) for key in value[0]}
        if isinstance(value, dict):
            yield from _fields(value, f"{path}{name}.")
        elif not name.startswith("__"):
            yield path + name, value


def _plain(values: Any) -> Any:
    """Real numbers as they are, and a cell array or char array as text."""
    import numpy as np

    if values.dtype.kind in "biuf":
        return values
    if values.dtype.kind not in "OU":
        return None
    if any(np.size(cell) > 1 for cell in values.flat):
        return None
    text = (str(cell).strip() if np.size(cell) else "" for cell in values.flat)
    return np.fromiter(text, object).reshape(values.shape)


def _bound_memory(extra: int) -> None:
    """Only Linux enforces this. Elsewhere, the checks on sizes and the time limit remain."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the file on disk
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + extra, in_use + extra))


_READERS: dict[str, tuple[str, Callable[..., Any]]] = {
    "workbook": ("python_calamine", workbook),
    "MATLAB": ("scipy.io", matlab),
    "Parquet": ("pyarrow.parquet", parquet),
    "Feather": ("pyarrow.feather", feather),
    "Stata": ("pyreadstat", partial(statistics_package, "read_dta")),
    "SPSS": ("pyreadstat", partial(statistics_package, "read_sav")),
    "SAS": ("pyreadstat", partial(statistics_package, "read_sas7bdat")),
    "SAS transport": ("pyreadstat", partial(statistics_package, "read_xport")),
    "R": ("rdata", r),
    "ARFF": ("arff", arff),
}


def main() -> None:
    kind, data, options, limits = pickle.load(sys.stdin.buffer)
    warnings.simplefilter("ignore")
    module, read = _READERS[kind]
    library, bounds = import_module(module), Bounds(*limits)  # before the bound, which is for data
    if read not in (workbook, matlab):
        import_module("pandas")
    _bound_memory(3 * bounds.size + 2 * len(data) + (64 << 20))
    try:
        answer = "read", read(library, data, bounds, *options)
    except TooManyError as error:
        answer = "too many", error.args
    except MemoryError:
        answer = "too large", None
    except Exception as error:  # the libraries raise every kind for a damaged file
        answer = "too large" if "limit exceeded" in str(error) else "damaged", str(error)[:100]
    pickle.dump(answer, sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    main()
