"""Dates and clock times as people write them."""

import re
from datetime import datetime

import numpy as np
import pandas as pd

from regress_core.batches import slices

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_ISO = r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[12][0-9]{3}-[01][0-9]$"
_DATE = re.compile(
    rf"(?:{_ISO}|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|\d\d?/[12]\d{{3}}"
    rf"|(?:\d\d?[-/. ]+)?{_MONTH}[-/., ]+(?:\d\d?[-/., ]+)?\d\d(?:\d\d)?)"
    r"(?:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m| ?UTC|Z| ?[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_CLOCK = r"[0-9]{1,3}:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?"
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_EITHER = (
    *("%Y %m %d", "%m %Y", "%b %Y", "%B %Y", "%b %y"),
    *("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p")
_BLOCK = 20_000  # pandas holds the interpreter while it parses, so others get a turn in between


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_clock(cell: str) -> bool:
    return re.fullmatch(_CLOCK, cell) is not None


def parse_hours(cells: pd.Series) -> pd.Series:
    """10:30 and 10:30:00 as 10.5; NaN for anything else."""
    clocks = cells[cells.str.fullmatch(_CLOCK)] + ":0"
    parts = (
        clocks.str.replace(rf"^(?:[^:]*:){{{i}}}([^:]*).*", r"\1", regex=True) for i in range(3)
    )
    hours = sum(part.astype("float64[pyarrow]") / 60**i for i, part in enumerate(parts))
    return pd.Series(hours).astype(float).reindex(cells.index)


def parse_dates(cells: pd.Series, day_first: bool | None) -> tuple[pd.Series, bool | None, bool]:
    """The dates (NaT for other cells), whether the day came first, and whether that is a guess.

    Times with an offset become UTC. The order is None where no cell needed one.
    """
    codes, spellings = pd.factorize(cells)
    distinct = pd.Series(spellings).str.removesuffix(" UTC")
    dates = _parse(distinct.where(distinct.str.match(f"(?:{_ISO})")), ["ISO8601"])
    rest = distinct[dates.isna()].str.replace(r"[-/., ]+", " ", regex=True)
    dates = dates.fillna(_parse(rest, _formats(rest, _EITHER)))
    by_day, by_month = (_parse(rest, _formats(rest, each)) for each in (_DAY_FIRST, _MONTH_FIRST))
    guessed = False
    if by_day.count() == by_month.count() == 0:
        day_first = None
    elif by_day.count() != by_month.count() and day_first is None:
        day_first = bool(by_day.count() > by_month.count())
    elif day_first is None:
        spelling = distinct[by_day.index[by_day.notna()][0]]
        day_first = "." in spelling[:3] or _likelier_by_day(by_day, by_month, spelling)
        guessed = not by_day.equals(by_month)
    dates = dates.fillna(by_day if day_first else by_month)
    return pd.Series(dates.to_numpy()[codes], cells.index), day_first, guessed


def _likelier_by_day(by_day: pd.Series, by_month: pd.Series, spelling: str) -> bool:
    """The right order gives steps of one size; failing that, Americans write 1/2 for 01/02."""
    day, month = (np.diff(np.sort(each.dropna().to_numpy())) for each in (by_day, by_month))
    if len(day) and day.max() != month.max():
        return bool(day.max() < month.max())
    return re.match(r"\d\d\D\d\d\D", spelling) is not None


def _formats(cells: pd.Series, dates: tuple[str, ...]) -> list[str]:
    """The formats that some of an even sample of the cells follow."""
    formats = [date + time for date in dates for time in _TIMES]
    sample = cells.iloc[:: max(1, len(cells) // 20)]
    # strptime caches only five formats, so try each on all the cells in turn.
    return [form for form in formats if any(_follows(cell, form) for cell in sample)]


def _follows(cell: str, form: str) -> bool:
    try:
        datetime.strptime(cell, form)
    except ValueError:
        return False
    return True


def _parse(cells: pd.Series, formats: list[str]) -> pd.Series:
    dates = np.full(len(cells), np.datetime64("NaT", "us"))
    for form in formats:
        rows = np.flatnonzero(np.isnat(dates))
        for part in slices(len(rows), _BLOCK):
            found = pd.to_datetime(cells.iloc[rows[part]], format=form, errors="coerce", utc=True)
            dates[rows[part]] = found.dt.tz_localize(None).to_numpy()
    return pd.Series(dates, cells.index)
