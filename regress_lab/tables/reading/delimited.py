"""Delimited or aligned text, as columns of numbers and text that are yet to be tidied."""

import codecs
import io
import re
from dataclasses import replace
from itertools import islice

import charset_normalizer

from regress_core import InputError
from regress_lab.spreadsheet import Dialect
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.blocks import GAPS, BlockReader
from regress_lab.tables.reading.cells import is_comment
from regress_lab.tables.reading.grid import Grid, Request
from regress_lab.tables.reading.layout import EMPTY, HEAD_ROWS, find_layout
from regress_lab.tables.reading.lined_up import with_lined_up_names
from regress_lab.tables.reading.numerals import shown_mark
from regress_lab.tables.reading.ragged import Mender
from regress_lab.tables.reading.separator import ALIGNED, NAMES, checked, find_separator, records


def read_delimited(data: bytes, request: Request) -> Grid:
    reading, known = request.reading, request.known_names
    usual = request.like.reading if request.like else reading
    usual = replace(usual, decimal=reading.decimal or usual.decimal)
    has_bom = data.startswith(codecs.BOM_UTF8)
    data, encoding = _as_utf8(data, reading.encoding, usual.encoding)
    lines = _head_lines(data)
    line_end = "\r\n" if lines[0].endswith("\r\n") else "\n"
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE):
        reading = replace(reading, separator=reading.separator or declared[1])
        data, lines = data[data.find(b"\n") :], ["\n", *lines[1:]]

    separator = checked(reading.separator or find_separator(lines, usual, known))
    head = list(records(lines, separator))
    limits().check_shape(0, max(map(len, head)) - 1)
    layout = find_layout(head, reading.header_row, known, separator)
    if separator in (" ", ALIGNED) and not layout.header_row and reading.header_row is None:
        layout = with_lined_up_names(layout, lines)
    width = len(layout.names)
    body = [row for row in head[layout.start :] if any(row) and not is_comment(row, width)]
    sample = (cell for row in body[: max(5, 4000 // width)] for cell in row)
    mark = reading.decimal or shown_mark(sample)

    reading = replace(reading, separator=separator, header_row=layout.header_row, encoding=encoding)
    grid = Grid(layout.names, [], reading, list(layout.notes), mark)
    if separator != "," and width > 1:
        grid.notes.insert(0, f"Cells are separated by {NAMES.get(separator, repr(separator))}.")
    # Further rows are read as text, so that their table's styles can apply and no cell changes.
    is_verbatim = request.keep_all or request.like is not None
    as_text = range(width) if is_verbatim else _text_columns(body, grid)
    # Spaces belong to such a cell, unless they lead up to its quotation mark.
    strip = not is_verbatim or bool(re.search(re.escape(separator).encode() + b' +"', data))
    stream = io.BytesIO(data)
    for _ in islice(records(map(bytes.decode, stream), separator), layout.start):
        pass
    named = max((at for at, name in enumerate(layout.names, 1) if name), default=width)
    mender = Mender(separator, width, named)
    reader = BlockReader(separator, mark or ".", width, mender, as_text, strip)
    grid.columns = reader.read(data, stream.tell(), layout.start + 1)
    grid.notes += mender.notes()

    if width == 1:  # nothing shows which separator its maker uses
        separator = ";" if "," in (mark, usual.decimal) else ","
    separator, encoding = separator.replace(ALIGNED, "\t"), "utf_8_sig" if has_bom else encoding
    grid.dialect = Dialect(separator, ".", encoding, line_end, bool(declared))
    return grid


def _as_utf8(data: bytes, chosen: str | None, usual: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends, and the encoding that it came in."""
    allowed = (
        [chosen]
        if chosen
        else list(dict.fromkeys(["utf_8", "utf_16", usual or "cp1252", "cp1252"]))
    )
    matches = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=100)
    # A table is no prose, so `best()` can take UTF-8 for cp1252, which fits nearly any bytes.
    fitting = {name: each for each in matches for name in each.could_be_from_charset}
    encoding = next((name for name in [*allowed, *fitting] if name in fitting), None)
    if (
        encoding is None
        or (text := str(fitting[encoding])).count("\0", 0, 4096) > min(len(data), 4096) / 50
    ):
        raise InputError(
            f"The file is neither a workbook, another format that is read, nor text in "
            f"{' or '.join(allowed)}. Choose its encoding, or save it as CSV in UTF-8."
        )
    # Files that were joined have a byte order mark at each joint.
    data = data if encoding == "utf_8" else text.encode()
    if not data.isascii():
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
    start = data[: MEGABYTE // 2]
    if re.search(rb"\r[^\n]", start) and re.search(rb"\r[^\n]", re.sub(rb'"[^"]*"', b'""', start)):
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\0", b""), encoding


def _head_lines(data: bytes) -> list[str]:
    """Enough lines to show the table's shape, however many comments come first."""
    stream, lines, others = io.BytesIO(data), list[str](), 0
    while others < HEAD_ROWS and (len(lines) < 10 or stream.tell() < MEGABYTE / 4):
        line = stream.readline(MEGABYTE)
        if len(line) == MEGABYTE:
            limits().check_shape(0, max(line.count(each.encode()) for each in ",;\t| "))
            raise InputError(f"Line {len(lines) + 1} is over 1 MB long. Save the table as CSV.")
        if not line:
            break
        lines.append(line.decode())
        others += bool(others) or not line.startswith((b"#", b"%")) or len(lines) > 5 * HEAD_ROWS
    if not "".join(lines).strip():
        raise InputError(EMPTY)
    return lines


def _text_columns(body: list[list[str]], grid: Grid) -> set[int]:
    """The columns that pandas must leave as text, since it could misread them or be slow."""
    mark = re.escape(grid.mark or ".")
    plain = re.compile(rf"[-+]?(?!0\d)(\d+{mark}?\d*|{mark}\d+)([eE][-+]?\d+)?")
    doubtful = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
    in_doubt = grid.mark is None and grid.reading.separator != ","
    text, filled = set(), set()
    for row in body[: max(20, 20_000 // len(grid.names))]:
        for column, cell in enumerate(row[: len(grid.names)]):
            if cell not in GAPS:
                filled.add(column)
                if not plain.fullmatch(cell) or (in_doubt and doubtful.fullmatch(cell)):
                    text.add(column)
    return text | set(range(len(grid.names))) - filled  # NA may prove to be a level
