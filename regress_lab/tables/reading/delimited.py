"""Delimited or aligned text, as columns of numbers and text that are yet to be tidied."""

import codecs
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import charset_normalizer

from regress_core import InputError
from regress_lab.settings import Reading
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.blocks import GAPS, BlockReader
from regress_lab.tables.reading.cells import first_kinds, kind_of
from regress_lab.tables.reading.layout import EMPTY, HEAD_ROWS, Layout, find_layout, is_comment
from regress_lab.tables.reading.numerals import shown_mark
from regress_lab.tables.reading.separator import NAMES, checked, find_separator, records
from regress_lab.tables.reading.tidy import Grid


def read_delimited(data: bytes, reading: Reading) -> Grid:
    data, encoding = _as_utf8(data, reading.encoding)
    lines = _head_lines(data)
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE):
        reading = replace(reading, separator=reading.separator or declared[1])
        data, lines = data[data.find(b"\n") :], ["\n", *lines[1:]]
    separator = checked(reading.separator or find_separator(lines, reading.decimal))
    head = list(records(lines, separator))
    limits().check_shape(0, max(map(len, head)) - 1)
    layout = find_layout(head, reading.header_row)
    body = [row for row in head[layout.start :] if any(row) and not is_comment(row)]
    # Between commas, a field too many in every row may be a decimal comma; R quotes its labels.
    names = _names(layout, body, may_be_labelled=separator != "," or lines[-1].startswith('"'))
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
    stream = io.BytesIO(data)
    for _ in islice(records(map(bytes.decode, stream), separator), layout.start):
        pass
    named = max((at for at, name in enumerate(names, 1) if name), default=len(names))
    reader = BlockReader(separator, shown or ".", len(names), named, _text_columns(body, grid))
    grid.columns = reader.read(data, stream.tell(), layout.start + 1)
    grid.notes += reader.notes()
    return grid


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends, and the encoding that it came in."""
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    matches = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=100)
    # A table is no prose, so `best()` can take UTF-8 for cp1252, which fits nearly any bytes.
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    if match is None or str(match).count("\0", 0, 4096) > min(len(data), 4096) / 50:
        raise InputError(
            f"The file is neither a workbook, a MATLAB file nor text in {' or '.join(allowed)}. "
            "Choose its encoding, or save it as CSV in UTF-8."
        )
    data = (data if match.encoding == "utf_8" else match.output()).removeprefix(codecs.BOM_UTF8)
    if re.search(rb"\r[^\n]", data[: MEGABYTE // 2]):
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\0", b""), match.encoding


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
        raise InputError(EMPTY)
    if re.match(r'%PDF|<\?xml|<!doctype|<html|<table|\{\s*"|\[\s*[{\[]', text, re.IGNORECASE):
        raise InputError("The file is PDF, HTML, XML or JSON. Save its table as CSV or xlsx.")
    return lines


def _names(layout: Layout, body: list[list[str]], *, may_be_labelled: bool) -> list[str]:
    """A name, perhaps blank, for each field of a row."""
    names = layout.names
    rows = [row for row in body if "value" in first_kinds(row)] or body
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    if not names:
        return [""] * width
    if not any(any(row[len(names) :]) for row in rows):
        return names + [""] * (width - len(names))  # trailing separators
    labels = {row[0] for row in rows if row[0].isdecimal() or kind_of(row[0]) == "word"}
    if may_be_labelled and width == len(names) + 1 and len(labels) == len(rows):
        return ["", *names]  # R's write.table names no column for its row labels
    return names


def _text_columns(body: list[list[str]], grid: Grid) -> set[int]:
    """The columns that pandas must leave as text, since it could misread them or be slow."""
    mark = re.escape(grid.mark or ".")
    plain = re.compile(rf"[-+]?(?!0\d)(\d+{mark}?\d*|{mark}\d+)([eE][-+]?\d+)?")
    doubtful = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
    in_doubt = grid.mark is None and grid.reading.separator != ","
    return {
        column
        for row in body[: max(20, 20_000 // len(grid.names))]
        for column, cell in enumerate(row[: len(grid.names)])
        if cell not in GAPS
        and (not plain.fullmatch(cell) or (in_doubt and doubtful.fullmatch(cell)))
    }
