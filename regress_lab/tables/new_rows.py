"""New rows for a table: read as that table was, and given back with more columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from regress_lab.settings import Reading
from regress_lab.spreadsheet import Dialect, to_csv, to_workbook
from regress_lab.tables.frames import table_of_frame, with_index
from regress_lab.tables.read import read_file
from regress_lab.tables.reading.grid import Request, frame_grid
from regress_lab.tables.reading.tidy import tidy
from regress_lab.tables.reading.workbook import cell_text
from regress_lab.tables.table import Table

NewRows: TypeAlias = Table | pd.DataFrame | pd.Series | Mapping[str, Any] | bytes
# Numbers that are written again as they were: not 007, +44, 1.10 or 12E3.
_WHOLE, _FRACTION = r"-?(?:0|[1-9][0-9]{0,14})", r"(?:\.0|\.[0-9]*[1-9])?"


class Written(NamedTuple):
    data: bytes
    suffix: str  # such as ".csv"


def read_new_rows(table: Table, rows: NewRows, reading: Reading | None = None) -> Table:
    """Every row, with each column in the style of the table's, unless its cells prove otherwise.

    `reading` holds the choices that the user made for these rows, such as their sheet.

    >>> from regress_lab import read_table
    >>> german = read_table(b"price;y\\n1.200,5;1\\n980;2\\n")
    >>> read_new_rows(german, {"price": "2.701"}).frame["price"].tolist()
    [2701.0]
    """
    if isinstance(rows, Table):
        return rows
    request = Request(reading or Reading(), like=table, keep_all=True)
    if isinstance(rows, bytes):
        return read_file(("", rows), request)
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame([dict(rows)])
    cells = with_index(frame)
    read = tidy(frame_grid(cells, request.reading), request)
    if not table.styles and read.frame.shape == cells.shape:  # a program made both: convert alike
        read = Table(table_of_frame(frame).frame.set_axis(read.frame.columns, axis=1))
    return replace(read, written=frame)


def with_columns(rows: Table, added: pd.DataFrame) -> pd.DataFrame:
    """The user's own cells, then `added`, which has one row for each and names of its own.

    A file's column is given as numbers if that loses nothing, and otherwise as its text.
    """
    written = _cells(rows)
    if rows.dialect:
        written = written.set_axis(rows.frame.columns, axis=1)
        written = written.apply(lambda column: _of_one_type(column, rows.styles[column.name].mark))
    return _joined(written, added)


def suffix_for(rows: Table) -> str:
    if not isinstance(rows.dialect, Dialect):
        return ".xlsx" if rows.dialect else ".csv"
    return {"\t": ".tsv", " ": ".txt"}.get(rows.dialect.separator, ".csv")


def write_rows(rows: Table, added: pd.DataFrame, suffix: str | None = None) -> Written:
    """The cells and `added`, in the form that the rows came in, unless `suffix` names another."""
    frame, suffix = _joined(_cells(rows), added), (suffix or suffix_for(rows)).lower()
    if suffix == ".xlsx":
        is_text = isinstance(rows.dialect, Dialect)
        frame = with_columns(rows, added) if is_text else frame
        return Written(to_workbook(frame, None if is_text else rows.reading.sheet), suffix)
    dialect = rows.dialect if isinstance(rows.dialect, Dialect) else Dialect()
    if suffix == ".tsv":
        dialect = replace(dialect, separator="\t")
    return Written(to_csv(frame, dialect), suffix)


def _cells(rows: Table) -> pd.DataFrame:
    return rows.frame if rows.written is None else rows.written


def _of_one_type(column: pd.Series, mark: str | None) -> pd.Series:
    column = column.infer_objects()
    if column.dtype == object:
        return column.map(cell_text, na_action="ignore").astype("str")
    plain = _WHOLE if mark == "," else _WHOLE + _FRACTION  # with decimal commas, 2.701 is 2701
    if column.dtype == "str" and column.dropna().str.fullmatch(plain).all():
        return column.astype("int64" if column.str.fullmatch(_WHOLE).all() else float)
    return column


def _joined(cells: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([cells, added.set_axis(cells.index)], axis=1)
