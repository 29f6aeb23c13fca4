"""The columns that tell a table's time, however they spell it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Floats
from regress_lab.tables.calendar import YEAR
from regress_lab.tables.names import find_column, folded
from regress_lab.tables.promise import glance
from regress_lab.tables.reading.dates import MONTHS
from regress_lab.tables.variable import Variable
from regress_lab.wording import named, quoted, split_unit

_SERIAL_1970 = 25_569  # as spreadsheets count days
_YEAR = re.compile(r"(.* )?(year|yr)s?|jahr|año|année")
_DATE = re.compile(r"(.* )?(date|day|time|timestamp|datum|fecha)( .*)?")
_COUNT = re.compile(r"t|(time|date|year|quarter|month|week|day|hour|period)s?( .*)?|timestamp")
_PERIOD = re.compile(r"(date|year|quarter|month|week|day|period)s?\b")
_OF_A_THING = re.compile(r"\b(birth|born|dob|built|build|model|founded|of experience)")
_PARTS = {"month": 12, "quarter": 4, "day": 31, "hour": 24}

Spelling = Literal["date", "serial", "parts", "count"]


@dataclass(frozen=True)
class Clock:
    """With no columns, time is the order of the rows."""

    columns: tuple[str, ...] = ()
    spelling: Spelling = "count"

    @property
    def is_calendar(self) -> bool:
        """Whether its times are days since 1970."""
        return self.spelling != "count"

    @property
    def counts_periods(self) -> bool:
        return any(_PERIOD.match(bare_name(name)) for name in self.columns)

    @property
    def words(self) -> str:
        return named(self.columns) or "the order of the rows"

    def read(self, frame: pd.DataFrame) -> Floats:
        """A time for each row; NaN where it has none, or the frame lacks a column."""
        if not self.columns:
            return np.arange(len(frame), dtype=float)
        found = [find_column(name, frame.columns) for name in self.columns]
        if None in found:
            return np.full(len(frame), np.nan)
        if self.spelling == "parts":
            return _from_parts(*(frame[name] for name in found))
        column = frame[found[0]]
        if self.spelling == "date" or (self.spelling == "serial" and column.dtype.kind == "M"):
            return Variable("", "date").from_user(column)
        return Variable("").from_user(column) - _SERIAL_1970 * (self.spelling == "serial")

    def write(self, times: Floats, like: pd.DataFrame) -> pd.DataFrame:
        """The columns that `read` reads as these times, spelt as those of `like` are."""
        columns: list[Any] = [times + _SERIAL_1970 * (self.spelling == "serial")]
        if self.spelling in ("date", "parts"):
            dates = pd.DatetimeIndex(Variable("", "date").to_user(times))
            columns = (
                [dates] if self.spelling == "date" else _as_parts(dates, like[list(self.columns)])
            )
        return pd.DataFrame(dict(zip(self.columns, columns, strict=False)), range(len(times)))


def bare_name(name: str) -> str:
    """
    >>> bare_name("PatientID"), bare_name("Sale_Date (UTC)")
    ('patient id', 'sale date')
    """
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|\.", " ", split_unit(name)[0]))


def clock_of(frame: pd.DataFrame, column: str) -> Clock:
    """The clock in one column that the user has named; "" is the order of the rows."""
    if not column:
        return Clock()
    kind = frame[column].dtype.kind
    if kind not in "iufM":
        raise InputError(
            f"{quoted(column)} holds text, so it cannot put rows in time order. "
            "Choose a column of dates or numbers, or use the order of the rows."
        )
    if kind == "M":
        return Clock((column,), "date")
    values, name = glance(Variable("").from_user(frame[column])), bare_name(column)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if 1000 <= low <= high <= 2300 and (_YEAR.fullmatch(name) or _DATE.fullmatch(name)):
        return Clock((column,), "parts")
    return Clock(
        (column,), "serial" if 10_000 < low <= high < 70_000 and _DATE.fullmatch(name) else "count"
    )


def clocks(frame: pd.DataFrame, target: str) -> Iterator[Clock]:
    """The columns that may be the table's time, the likeliest first."""
    names = {
        name: bare_name(name)
        for name, dtype in frame.dtypes.items()
        if name != target and dtype.kind in "iufM" and not _OF_A_THING.search(bare_name(name))
    }
    found = [
        clock_of(frame, name)
        for name, word in names.items()
        if frame[name].dtype.kind == "M"
        or any(each.fullmatch(word) for each in (_YEAR, _DATE, _COUNT))
    ]
    for spelling in "date", "serial", "parts", "count":
        for clock in (each for each in found if each.spelling == spelling):
            yield _with_parts(frame, clock) if spelling == "parts" else clock


def _with_parts(frame: pd.DataFrame, year: Clock) -> Clock:
    """The year's column, and those of its quarter, or of its month, day and hour."""
    columns = {bare_name(name): name for name in frame.columns}
    parts: list[str] = []
    for word in ("month", "day", "hour") if "month" in columns else ("quarter",):
        values = _part(frame[columns[word]].iloc[:2000]) if word in columns else np.full(1, np.nan)
        if not np.fmax.reduce(values) <= _PARTS[word]:
            break
        parts.append(columns[word])
    return Clock((*year.columns, *parts), "parts")


def _part(column: pd.Series) -> Floats:
    """Numbers, also from the names of months, and from Q1 to Q4."""
    if column.dtype.kind in "iuf":
        return Variable("").from_user(column)
    known = {name: n for n, name in enumerate(MONTHS, 1)} | {f"Q{n}": n for n in range(1, 5)}
    return Variable("").from_user(column.astype("str").str[:3].str.title().replace(known))


def _from_parts(year: pd.Series, *others: pd.Series) -> Floats:
    years = Variable("").from_user(year)
    parts: list[Any] = [_part(each) for each in others]
    month, day, hour = parts + [1, 1, 0][len(parts) :]
    if others and bare_name(str(others[0].name)) == "quarter":
        month = 3 * month - 2
    months = 12 * (np.floor(years) - 1970) + month - 1
    known = np.abs(months) < 1e5
    firsts = np.where(known, months, 0).astype(int).astype("datetime64[M]").astype("datetime64[D]")
    days = firsts.astype(float) + years % 1 * YEAR + day - 1 + hour / 24
    return np.where(known, days, np.nan)


def _as_parts(dates: pd.DatetimeIndex, like: pd.DataFrame) -> list[Any]:
    others = [like[name] for name in like.columns[1:]]
    columns = [dates.year + (0 if others else np.round((dates.day_of_year - 1) / YEAR, 3))]
    for column in others:
        spellings = dict(zip(_part(column), column, strict=True))
        columns.append([spellings.get(n, n) for n in getattr(dates, bare_name(str(column.name)))])
    return columns
