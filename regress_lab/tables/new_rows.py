"""New rows for a table: read as that table was, and given back with more columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from regress_lab.settings import Reading
from regress_lab.spreadsheet import to_csv
from regress_lab.tables.names import distinct_names
from regress_lab.tables.read import read_table
from regress_lab.tables.table import Table

NewRows: TypeAlias = Table | pd.DataFrame | pd.Series | Mapping[str, Any] | bytes


class Written(NamedTuple):
    data: bytes
    suffix: str  # such as ".csv"


def read_new_rows(table: Table, rows: NewRows, reading: Reading | None = None) -> Table:
    """`reading` holds the choices that the user made for these rows, such as their sheet."""
    if isinstance(rows, Table):
        return rows
    if isinstance(rows, bytes):
        given = {
            name: each for name, each in vars(reading or Reading()).items() if each is not None
        }
        alike = Reading(day_first=table.reading.day_first)
        return read_table(rows, replace(alike, **given), keep_all=True)
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame([dict(rows)])
    names = distinct_names([str(name) for name in frame.columns], [])
    return Table(frame.set_axis(names, axis=1), written=frame)


def with_columns(rows: Table, added: pd.DataFrame) -> pd.DataFrame:
    """The user's own cells, then `added`, which has one row for each and names of its own."""
    written = rows.frame if rows.written is None else rows.written
    return pd.concat([written, added.set_axis(written.index)], axis=1)


def write_rows(rows: Table, added: pd.DataFrame, suffix: str | None = None) -> Written:
    """The same as a file. `suffix` is that of the name which the user chose, if any."""
    return Written(to_csv(with_columns(rows, added)), ".csv")
