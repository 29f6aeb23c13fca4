"""One sheet of an xlsx, xls or ods file, as columns that are yet to be tidied."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_lab.tables.reading.child_process import unpack
from regress_lab.tables.reading.grid import Grid, Request
from regress_lab.tables.reading.layout import HEAD_ROWS, find_layout
from regress_lab.tables.reading.numerals import shown_mark
from regress_lab.wording import exactly, named, quoted

SheetColumn = tuple[Any, dict[int, Any]]  # numbers or NaN, and the other cells by position
_UNSAVED = (
    "The workbook has formulas with no saved value. Open it in a spreadsheet and save the file "
    "again, so that they are read."
)


def read_workbook(data: bytes, request: Request) -> Grid:
    wanted = request.reading.sheet
    found = unpack("workbook", data, wanted, request.known_names)
    sheets, sheet, first_row, columns, has_unsaved = found
    if sheet is None:
        raise InputError(f"There is no sheet {quoted(wanted)}. Choose from {named(sheets)}.")
    if has_unsaved and not any(_has_number(numbers) for numbers, _ in columns):
        raise InputError(_UNSAVED)
    if not columns:
        raise InputError(f"The sheet {quoted(sheet)} is empty. Choose another, or fill it in.")
    grid = sheet_grid(columns, first_row, request)
    grid.sheets, grid.reading = tuple(sheets), replace(grid.reading, sheet=sheet)
    if len(sheets) > 1:
        grid.notes.insert(0, f"Read the sheet {quoted(sheet)}, one of {len(sheets)}.")
    grid.notes += [_UNSAVED] * has_unsaved
    return grid


def sheet_grid(columns: Sequence[SheetColumn], first_row: int, request: Request) -> Grid:
    height, reading = len(columns[0][0]), request.reading
    # Empty columns would crowd out the few by which the layout is judged.
    columns = [(numbers, others) for numbers, others in columns if others or _has_number(numbers)]
    head = [[""] * len(columns)] * (first_row - 1) + [
        [cell_text(others.get(at, numbers[at])).strip() for numbers, others in columns]
        for at in range(min(height, HEAD_ROWS, 10 + 50_000 // max(len(columns), 1)))
    ]
    layout = find_layout(head, reading.header_row, request.known_names)
    pieces, originals, below = [], [], slice(layout.start + 1, None)
    for numbers, others in columns:
        values = pd.Series(np.asarray(numbers), pd.RangeIndex(first_row, first_row + height))
        cells = pd.Series(others.values(), np.fromiter(others, int) + first_row, dtype=object)
        values, cells = values.loc[below], cells.sort_index().loc[below]
        pieces.append([values, cells.map(cell_text).astype("str")])
        if request.keep_all:
            originals.append(pd.concat([values.dropna().astype(object), cells]))
    typed_in = [cell for _, text in pieces[:40] for cell in text.iloc[:100]]
    return Grid(
        layout.names,
        pieces,
        replace(reading, header_row=layout.header_row, separator=None),
        layout.notes,
        reading.decimal or shown_mark(typed_in),
        dialect="workbook",
        originals=originals,
    )


def _has_number(numbers: Sequence[float]) -> bool:
    return not np.isnan(np.asarray(numbers)).all()


def cell_text(cell: object) -> str:
    """As the sheet's CSV would have it."""
    if isinstance(cell, float):
        return "" if np.isnan(cell) else exactly(cell)
    if isinstance(cell, timedelta) and cell.days >= 0:
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return exactly(cell / timedelta(hours=1)) if isinstance(cell, timedelta) else str(cell)
