"""The rows of a text file, read by pandas a block at a time.

Blocks are parsed in parallel, and a stray word or a comment slows only the block that holds it.
"""

import io
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import THREADS
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.cells import MISSING
from regress_lab.tables.reading.extras import FOOTER_ROWS
from regress_lab.tables.reading.ragged import Mender
from regress_lab.tables.reading.separator import records

BLOCK_BYTES = 4 * MEGABYTE
GAPS = frozenset({*MISSING, *map(str.upper, MISSING), "NaN"})


@dataclass
class BlockReader:
    separator: str
    decimal: str
    width: int
    mender: Mender
    text_columns: Collection[int]
    strip: bool  # whether spaces around a cell are dropped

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
        rows = partial(records, separator=self.separator, strip=self.strip)
        if block.count(b'"') % 2:
            ((line, last),) = deque(enumerate(rows(_lines(block)), first_row), maxlen=1)
            if any("\n" in cell.strip() for cell in last[-1:]):
                raise InputError(f"A quotation mark on line {line:,} is never closed. Close it.")
        return self.mender.mended(rows(_lines(block)), first_row).encode()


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
