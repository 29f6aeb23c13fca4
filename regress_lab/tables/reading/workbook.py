"""One sheet of an xlsx, xls or ods file, as columns that are yet to be tidied."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_lab.notation import exactly
from regress_lab.settings import Reading
from regress_lab.tables.reading.layout import HEAD_ROWS, find_layout
from regress_lab.tables.reading.numerals import shown_mark
from regress_lab.tables.reading.tidy import Grid
from regress_lab.tables.reading.unpacking import unpack
from regress_lab.wording import named, quoted

SheetColumn = tuple[Any, dict[int, str]]  # numbers or NaN, and the text by position


def read_workbook(data: bytes, reading: Reading) -> Grid:
    sheets, sheet, first_row, columns = unpack("workbook", data, reading.sheet)
    if sheet is None:
        raise InputError(f"There is no sheet {quoted(reading.sheet)}. Choose from {named(sheets)}.")
    if not columns:
        raise InputError(f"The sheet {quoted(sheet)} is empty. Choose another, or fill it in.")
    grid = sheet_grid(columns, first_row, replace(reading, sheet=sheet))
    grid.sheets = tuple(sheets)
    if len(sheets) > 1:
        grid.notes.insert(0, f"Read the sheet {quoted(sheet)}, one of {len(sheets)}.")
    return grid


def sheet_grid(columns: Sequence[SheetColumn], first_row: int, reading: Reading) -> Grid:
    height = len(columns[0][0])
    # Empty columns would crowd out the few by which the layout is judged.
    columns = [(numbers, texts) for numbers, texts in columns if texts or _has_number(numbers)]
    head = [[""]] * (first_row - 1) + [
        [texts.get(at, "").strip() or _written(numbers[at]) for numbers, texts in columns]
        for at in range(min(height, HEAD_ROWS, 10 + 50_000 // max(len(columns), 1)))
    ]
    layout = find_layout(head, reading.header_row)
    pieces = []
    for numbers, texts in columns:
        values = pd.Series(np.asarray(numbers), pd.RangeIndex(first_row, first_row + height))
        text = pd.Series(texts.values(), np.fromiter(texts, int) + first_row, dtype="str")
        pieces.append([values.loc[layout.start + 1 :], text.loc[layout.start + 1 :]])
    typed_in = [cell for _, text in pieces[:40] for cell in text.iloc[:100]]
    return Grid(
        layout.names or [""] * len(columns),
        pieces,
        layout.notes,
        replace(reading, header_row=layout.header_row),
        reading.decimal or shown_mark(typed_in),
    )


def _has_number(numbers: Sequence[float]) -> bool:
    return not np.isnan(np.asarray(numbers)).all()


def _written(number: float) -> str:
    return "" if np.isnan(number) else exactly(number)
