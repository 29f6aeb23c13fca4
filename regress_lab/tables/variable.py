"""One column as models see it, a float a row, and the way back to the user's units."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from regress_core import InputError
from regress_core.engine import Floats, Rows
from regress_lab.tables.names import folded
from regress_lab.tables.reading.dates import parse_dates
from regress_lab.tables.reading.numerals import parse_numbers, shown_mark
from regress_lab.wording import exactly, figures, quoted

Kind = Literal["number", "date", "category"]
MOST_INDICATORS = 30  # of more levels, each becomes one number
BLANK = "(blank)"
_EPOCH = np.datetime64("1970-01-01", "ms")
MILLISECONDS_A_DAY = 86_400_000
_DAY = np.timedelta64(MILLISECONDS_A_DAY, "ms")


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind = "number"
    log: bool = False  # natural
    levels: tuple[str, ...] = ()
    cycles: tuple[str, ...] = ()  # of a date, that models see too

    @property
    def is_flag(self) -> bool:
        """Whether it holds one mark or nothing, so that a blank is a level and no gap."""
        return self.levels[1:] == (BLANK,)

    @property
    def is_encoded(self) -> bool:
        return len(self.levels) > MOST_INDICATORS

    def from_user(self, values: ArrayLike) -> Floats:
        """Numbers, days since 1970 or level codes; NaN for whatever cannot be one."""
        column = pd.Series(values, copy=False)
        if self.kind == "category":
            known = {_key(level): code for code, level in enumerate(self.levels)}
            codes, spellings = pd.factorize(column)
            blank = 1 if self.is_flag else np.nan
            return np.array([*(known.get(_key(each), np.nan) for each in spellings), blank])[codes]
        if self.kind == "date":
            if column.dtype.kind != "M":
                column = parse_dates(column.astype("str").fillna(""), None)[0]
            return (column.dt.tz_localize(None).to_numpy() - _EPOCH) / _DAY
        if column.dtype.kind not in "biuf":
            text = column.astype("str").fillna("")
            column = parse_numbers(text, shown_mark(text.iloc[:1000]) or ".")
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        if self.log:
            numbers = np.log(np.where(numbers > 0, numbers, np.nan))
        infinite = np.isinf(numbers)
        return np.where(infinite, np.nan, numbers) if infinite.any() else numbers

    def to_user(self, values: ArrayLike) -> NDArray:
        """Numbers, datetime64 or level names; a gap gives NaN, NaT or None."""
        numbers = np.asarray(values, dtype=float)
        if self.kind == "category":
            known = (numbers > -0.5) & (numbers < len(self.levels) - 0.5)
            codes = np.where(known, np.rint(numbers), -1).astype(int)
            return np.array([*self.levels, None], dtype=object)[codes]
        if self.kind == "date":
            return _EPOCH + np.rint(numbers * MILLISECONDS_A_DAY).astype("timedelta64[ms]")
        with np.errstate(over="ignore"):
            return np.exp(numbers) if self.log else numbers

    def spelt(self, value: float, digits: int = 3) -> str:
        """Rounded, for a sentence."""
        if self.kind == "date":
            return self.label(round(value))
        number = float(self.to_user([value])[0])
        is_year = 1000 < number < 2300 and "year" in self.name.lower()
        return f"{number:.0f}" if is_year else figures(float(f"{number:.{digits}g}"), 3)

    def label(self, stop: float) -> str:
        """A number in the user's units, or days as a date; distinct values get distinct labels."""
        if self.kind != "date":
            return exactly(stop)
        return str(pd.Timestamp(self.to_user([stop])[0])).removesuffix(" 00:00:00")


def describe(column: pd.Series, kind: Kind, *, log: bool = False) -> Variable:
    """The variable that a column makes in this role."""
    name = column.name
    if kind == "number" and column.dtype.kind == "M":
        kind = "date"
    if log and (kind != "number" or (Variable(name).from_user(column) <= 0).any()):
        raise InputError(
            f"{quoted(name)} cannot go on a log scale, which needs numbers above 0. "
            "Take it off the log scale."
        )
    return Variable(name, kind, log, _levels(column) if kind == "category" else ())


def _levels(column: pd.Series) -> tuple[str, ...]:
    """Each level in its commonest spelling, in an order that no row's position decides."""
    counts = column.value_counts()
    levels: dict[str, Any] = {}
    for value in counts.index:
        levels.setdefault(_key(value), value)
    ordered = sorted(levels, key=levels.__getitem__ if column.dtype.kind in "iuf" else None)
    blank = [BLANK] * (len(levels) == 1 and column.hasnans)
    return (*(_label(levels[key]) for key in ordered), *blank)


def level_codes(column: pd.Series) -> Rows:
    """A number from 0 for each row, which all spellings of a value share, as do all gaps."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    if values.dtype.kind in "biufM":
        return codes
    return pd.factorize(np.array([_key(value) for value in values], dtype=object))[0][codes]


def _key(value: object) -> str:
    """The same for Ayr and AYR, and for the code 007 whether it was read as text or as 7."""
    return re.sub(r"^0+(?=\d+$)", "", folded(_label(value)))


def _label(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
