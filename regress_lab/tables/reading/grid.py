"""What a reader is asked for, and the cells that it finds."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from regress_lab.settings import Reading
from regress_lab.spreadsheet import Dialect
from regress_lab.tables.reading.numerals import Mark
from regress_lab.tables.table import Table


@dataclass(frozen=True)
class Request:
    reading: Reading  # the user's choices for this file
    like: Table | None = None  # the table whose styles these rows share
    keep_all: bool = False  # for rows to predict: leave none out, and keep the cells as written

    @property
    def known_names(self) -> list[str]:
        return [] if self.like is None else [str(name) for name in self.like.frame.columns]


@dataclass
class Grid:
    """The cells below a header. A column is pieces of values or text, indexed by row number."""

    names: list[str]
    columns: list[list[pd.Series]]
    reading: Reading  # what the reader settled on
    notes: list[str] = field(default_factory=list)
    mark: Mark | None = None  # the decimal mark, where the first rows show it
    sheets: tuple[str, ...] = ()
    dialect: Dialect | Literal["workbook"] | None = None  # None if every row is known to be data
    originals: list[pd.Series] = field(
        default_factory=list
    )  # a sheet's cells, each of its own type


def frame_grid(frame: pd.DataFrame, reading: Reading) -> Grid:
    rows = pd.RangeIndex(1, len(frame) + 1)
    columns = [_pieces(column.set_axis(rows)) for _, column in frame.items()]
    return Grid([str(name) for name in frame.columns], columns, reading)


def _pieces(column: pd.Series) -> list[pd.Series]:
    """Numbers and dates stay as they are, and everything else becomes text."""
    if column.dtype.kind == "M":
        return [pd.to_datetime(column, utc=True).dt.tz_localize(None)]
    if column.dtype.kind in "iuf":
        is_whole = column.dtype.kind in "iu" and not column.hasnans
        return [column.astype("int64" if is_whole else float)]
    if column.dtype.kind == "m":
        return [column / pd.Timedelta(hours=1)]
    if column.dtype == "str":
        return [column]
    column = column.astype(object)
    is_number = column.map(_is_number).astype(bool)
    return [column[is_number].astype(float), column[~is_number].astype("str")]


def _is_number(cell: object) -> bool:
    return pd.api.types.is_number(cell) and not isinstance(cell, bool | complex)
