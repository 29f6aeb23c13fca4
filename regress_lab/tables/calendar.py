"""The cycles of a date: the time of year, the weekday and the hour."""

import numpy as np

from regress_core.engine import Floats
from regress_lab.wording import counted

YEAR = 365.2425  # days
CYCLES = {"hour": 1.0, "weekday": 7.0, "time of year": YEAR}
LEAST_TURNS = {"hour": 2, "weekday": 3, "time of year": 1.5}
_UNITS = {"year": YEAR, "month": YEAR / 12, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440}
_WEEKDAYS = ("Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday")


def unit_for(days: float) -> tuple[str, float]:
    """The longest unit of time that goes into `days` about twice or more, and its own days."""
    fitting = (each for each in _UNITS.items() if days >= 1.9 * each[1])
    return next(fitting, ("second", 1 / 86_400))


def duration(days: float) -> str:
    """
    >>> duration(731), duration(365), duration(14), duration(1)
    ('2 years', '12 months', '14 days', '24 hours')
    """
    unit, length = unit_for(days)
    return counted(max(round(days / length), 1), unit)


def cycles_of(days: Floats) -> tuple[str, ...]:
    """Those that the dates go round often enough, in small enough steps."""
    distinct = np.unique(days[~np.isnan(days)])
    if len(distinct) < 8:
        return ()
    span, step = distinct[-1] - distinct[0], np.median(np.diff(distinct))
    return tuple(
        name
        for name, length in CYCLES.items()
        if span + step >= LEAST_TURNS[name] * length and step <= length / 1.9
    )


def cycle_labels(cycle: str) -> tuple[str, ...]:
    return _WEEKDAYS if cycle == "weekday" else (f"{cycle} (sine)", f"{cycle} (cosine)")


def cycle_columns(days: Floats, cycle: str) -> Floats:
    """An indicator for each weekday, or a point on a circle; their mean where a date is missing."""
    if cycle == "weekday":
        indicators = np.equal.outer(np.floor(days) % 7, np.arange(7))
        return np.where(np.isnan(days)[:, None], 1 / 7, indicators)
    angles = 2 * np.pi * (days / CYCLES[cycle] % 1)
    return np.nan_to_num(np.column_stack([np.sin(angles), np.cos(angles)])).round(9)
