"""A table as it was read, with an account of how it is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Reading
from regress_lab.spreadsheet import Dialect
from regress_lab.tables.reading.dates import Calendar
from regress_lab.tables.reading.numerals import Mark, Units
from regress_lab.tables.roles import Suggestion, suggest_roles

Kind = Literal["number", "date", "hours", "text"]


@dataclass(frozen=True)
class Style:
    """How a column is written. It is learned from the table, and replayed on further rows."""

    kind: Kind = "number"
    mark: Mark | None = None  # the decimal mark, if anything showed it
    units: Units = field(default_factory=Units)
    codes: tuple[float, ...] = ()  # numbers that stand for a gap
    calendar: Calendar = field(default_factory=Calendar)
    minutes_first: bool | None = None  # whether 59:50 is minutes and seconds
    levels: tuple[str, ...] = ()  # spellings of a gap that are levels here, as NA is beside EU


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has distinct names, a RangeIndex, and columns of numbers, dates or text."""

    frame: pd.DataFrame
    name: str = ""
    notes: tuple[str, ...] = ()  # what was assumed, and what was left out
    target: str | None = None  # the file's own hint
    is_test: NDArray[np.bool_] | None = None  # where the file gives a split
    sheets: tuple[str, ...] = ()  # or the files of an archive
    reading: Reading = field(default_factory=Reading)  # what the reader settled on
    styles: Mapping[str, Style] = field(default_factory=dict)
    left_out: tuple[int, ...] = ()  # the file's rows that were not data, such as totals
    written: pd.DataFrame | None = None  # for rows to predict: the names and cells as they came
    dialect: Dialect | Literal["workbook"] | None = None  # None if it was no text and no workbook
    saved_splits: Mapping[str, str | None] | None = None  # a saved model's: each rule's column

    @cached_property
    def suggestions(self) -> dict[str, Suggestion]:
        return suggest_roles(self.frame, self.target)

    def style(self, name: str) -> Style | None:
        """None for a column that a program has made, or has changed to another type."""
        style = self.styles.get(name)
        kinds = {"date": "M", "text": "O"}.get(style.kind, "iuf") if style else ""
        return style if self.frame[name].dtype.kind in kinds else None
