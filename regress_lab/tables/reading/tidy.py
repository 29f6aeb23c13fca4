"""From the cells of a text file or a sheet to a table of typed, named columns."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core import InputError
from regress_lab.settings import Reading
from regress_lab.tables.names import ROW_LABELS, distinct_names
from regress_lab.tables.reading.column import Column, read_column
from regress_lab.tables.reading.extras import find_extras
from regress_lab.tables.reading.numerals import Mark
from regress_lab.tables.roles import is_whole
from regress_lab.tables.table import Table
from regress_lab.wording import counted, listed, quoted

_MOST_COLUMN_NOTES = 6


@dataclass
class Grid:
    """The cells below a header. A column is pieces of numbers or text, indexed by row number."""

    names: list[str]
    columns: list[list[pd.Series]]
    notes: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    mark: Mark | None = None  # the decimal mark, where the first rows show it
    sheets: tuple[str, ...] = ()


def tidy(grid: Grid, *, keep_all: bool) -> Table:
    """With `keep_all`, no row among the data is left out, not even a blank one.

    Reading drops currency signs, the spelling of dates and stray words; `written` then has them.
    """
    names, columns = _filled_columns(grid, keep_all)
    notes = list(grid.notes)
    extras: dict[str, list[int]] = {}
    if not keep_all:
        rows = columns[0].values.index
        extras = find_extras(columns, names, rows)
        for kind, numbers in extras.items():
            notes.append(f"Left out {counted(len(numbers), kind)} (row {listed(numbers)}).")
        if extras:
            _keep_rows(columns, ~rows.isin([row for each in extras.values() for row in each]))

    typed = [column.as_text() if column.is_text() else column.values for column in columns]
    if grid.reading.header_row and not names[0] and len(names) > 1 and _are_labels(typed[0]):
        names[0] = ROW_LABELS
        notes.append("The unnamed first column holds row labels, which are not a feature.")
    names = distinct_names(names, notes)
    notes += _column_notes(names, columns, typed)
    has_commas = "," in {grid.mark, *(column.mark for column in columns)}
    if has_commas:
        notes.append("The comma is the decimal mark.")
    orders = (column.day_first for column in columns if column.day_first is not None)
    reading = replace(
        grid.reading,
        decimal=grid.mark or ("," if has_commas else "."),
        day_first=next(orders, grid.reading.day_first),
    )
    frame = pd.DataFrame(
        {name: values.array for name, values in zip(names, typed, strict=True)}, copy=False
    )
    written = frame.copy(deep=False) if keep_all else None
    for at, column in enumerate(columns):
        if written is not None and column.written is not None:
            written.isetitem(at, column.written.reindex(column.values.index).array)
    left_out = tuple(row for each in extras.values() for row in each)
    return Table(
        frame,
        notes=tuple(notes),
        sheets=grid.sheets,
        reading=reading,
        left_out=left_out,
        written=written,
    )


def _filled_columns(grid: Grid, keep_all: bool) -> tuple[list[str], list[Column]]:
    """Without blank rows and columns. Empties `grid`, so that no table is held twice."""
    spans = [piece.index[[0, -1]] for pieces in grid.columns for piece in pieces if len(piece)]
    rows = pd.RangeIndex(np.min(spans), np.max(spans) + 1) if spans else pd.RangeIndex(0)
    filled = np.zeros(len(rows), dtype=bool)
    names, columns = [], []
    for name in grid.names:
        pieces = grid.columns.pop(0)
        column = read_column(pieces, rows, grid.reading, grid.mark)
        if keep_all and any(piece.dtype.kind not in "if" and piece.count() for piece in pieces):
            column.written = _as_written(pieces)
        filled |= column.values.notna().to_numpy()
        filled[column.text.index - rows.start] = True
        if len(grid.names) == 1:  # here, NA is a row of the table
            for piece in pieces:
                filled[piece.index[piece.notna() & (piece != "")] - rows.start] = True
        if name or len(column.text) or column.values.count():
            names.append(name)
            columns.append(column)
    if not filled.any() or not columns:
        raise InputError("The file has no data rows. Add rows of values below the header.")
    if keep_all and filled.mean() > 0.55:  # with fewer, the blank rows are double spacing
        filled[filled.argmax() : len(filled) - filled[::-1].argmax()] = True
    if not filled.all():
        _keep_rows(columns, filled)
    return names, columns


def _keep_rows(columns: list[Column], keep: NDArray[np.bool_]) -> None:
    rows = columns[0].values.index[keep]
    for index, column in enumerate(columns):
        columns[index] = column.only(keep, rows)


def _as_written(pieces: list[pd.Series]) -> pd.Series:
    return pd.concat(
        piece.dropna().astype("str").str.removesuffix(".0" if piece.dtype.kind in "if" else "")
        for piece in pieces
    )


def _are_labels(column: pd.Series) -> bool:
    if column.dtype.kind in "if":
        return is_whole(column) and not column.hasnans
    return column.dtype.kind != "M" and column.is_unique


def _column_notes(names: list[str], columns: list[Column], typed: list[pd.Series]) -> list[str]:
    notes = []
    for name, column, values in zip(names, columns, typed, strict=True):
        if values is not column.values:
            continue
        notes += [f"{quoted(name)} {sentence}" for sentence in column.assumed]
        if len(column.words):
            kind = "date" if values.dtype.kind == "M" else "number"
            first = column.words.sort_index().iloc[:3]
            strays = [f"{quoted(word)} in row {row:,}" for row, word in first.items()]
            if len(column.words) > len(strays):
                strays.append(f"{len(column.words) - len(strays):,} more")
            notes.append(f"In {quoted(name)}, what is not a {kind} became a gap: {listed(strays)}.")
    if len(notes) > _MOST_COLUMN_NOTES + 1:
        notes[_MOST_COLUMN_NOTES:] = [f"{len(notes) - _MOST_COLUMN_NOTES:,} more such notes apply."]
    return notes
