"""The rows of a text file, read by pandas a block at a time.

Blocks are parsed in parallel, and a stray word or a comment slows only the block that holds it.
"""

import csv
import io
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.batches import THREADS
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.cells import MISSING, first_kinds, is_comment
from regress_lab.tables.reading.extras import FOOTER_ROWS
from regress_lab.tables.reading.separator import records
from regress_lab.wording import listed

BLOCK_BYTES = 4 * MEGABYTE
GAPS = frozenset({*MISSING, *map(str.upper, MISSING), "NaN"})


@dataclass
class BlockReader:
    separator: str
    decimal: str
    width: int
    named_width: int  # without the blank names that trailing separators leave
    text_columns: Collection[int]
    strip: bool  # whether spaces around a cell are dropped
    _short_lines: list[int] = field(default_factory=list)

    def read(self, data: bytes, offset: int, first_row: int) -> list[list[pd.Series]]:
        """Each column of `data[offset:]` as pieces, indexed by row number."""
        spans = list(_spans(data, offset))
        lines = sum(_count_lines(data, span) for span in spans)
        limits().check_shape(lines - FOOTER_ROWS, self.width - 1)
        if lines * self.width > 2 * len(data):  # short rows take more room in a table than here
            limits().check_unpacked(8 * lines * self.width)

        columns: list[list[pd.Series]] = [[] for _ in range(self.width)]
        pool = ThreadPoolExecutor(THREADS)
        try:
            frames = pool.map(lambda at: self._parse_if_regular(data[spans[at]]), range(len(spans)))
            for span, frame in zip(spans, frames, strict=True):
                if frame is None:
                    frame = self._parse(self._mended(data[span], first_row), "\t")
                frame.index = pd.RangeIndex(first_row, first_row + len(frame))
                first_row += len(frame)
                for pieces, (_, piece) in zip(columns, frame.items(), strict=True):
                    pieces.append(piece if piece.dtype.kind in "if" else piece.astype("str"))
        finally:
            pool.shutdown(cancel_futures=True)
        return columns

    def notes(self) -> list[str]:
        lines = listed(self._short_lines)
        return [f"Line {lines}: fewer than {self.width} fields, so the last are gaps."] * bool(
            lines
        )

    def _parse(self, block: bytes, separator: str) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if separator == " " else separator,
            decimal=self.decimal,
            header=None,
            names=range(self.width),
            dtype=dict.fromkeys(self.text_columns, "str"),
            # Text is kept as written; and in a lone column, NA is a row and a blank is none.
            na_values={
                at: [""] if at in self.text_columns or self.width == 1 else GAPS
                for at in range(self.width)
            },
            keep_default_na=False,
            skipinitialspace=self.strip and b" " in block,  # it costs a third more time
            skip_blank_lines=False,
            low_memory=False,
        )

    def _parse_if_regular(self, block: bytes) -> pd.DataFrame | None:
        """None if the block may hold a row of another width."""
        if len(self.separator) > 1:
            return None
        first = next(records(_lines(block), self.separator))
        if len(first) > self.width:  # pandas would take the extra fields for an index
            return None
        try:
            frame = self._parse(block, self.separator)
        except (pd.errors.ParserError, OverflowError):
            return None
        if self.separator == " " and frame[0].dtype.kind not in "if" and b"# " in block:
            return None  # the sign would be a cell of its own
        if self.width > 1 and frame[self.width - 1].hasnans:  # pandas pads a short row
            expected = len(frame) * (self.width - 1)
            if self.separator == " " or block.count(self.separator.encode()) != expected:
                return None
        return frame

    def _mended(self, block: bytes, first_row: int) -> bytes:
        """The same rows between tabs, with prose in one cell and every row's width checked."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\r\n")
        prose: tuple[int, int] | None = None
        above = ["a filled row"]
        is_apart, joint = False, self.separator[0]
        for line, cells in enumerate(
            records(_lines(block), self.separator, strip=self.strip), first_row
        ):
            row = [cell.strip() for cell in cells]
            if is_comment(row, self.width):
                cells = cells if len(row) == self.width else [joint.join(cells)]
            elif len(row) == self.width or not any(row):
                if prose and "value" in first_kinds(row):  # data does not follow prose
                    raise self._uneven(*prose)
            elif (
                self.separator == " "
                and 1 < len(row) < self.width
                and "word" not in first_kinds(row)
            ):
                if prose:
                    raise self._uneven(*prose)
                prose = line, len(row)  # only the last row, such as this year's, may stop short
                self._short_lines.append(line)
            elif is_apart or self._is_prose(row, line, is_set_apart=not any(above)):
                is_apart = is_apart or not any(above)
                prose, cells = prose or (line, len(row)), [joint.join(cells)]
            writer.writerow(cells[: self.width])
            above = cells
        if any("\n" in cell for cell in above[-1:]) and block.count(b'"') % 2:
            raise InputError(f"A quotation mark on line {line:,} is never closed. Close it.")
        return text.getvalue().encode()

    def _is_prose(self, row: list[str], line: int, *, is_set_apart: bool) -> bool:
        """A row of the wrong width is prose, or data whose last cells are gaps, or an error."""
        kinds = first_kinds(row)
        is_short = len(row) < self.width
        is_harmless = (
            not self.separator.startswith(" ") if is_short else not any(row[self.named_width :])
        )
        if is_harmless:
            if len(row) < self.named_width and "value" in kinds:
                self._short_lines.append(line)
            return False
        if kinds[0] == "word" and ("value" not in kinds or ":" in row[0] or is_set_apart):
            return True
        raise self._uneven(line, len(row))

    def _uneven(self, line: int, fields: int) -> InputError:
        advice = (
            "Look for a stray separator or decimal comma, or put the cell in quotes."
            if fields > self.width
            else "Write NA where a value is missing."
        )
        return InputError(f"Line {line:,} has {fields} fields, {self.width} expected. {advice}")


def _lines(block: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(block), encoding="utf-8", newline="")


def _spans(data: bytes, start: int) -> Iterator[slice]:
    """Cut after line ends that lie outside quotation marks."""
    while start < len(data):
        end = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
        is_open = data.find(b'"', start, end) >= 0 and data.count(b'"', start, end) % 2
        while is_open and (quote := data.find(b'"', end)) >= 0:
            end = data.find(b"\n", quote) + 1 or len(data)
            is_open = data.count(b'"', quote, end) % 2 == 0
        yield slice(start, end)
        start = end


def _count_lines(data: bytes, span: slice) -> int:
    codes = np.frombuffer(data, np.uint8)[span]
    ends = (end for end in b"\n\r" if data.find(end, span.start, span.stop) >= 0)
    return max((int(np.count_nonzero(codes == end)) for end in ends), default=1)
