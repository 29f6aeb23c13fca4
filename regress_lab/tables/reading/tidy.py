"""From a grid of cells to a table of typed, named columns."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core import InputError
from regress_lab.spreadsheet import Dialect
from regress_lab.tables.names import ROW_LABELS, distinct_names
from regress_lab.tables.reading.column import Column, read_column
from regress_lab.tables.reading.extras import find_extras
from regress_lab.tables.reading.gaps import find_codes
from regress_lab.tables.reading.grid import Grid, Request
from regress_lab.tables.reading.notes import about_codes, about_columns
from regress_lab.tables.reading.replay import lent_names, lent_styles
from regress_lab.tables.roles import is_whole
from regress_lab.tables.table import Style, Table
from regress_lab.wording import counted, listed, named

_NO_ROWS = "There are no data rows. Add rows of values below the header."


def tidy(grid: Grid, request: Request) -> Table:
    """Empties `grid`, so that no table is held twice."""
    like, notes = request.like, list(grid.notes)
    rows = _trim(grid)
    if like and (lent := lent_names(grid, like)):
        grid.names = lent
        notes.append(f"Found no header row, so took the columns as {named(lent)}.")
    names = distinct_names(grid.names, notes)
    written = _as_written(grid, names, rows) if request.keep_all and grid.dialect else None

    styles, are_known = [Style(mark=grid.mark)] * len(names), [False] * len(names)
    if like:
        styles, are_known = lent_styles(grid, names, like)
    columns = [
        read_column(grid.columns.pop(0), rows, grid.reading, style, is_known=is_known)
        for style, is_known in zip(styles, are_known, strict=True)
    ]
    extras = _keep_data_rows(columns, grid.names, request.keep_all) if grid.dialect else {}
    for kind, numbers in extras.items():
        notes.append(f"Left out {counted(len(numbers), kind)} (row {listed(numbers)}).")
    _settle(columns, are_known, request)

    typed = [column.typed() for column in columns]
    if grid.reading.header_row and not grid.names[0] and len(names) > 1 and _are_labels(typed[0]):
        names = distinct_names([ROW_LABELS, *names[1:]], [])
        notes.append("The unnamed first column holds row labels, which are not a feature.")
    by_name = dict(zip(names, columns, strict=True))
    used = dict(compress(by_name.items(), are_known)) or by_name
    notes += about_codes(used, are_guessed=not like and request.reading.missing_codes is None)
    notes += about_columns(used)
    if written is not None:
        written = written.loc[typed[0].index].reset_index(drop=True)
    table = Table(
        pd.DataFrame(dict(zip(names, (each.array for each in typed), strict=True)), copy=False),
        notes=tuple(notes),
        sheets=grid.sheets,
        styles={name: column.style for name, column in by_name.items()},
        left_out=tuple(row for numbers in extras.values() for row in numbers),
        written=written,
    )
    return _with_conventions(table, grid, [column.style for column in used.values()])


def _trim(grid: Grid) -> pd.RangeIndex:
    """Drop the columns that have neither a name nor a cell, and give the numbers of the rows."""
    spans = [piece.index[[0, -1]] for pieces in grid.columns for piece in pieces if len(piece)]
    keep = [
        bool(name) or any(piece.count() for piece in pieces)
        for name, pieces in zip(grid.names, grid.columns, strict=True)
    ]
    if not spans or not any(keep):
        raise InputError(_NO_ROWS)
    grid.names, grid.columns = list(compress(grid.names, keep)), list(compress(grid.columns, keep))
    grid.originals = list(compress(grid.originals, keep))
    return pd.RangeIndex(np.min(spans), np.max(spans) + 1)


def _as_written(grid: Grid, names: list[str], rows: pd.Index) -> pd.DataFrame:
    cells = grid.originals or [pd.concat(pieces) for pieces in grid.columns]
    written = pd.DataFrame({at: column.reindex(rows) for at, column in enumerate(cells)})
    return written.set_axis(grid.names if grid.reading.header_row else names, axis=1)


def _keep_data_rows(
    columns: list[Column], names: list[str], keep_all: bool
) -> dict[str, list[int]]:
    """Drop the blank rows and the extras, and return the latter."""
    is_filled = np.zeros(len(columns[0].values), dtype=bool)
    for column in columns:  # in a lone column, NA is a row
        is_filled |= column.is_filled(with_gaps=keep_all or len(columns) == 1)
    if keep_all and is_filled.mean() > 0.55:  # with fewer, the blank rows are double spacing
        is_filled[is_filled.argmax() : len(is_filled) - is_filled[::-1].argmax()] = True
    _keep_rows(columns, is_filled)
    extras = {} if keep_all else find_extras(columns, names)
    if extras:
        _keep_rows(columns, ~columns[0].values.index.isin(np.concatenate(list(extras.values()))))
    return extras


def _keep_rows(columns: list[Column], keep: NDArray[np.bool_]) -> None:
    if not keep.any():
        raise InputError(_NO_ROWS)
    if not keep.all():
        rows = columns[0].values.index[keep]
        for at, column in enumerate(columns):
            columns[at] = column.only(keep, rows)


def _settle(columns: list[Column], are_known: list[bool], request: Request) -> None:
    """Decide each column's kind and codes, now that only the data is left."""
    for column, is_known in zip(columns, are_known, strict=True):
        if not is_known:
            column.settle()
        elif not request.keep_all and len(column.words) > column.values.count():
            # Rows to predict may hold anything, but test rows of another kind get an error.
            column.style = replace(column.style, kind="text")
    numeric = [column for column in columns if column.style.kind == "number"]
    if (chosen := request.reading.missing_codes) is not None:
        codes = [chosen] * len(numeric)
    elif request.like:
        return
    else:
        codes = find_codes([column.values.to_numpy(dtype=float) for column in numeric])
    for column, own in zip(numeric, codes, strict=True):
        column.style = replace(column.style, codes=own)


def _are_labels(column: pd.Series) -> bool:
    if column.dtype.kind in "if":
        return is_whole(column) and not column.hasnans
    return column.dtype.kind != "M" and column.is_unique


def _with_conventions(table: Table, grid: Grid, styles: list[Style]) -> Table:
    """The decimal mark and the order of dates that the columns came to."""
    orders = (style.calendar.day_first for style in styles if style.kind == "date")
    day_first = next((order for order in orders if order is not None), grid.reading.day_first)
    reading, dialect = replace(grid.reading, decimal=".", day_first=day_first), grid.dialect
    if not dialect or all(style.mark != "," for style in styles):
        return replace(table, reading=reading, dialect=dialect)
    # Between commas, write decimal commas only if the file itself has them.
    if isinstance(dialect, Dialect) and (dialect.separator != "," or grid.mark == ","):
        dialect = replace(dialect, decimal=",")
    notes = (*table.notes, "The comma is the decimal mark.")
    return replace(table, notes=notes, reading=replace(reading, decimal=","), dialect=dialect)
