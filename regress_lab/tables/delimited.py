"""Delimited or aligned text, as columns of numbers and text that are yet to be tidied."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import charset_normalizer
import pandas as pd

from regress_core import InputError
from regress_lab.settings import Reading
from regress_lab.tables.cells import MISSING, kind_of
from regress_lab.tables.layout import HEAD_ROWS, Layout, find_layout, is_comment
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.numerals import shown_mark
from regress_lab.tables.separator import NAMES, checked, find_separator, records
from regress_lab.tables.tidy import Grid
from regress_lab.tables.wording import counted, listed

_CHUNK_CELLS = 500_000  # a stray word sends only its own chunk down the slow path
_GAPS = sorted({*MISSING, *map(str.upper, MISSING), "NaN"})
_FOOTER_ROWS = 30


def read_delimited(data: bytes, reading: Reading) -> Grid:
    data, encoding = _as_utf8(data, reading.encoding)
    lines = _head_lines(data)
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE):
        reading = replace(reading, separator=reading.separator or declared[1])
        data, lines = data[data.find(b"\n") :], ["\n", *lines[1:]]
    separator = checked(reading.separator or find_separator(lines, reading.decimal))
    head = [_uncommented(row, separator) for row in records(lines, separator)]
    limits().check_shape(0, max(map(len, head)) - 1)
    layout = find_layout(head, reading.header_row)
    body = [row for row in head[layout.start :] if any(row) and not is_comment(row)]
    names = _names(layout, body)
    sample = [cell for row in body[: max(5, 4000 // len(names))] for cell in row]
    shown = reading.decimal or shown_mark(sample)
    grid = Grid(
        names,
        [],
        notes=list(layout.notes),
        reading=replace(
            reading, separator=separator, header_row=layout.header_row, encoding=encoding
        ),
        mark=shown,
    )
    if separator != "," and len(names) > 1:
        grid.notes.insert(0, f"Cells are separated by {NAMES.get(separator, repr(separator))}.")
    _read_rows(data, separator, layout.start, body, grid)
    return grid


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends, copied only if it must be."""
    if encoding is None:
        match = charset_normalizer.from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100
        ).best()
        encoding, match = match.encoding if match else "utf_8", None
    try:
        if not (encoding == "utf_8" and data.isascii()):
            data = data.decode(encoding).removeprefix("\ufeff").encode()
        is_text = data.count(b"\0", 0, 4096) <= min(len(data), 4096) / 50
    except (ValueError, LookupError):
        is_text = False
    if not is_text:
        raise InputError(
            f"The file is neither a workbook, a MATLAB file nor text in {encoding}. "
            "Choose its encoding, or save it as CSV in UTF-8."
        )
    if re.search(rb"\r[^\n]", data):
        data = data.replace(b"\r\r\n", b"\n")
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\0", b""), encoding


def _head_lines(data: bytes) -> list[str]:
    stream, lines = io.BytesIO(data), list[str]()
    while len(lines) < HEAD_ROWS and (len(lines) < 10 or stream.tell() < MEGABYTE / 4):
        line = stream.readline(MEGABYTE)
        if len(line) == MEGABYTE:
            limits().check_shape(0, max(line.count(each.encode()) for each in ",;\t| "))
            raise InputError(f"Line {len(lines) + 1} is over 1 MB long. Save the table as CSV.")
        if not line:
            break
        lines.append(line.decode())
    text = "".join(lines).lstrip()
    if not text:
        raise InputError("The file is empty. Check that the table was saved, and try again.")
    if re.match(r'%PDF|<\?xml|<!doctype|<html|<table|\{\s*"|\[\s*[{\[]', text, re.IGNORECASE):
        raise InputError("The file is PDF, HTML, XML or JSON. Save its table as CSV or xlsx.")
    return lines


def _uncommented(row: list[str], separator: str) -> list[str]:
    """Between spaces, a comment sign is a cell of its own; join it to the first word."""
    if separator.startswith(" ") and len(row) > 1 and re.fullmatch("[#%]+|//", row[0]):
        return [f"{row[0]} {row[1]}", *row[2:]]
    return row


def _names(layout: Layout, body: list[list[str]]) -> list[str]:
    """A name, perhaps blank, for each field of a row."""
    names = layout.names
    with_values = [row for row in body if "value" in map(kind_of, row[:40])] or body
    width = Counter(map(len, with_values)).most_common(1)[0][0] if body else 0
    if not names:
        return [""] * max(width, 1)
    if width == len(names) + 1 and all(row[-1] for row in with_values[:1]):
        labels = [row[0] for row in with_values]
        if len(set(labels)) == len(labels) and not any("." in label for label in labels[:1]):
            return ["", *names]  # R's write.table names no column for its row labels
    return names


def _read_rows(data: bytes, separator: str, start: int, body: list[list[str]], grid: Grid) -> None:
    """pandas reads a regular file as it is; any other goes row by row through `_mended` first."""
    width = len(grid.names)
    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits().check_shape(lines - start - _FOOTER_ROWS, width - 1)
    if lines * width > 2 * len(data):  # short rows take more room in a table than in the file
        limits().check_unpacked(8 * lines * width)
    text_columns = _text_columns(body, grid)
    stream = io.BytesIO(data)
    for _ in islice(records(map(bytes.decode, stream), separator), start):
        pass
    offset = stream.tell()
    has_comments = re.compile(rb"\n[#%/](?![A-Z/0]+[!?,;\t])").search(data, max(offset - 1, 0))
    if len(separator) == 1 and not has_comments and all(len(row) <= width for row in body):
        try:
            grid.columns = _parse(stream, separator, start, text_columns, grid)
            ends = (piece.isna().any() for piece in grid.columns[-1])
            even = data.count(separator.encode(), offset) == (lines - start) * (width - 1)
            if width == 1 or not any(ends) or (even and separator != " "):
                return
        except pd.errors.ParserError:
            pass
    grid.columns = []
    stream.seek(offset)
    mended = _mended(stream, separator, start, grid)
    grid.columns = _parse(mended, "\t", start, text_columns, grid)


def _text_columns(body: list[list[str]], grid: Grid) -> dict[int, type]:
    """The columns that pandas must leave as text, since it could misread them or be slow."""
    mark = re.escape(grid.mark or ".")
    plain = re.compile(rf"[-+]?(?!0\d)(\d+{mark}?\d*|{mark}\d+)([eE][-+]?\d+)?")
    doubtful = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
    in_doubt = grid.mark is None and grid.reading.separator != ","
    return {
        column: str
        for row in body[: max(20, 20_000 // len(grid.names))]
        for column, cell in enumerate(row[: len(grid.names)])
        if cell not in _GAPS
        and (not plain.fullmatch(cell) or (in_doubt and doubtful.fullmatch(cell)))
    }


def _parse(
    stream: io.BytesIO, separator: str, start: int, text_columns: dict[int, type], grid: Grid
) -> list[list[pd.Series]]:
    width = len(grid.names)
    columns: list[list[pd.Series]] = [[] for _ in range(width)]
    with pd.read_csv(
        stream,
        sep=r"\s+" if separator == " " else separator,
        decimal=grid.mark or ".",
        header=None,
        names=range(width),
        dtype=text_columns,
        na_values=_GAPS if width > 1 else [""],  # in one column, NA is a row and a blank is none
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        chunksize=max(_CHUNK_CELLS // width, 2000),
        low_memory=False,
    ) as chunks:
        for chunk in chunks:
            if not isinstance(chunk.index, pd.RangeIndex):  # pandas' answer to a long first row
                raise pd.errors.ParserError
            rows = pd.RangeIndex(start + 1, start + 1 + len(chunk))
            start += len(chunk)
            for pieces, (_, piece) in zip(columns, chunk.set_axis(rows).items(), strict=True):
                pieces.append(piece if piece.dtype.kind in "if" else piece.astype("str"))
    return columns


def _mended(stream: io.BytesIO, separator: str, start: int, grid: Grid) -> io.BytesIO:
    """The same rows between tabs, with comments blanked and every row's width checked."""
    width = len(grid.names)
    text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    comments, short, wordy = [], [], []
    for line, row in enumerate(records(map(bytes.decode, stream), separator), start + 1):
        if row and row[0][:1] in "#%/" and is_comment(_uncommented(row, separator)):
            comments.append(line)
            row = []
        elif len(row) != width and any(row):
            kinds = [kind_of(cell) for cell in row[:40]]
            is_uneven = any(row[width:]) or (separator.startswith(" ") and len(row) < width)
            if is_uneven and kinds.count("word") > kinds.count("value") and kinds[0] == "word":
                wordy.append((line, len(row)))
                row = [" ".join(row)]
            elif is_uneven:
                raise _uneven(line, len(row), width)
            elif len(row) < width and "value" in kinds:
                short.append(line)
        elif wordy and any(row):  # prose may follow a table, but data does not follow prose
            raise _uneven(*wordy[0], width)
        writer.writerow(row[:width])
    if any("\n" in cell for cell in row[-1:]) and stream.getvalue().count(b'"') % 2:
        raise InputError(f"A quotation mark on line {line:,} is never closed. Close or remove it.")
    if comments:
        grid.notes.append(f"Skipped {counted(len(comments), 'comment line')}.")
    if short:
        grid.notes.append(
            f"Line {listed(short)}: fewer than {width} fields, so the last ones are gaps."
        )
    text.flush()
    mended = text.detach()
    mended.seek(0)
    return mended


def _uneven(line: int, fields: int, width: int) -> InputError:
    advice = (
        "Look for a stray separator or decimal comma, or put the cell in quotes."
        if fields > width
        else "Write NA where a value is missing."
    )
    return InputError(f"Line {line:,} has {fields} fields, {width} expected. {advice}")
