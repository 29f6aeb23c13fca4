"""The cycles of a date: the time of year, the weekday and the hour."""

import numpy as np

from regress_core.engine import Floats

YEAR = 365.2425  # days
CYCLES = {"hour": 1.0, "weekday": 7.0, "time of year": YEAR}
LEAST_TURNS = {"hour": 2, "weekday": 3, "time of year": 1.5}
_WEEKDAYS = ("Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday")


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
