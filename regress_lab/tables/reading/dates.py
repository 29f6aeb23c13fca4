"""Dates and clock times as people write them.

Each form of a date is a pattern that names its fields, and one calculation turns fields into
dates. The patterns suit both Python's `re`, for one cell, and Arrow's engine, for a column.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from regress_core.engine import Floats
from regress_lab.tables.reading.numerals import captures

_MONTH_NAMES = (  # in English, German, French and Spanish
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = tuple(names[:3].title() for names in _MONTH_NAMES)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_ZONES = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONES |= {"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11}

_YEAR, _ANY_YEAR = r"(?P<year>[12]\d{3})", r"'?(?P<year>[12]\d{3}|\d\d)"
_NAME = "|".join(_MONTHS)
_MONTH, _DAY = rf"(?P<month>{_NAME})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_HALF = "(?:[ \xa0\u202f]?(?P<half>[ap])[.]?m[.]?)?"
_MINUTES = r":(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?P<fraction>[.,]\d+)?"
_ZONE = (
    r" ?(?P<zone>z|utc|gmt|[a-z]{1,3}t)?"
    r" ?(?:(?P<sign>[-+])(?P<ahead>\d\d?):?(?P<past>\d\d)?)?(?: ?\([a-z ]+\)|\[[a-z/_]+\])?"
)
_TIME = rf"(?:(?:t|:|_|,? +(?:at )?)(?P<hour>\d\d?){_MINUTES}{_HALF}{_ZONE})?"
_CLOCK = rf"^(?P<hour>\d{{1,4}}){_MINUTES}{_HALF}$"
_FORMS = [
    f"^{form}$"
    for form in (
        rf"{_YEAR}[-/.] ?(?P<month>\d\d?|{_NAME})[-/.] ?{_DAY}{_TIME}",
        rf"{_WEEKDAY}(?P<left>\d\d?)[-/.] ?(?P<right>\d\d?)[-/.] ?{_ANY_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_DAY}[-/. ]*{_MONTH}[-/., ]*{_ANY_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_MONTH}[-/. ]+{_DAY}[-/., ]+{_ANY_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_MONTH} +{_DAY}{_TIME} {_YEAR}",
        rf"{_MONTH}[-/., ]*{_ANY_YEAR}",
        rf"{_YEAR}(?:[-/ ]|[- ]?m)(?P<month>0[1-9]|1[0-2]|{_NAME})",
        rf"{_YEAR}[- ]?m(?P<month>[1-9])",
        rf"(?P<month>0?[1-9]|1[0-2])[-/]{_YEAR}",
        rf"{_YEAR}[-/:. ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[-/ ]?{_ANY_YEAR}",
        rf"(?P<quarter>[1-4])q[-/ ]?{_ANY_YEAR}",
        rf"{_YEAR}[- ]?w(?P<week>[0-4]\d|5[0-3])",
        r"(?P<year>(?:18|19|20)\d\d)(?P<month>\d\d)(?:(?P<day>\d\d)"
        r"(?:[t_ ]?(?P<hour>\d\d):?(?P<minute>[0-5]\d)?:?(?P<second>[0-5]\d)?)?)?",
    )
]
_ANY_FORM = re.sub(r"\(\?P<\w+>", "(?:", "|".join(_FORMS))  # slow to compile, so on first use
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
_NO_DATE = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Calendar:
    """What a column's dates leave open; None where none of them needed the answer."""

    day_first: bool | None = None
    first_year: int | None = None  # a year of two digits lies in the century that starts here


class Dates(NamedTuple):
    values: pd.Series  # NaT where a cell is no date; times in a known zone are in UTC
    calendar: Calendar
    is_order_guessed: bool


def is_date(cell: str) -> bool:
    """Digits alone, as in 20230105, are a number unless their whole column proves to be dates."""
    could_be = len(cell) < 80 and not cell.isdecimal() and re.search(r"\d\d", cell)
    return bool(could_be and re.match(_ANY_FORM, cell.lower(), re.ASCII))


def is_clock(cell: str) -> bool:
    return re.match(_CLOCK, cell.lower(), re.ASCII) is not None


def parse_hours(cells: pd.Series, minutes_first: bool | None = None) -> tuple[pd.Series, bool]:
    """Hours (NaN for other cells), and whether 59:50 was read as minutes and seconds.

    >>> parse_hours(pd.Series(["1:30 PM", "1:30:00", "45:00"]))[0].tolist()
    [13.5, 1.5, 45.0]
    >>> parse_hours(pd.Series(["1:30:00", "45:00"]))[0].tolist()
    [1.5, 0.75]
    """
    fields = captures(cells.str.lower(), _CLOCK)
    hours = _seconds(fields) / 3600
    is_short = ((fields["second"] == "") & (fields["half"] == "")).to_numpy()
    has_fraction = is_short & (fields["fraction"] != "").to_numpy()  # as in a lap of 1:23.4
    if minutes_first is None:
        # Take the reading that brings the short cells nearer to the full ones.
        short, full = hours[is_short], hours[~is_short]
        is_mixed = bool(len(short) and len(full))
        is_far = is_mixed and np.median(short) > np.sqrt(60) * np.median(full)
        minutes_first = bool(is_far or has_fraction.any())
    seconds = 60 * _field(fields, "hour") + _field(fields, "minute") + _field(fields, "fraction")
    hours = np.where(is_short & minutes_first | has_fraction, seconds / 3600, hours)
    return pd.Series(hours, fields.index).reindex(cells.index), minutes_first


def parse_dates(cells: pd.Series, like: Calendar | None = None, *, strict: bool = False) -> Dates:
    """The order in `like` holds unless more cells fit the other one, or always if `strict`."""
    like = like or Calendar()
    codes, spellings = pd.factorize(cells)
    distinct = pd.Series(spellings, dtype="str").str.removesuffix("Z")
    dates = np.full(len(distinct), _NO_DATE)
    is_iso = distinct.str.fullmatch(_ISO).to_numpy()
    with suppress(pa.ArrowInvalid):  # the commonest form, at speed
        dates[is_iso] = np.asarray(pa.array(distinct[is_iso]).cast(pa.timestamp("us")))
    fields = _date_fields(distinct[np.isnat(dates)].str.lower())

    years = _field(fields, "year")
    first_year, is_short = like.first_year, years < 100
    if is_short.any():
        first_year = first_year or _first_year(years[is_short])
        years = np.where(is_short, first_year + (years - first_year) % 100, years)
    by_day, by_month = (
        _assemble(fields, years, *order) for order in (("left", "right"), ("right", "left"))
    )
    day_first, is_guessed = like.day_first, False
    lead = int(np.isnat(by_month).sum() - np.isnat(by_day).sum())
    is_open = (_field(fields, "left") > 0) & ~np.isnat(by_day)
    if lead and not strict:
        day_first = lead > 0
    elif day_first is None and is_open.any():
        spelling = distinct[fields.index[is_open][0]]
        day_first = _likelier_by_day(by_day[is_open], by_month[is_open], spelling)
        is_guessed = bool((by_day != by_month)[is_open].any())
    dates[fields.index] = by_day if day_first else by_month
    return Dates(pd.Series(dates[codes], cells.index), Calendar(day_first, first_year), is_guessed)


def _date_fields(cells: pd.Series) -> pd.DataFrame:
    found = []
    for form in _FORMS:
        found.append(captures(cells, form))
        cells = cells.drop(found[-1].index)
        if cells.empty:
            break
    return pd.concat([each for each in found if len(each)] or found[:1])


def _field(
    fields: pd.DataFrame, name: str, absent: float = 0, words: dict[str, int] | None = None
) -> Floats:
    """One field as numbers. It has few distinct spellings, so Python reads each."""
    if name not in fields:
        return np.full(len(fields), float(absent))
    codes, spellings = pd.factorize(fields[name])
    numbers = [
        float(each.replace(",", ".")) if each[-1:].isdigit() else (words or {}).get(each, absent)
        for each in spellings.tolist()
    ]
    return np.array([*numbers, absent], dtype=float)[codes]


def _seconds(fields: pd.DataFrame) -> Floats:
    hour, half = _field(fields, "hour"), _field(fields, "half", -1, {"a": 0, "p": 12})
    hour = np.where((half < 0) | (hour > 12), hour, hour % 12 + half)
    seconds = _field(fields, "second") + _field(fields, "fraction")
    return 3600 * hour + 60 * _field(fields, "minute") + seconds


def _assemble(fields: pd.DataFrame, years: Floats, day_field: str, month_field: str) -> np.ndarray:
    month = np.fmax(_field(fields, "month", np.nan, _MONTHS), _field(fields, month_field, np.nan))
    month = np.where(np.isnan(month), 3 * _field(fields, "quarter", 1) - 2, month)
    day = np.fmax(_field(fields, "day", np.nan), _field(fields, day_field, np.nan))
    months = ((years - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    days = months + (np.nan_to_num(day, nan=1) - 1).astype("timedelta64[D]")
    is_real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    if "week" in fields:  # the first week is the one that holds the fourth of January
        week = _field(fields, "week").astype(int)
        mondays = np.busday_offset(days + np.timedelta64(3, "D"), week - 1, "backward", "Mon")
        days = np.where(week > 0, mondays, days)
    sign = _field(fields, "sign", 0, {"+": 1, "-": -1})
    offset = sign * (_field(fields, "ahead") + _field(fields, "past") / 60)
    offset = np.where(sign == 0, _field(fields, "zone", 0, _ZONES), offset)
    time = np.rint(1e6 * (_seconds(fields) - 3600 * offset)).astype("timedelta64[us]")
    return np.where(is_real & (_field(fields, "hour") <= 24), days + time, _NO_DATE)


def _first_year(years: Floats) -> int:
    """Keep the years close together, and their middle no more than five years ahead of now."""
    distinct = np.unique(years)
    steps = np.diff(distinct, prepend=distinct[-1] - 100)
    middle = int(distinct[steps.argmax()] + (100 - steps.max()) / 2 + 0.5)
    latest = date.today().year + 5
    return latest - (latest - middle) % 100 - 50


def _likelier_by_day(by_day: np.ndarray, by_month: np.ndarray, spelling: str) -> bool:
    """The right order gives steps of one size; failing that, Americans write 1/2 for 01/02."""
    if "." in spelling[:3]:
        return True
    day, month = (np.diff(np.sort(each)) for each in (by_day, by_month))
    if len(day) and day.max() != month.max():
        return bool(day.max() < month.max())
    return re.match(r"\d\d\D\d\d\D", spelling) is not None
