"""From a grid of cells to a table of typed, named columns."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core import InputError
from regress_lab.notation import exactly
from regress_lab.spreadsheet import Dialect
from regress_lab.tables.names import ROW_LABELS, default_name, distinct_names, find_column
from regress_lab.tables.reading.column import Column, own_mark, read_column
from regress_lab.tables.reading.dates import Calendar
from regress_lab.tables.reading.extras import find_extras
from regress_lab.tables.reading.gaps import find_codes
from regress_lab.tables.reading.grid import Grid, Request
from regress_lab.tables.reading.numerals import Mark
from regress_lab.tables.roles import is_whole
from regress_lab.tables.table import Style, Table
from regress_lab.wording import counted, listed, named, quoted

_MOST_COLUMN_NOTES = 6


def tidy(grid: Grid, request: Request) -> Table:
    """Empties `grid`, so that no table is held twice."""
    rows, notes = _row_numbers(grid), list(grid.notes)
    _drop_blank_columns(grid)
    names = distinct_names(_names(grid, request, notes), renamed := list[str]())
    written = _as_written(grid, names, rows) if request.keep_all and grid.dialect else None
    known = _known_styles(names, request.like)
    usual = _usual_styles(grid, known, request.like)
    is_filled = np.zeros(len(rows), dtype=bool)
    columns = []
    for style, like in zip(known, usual, strict=True):
        pieces = grid.columns.pop(0)
        columns.append(read_column(pieces, rows, grid.reading, like, is_known=bool(style)))
        is_filled |= columns[-1].is_filled(with_gaps=len(names) == 1 or request.keep_all)
    extras = _keep_data_rows(columns, grid, is_filled, request.keep_all) if grid.dialect else {}
    notes += [
        f"Left out {counted(len(at), kind)} (row {listed(at)})." for kind, at in extras.items()
    ]

    for at, style in enumerate(known):
        # Rows to predict may hold anything, but test rows of another kind are a mistake.
        if not style or (
            not request.keep_all and len(columns[at].words) > columns[at].values.count()
        ):
            columns[at] = columns[at].settled(style)
    notes += _mark_codes(names, columns, request)
    frame = pd.DataFrame(
        {n: c.typed().array for n, c in zip(names, columns, strict=True)}, copy=False
    )
    if grid.reading.header_row and not grid.names[0] and _starts_with_labels(frame):
        frame.columns = names = distinct_names([ROW_LABELS, *names[1:]], [])
        notes.append("The unnamed first column holds row labels, which are not a feature.")
    is_used = [bool(style) or not any(known) for style in known]
    notes += renamed + _column_notes(names, columns, is_used)

    styles = [column.style for column in columns]
    has_commas = (grid.mark == "," and not any(known)) or any(each.mark == "," for each in styles)
    if has_commas and grid.dialect:
        notes.append("The comma is the decimal mark.")
    orders = (each.calendar.day_first for each in styles if each.kind == "date")
    day_first = next((order for order in orders if order is not None), grid.reading.day_first)
    reading = replace(grid.reading, decimal="," if has_commas else ".", day_first=day_first)
    dialect = grid.dialect
    if (
        isinstance(dialect, Dialect)
        and has_commas
        and (dialect.separator != "," or grid.mark == ",")
    ):
        dialect = replace(dialect, decimal=",")
    return Table(
        frame,
        notes=tuple(notes),
        sheets=grid.sheets,
        reading=reading,
        styles=dict(zip(names, styles, strict=True)),
        left_out=tuple(row for each in extras.values() for row in each),
        written=None
        if written is None
        else written.loc[columns[0].values.index].reset_index(drop=True),
        dialect=dialect,
    )


def _row_numbers(grid: Grid) -> pd.RangeIndex:
    spans = [piece.index[[0, -1]] for pieces in grid.columns for piece in pieces if len(piece)]
    if not spans:
        raise _no_rows()
    return pd.RangeIndex(np.min(spans), np.max(spans) + 1)


def _no_rows() -> InputError:
    return InputError("There are no data rows. Add rows of values below the header.")


def _drop_blank_columns(grid: Grid) -> None:
    for at in reversed(range(len(grid.names))):
        if not grid.names[at] and not any(piece.count() for piece in grid.columns[at]):
            for each in grid.names, grid.columns, grid.originals or [None] * (at + 1):
                del each[at]
    if not grid.names:
        raise _no_rows()


def _names(grid: Grid, request: Request, notes: list[str]) -> list[str]:
    """Without a header, rows that are as wide as their table have its columns."""
    known, like = request.known_names, request.like
    if like is None or grid.reading.header_row != 0:
        return grid.names
    lacks_target = like.reading.header_row == 0 and len(grid.names) == len(known) - 1
    if len(grid.names) != len(known) and not (lacks_target and like.target):
        return grid.names
    if known[0] != default_name(0):
        notes.append(
            f"Found no header row, so took the columns as {named(known[: len(grid.names)])}."
        )
    return known[: len(grid.names)]


def _as_written(grid: Grid, names: list[str], rows: pd.Index) -> pd.DataFrame:
    cells = grid.originals or [pd.concat(pieces) for pieces in grid.columns]
    written = pd.DataFrame({at: column.reindex(rows) for at, column in enumerate(cells)})
    return written.set_axis(grid.names if grid.reading.header_row else names, axis=1)


def _known_styles(names: list[str], like: Table | None) -> list[Style | None]:
    if like is None:
        return [None] * len(names)
    styles = {find_column(str(name), names): like.style(name) for name in like.frame.columns}
    return [styles.get(name) for name in names]


def _usual_styles(grid: Grid, known: list[Style | None], like: Table | None) -> list[Style]:
    """What settles each column's doubts: its table's style, or else what the whole file shows."""
    if like is None:
        return [Style(mark=grid.mark)] * len(known)
    table_mark: Mark | None = "," if like.reading.decimal == "," else None
    other = Style(mark=grid.mark or table_mark, calendar=Calendar(like.reading.day_first))
    proofs = [
        (mark, style.mark or table_mark)
        for style, pieces in zip(known, grid.columns, strict=True)
        if style and style.kind == "number" and pieces[-1].dtype == "str"
        if (mark := own_mark(pieces[-1].iloc[:1000].dropna().str.strip())[0])
    ]
    against = [mark for mark, expected in proofs if mark != expected]
    proven = against[0] if len(against) > len(proofs) / 2 else None
    return [
        replace(style, mark=proven or style.mark or table_mark) if style else other
        for style in known
    ]


def _keep_data_rows(
    columns: list[Column], grid: Grid, is_filled: NDArray[np.bool_], keep_all: bool
) -> dict[str, list[int]]:
    """Drop the blank rows and the extras, and return the latter."""
    if not is_filled.any():
        raise _no_rows()
    if keep_all and is_filled.mean() > 0.55:  # with fewer, the blank rows are double spacing
        is_filled[is_filled.argmax() : len(is_filled) - is_filled[::-1].argmax()] = True
    _keep_rows(columns, is_filled)
    extras = {} if keep_all else find_extras(columns, grid.names)
    if extras:
        _keep_rows(columns, ~columns[0].values.index.isin(np.concatenate(list(extras.values()))))
    return extras


def _keep_rows(columns: list[Column], keep: NDArray[np.bool_]) -> None:
    if not keep.any():
        raise _no_rows()
    if not keep.all():
        rows = columns[0].values.index[keep]
        for at, column in enumerate(columns):
            columns[at] = column.only(keep, rows)


def _mark_codes(names: list[str], columns: list[Column], request: Request) -> list[str]:
    """Put the codes for a missing value in the styles, and say where they occur."""
    numeric = [at for at, column in enumerate(columns) if column.style.kind == "number"]
    chosen = request.reading.missing_codes
    if chosen is not None:
        codes = dict.fromkeys(numeric, chosen)
    else:
        own = [] if request.like else numeric  # further rows keep to the codes of their table
        found = find_codes([columns[at].values.to_numpy(dtype=float) for at in own])
        codes = dict(zip(own, found, strict=True))
    places: dict[float, dict[str, int]] = {}
    for at in numeric:
        column = columns[at]
        column.style = replace(column.style, codes=codes.get(at, column.style.codes))
        for code in column.style.codes:
            if count := int((column.values == code).sum()):
                places.setdefault(code, {})[names[at]] = count
    is_guess = chosen is None and request.like is None
    return [
        f"{exactly(code)} {'looks like' if is_guess else 'is'} a code for a missing value, so "
        f"{counted(sum(counts.values()), 'cell')} of {named(list(counts))} became "
        f"{'gaps' if sum(counts.values()) > 1 else 'a gap'}."
        + " To keep it, set the missing codes to none."
        * is_guess
        for code, counts in places.items()
    ]


def _starts_with_labels(frame: pd.DataFrame) -> bool:
    column = frame.iloc[:, 0]
    if frame.shape[1] == 1 or column.dtype.kind == "M":
        return False
    return (
        is_whole(column) and not column.hasnans if column.dtype.kind in "if" else column.is_unique
    )


def _column_notes(names: list[str], columns: list[Column], is_used: list[bool]) -> list[str]:
    """Columns of which the same is said share a note."""
    sentences: dict[str, list[str]] = {}
    strays = []
    for name, column in compress(zip(names, columns, strict=True), is_used):
        for sentence in column.assumed:
            sentences.setdefault(sentence, []).append(name)
        if column.style.kind != "text" and len(column.words):
            first = column.words.sort_index().iloc[:3]
            cells = [f"{quoted(word)} in row {row:,}" for row, word in first.items()]
            if len(column.words) > len(cells):
                cells.append(f"{len(column.words) - len(cells):,} more")
            kind = "date" if column.style.kind == "date" else "number"
            scale = column.style.units.currency or column.style.units.unit
            kind += f" in {quoted(scale)}" if scale else ""
            strays.append(f"In {quoted(name)}, what is not a {kind} became a gap: {listed(cells)}.")
    notes = [
        f"{'Each of ' * (len(about) > 1)}{named(about)} {sentence}"
        for sentence, about in sentences.items()
    ] + strays
    if len(notes) > _MOST_COLUMN_NOTES + 1:
        notes[_MOST_COLUMN_NOTES:] = [f"{len(notes) - _MOST_COLUMN_NOTES:,} more such notes apply."]
    return notes
