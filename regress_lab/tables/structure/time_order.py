"""Whether the rows depend on time, and by which clock."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import ndtri

from regress_core.engine import Floats, Rows, standardised
from regress_lab.tables.promise import glance
from regress_lab.tables.structure.clock import Clock, clocks
from regress_lab.tables.structure.rows import CHANCE, Examined
from regress_lab.tables.structure.subjects import Subjects
from regress_lab.tables.variable import level_codes

LEAST_LIKENESS = 0.2  # the correlation between a row and an earlier one
ORDER_LIKENESS = 0.7  # and where no column tells the time
LAGS = (1, 4, 7, 12, 24)  # a step, or a cycle of quarters, days, months or hours
LEAST_TIMES, LEAST_SHARED_TIMES = 12, 5  # of one series, and of many side by side
_MOST_PAIRS = 20_000
_MOST_COLUMNS = 50


@dataclass(frozen=True)
class Timeline:
    clock: Clock
    series: str | None = None  # the column that tells several series apart
    is_one_series: bool = False


def find_timeline(examined: Examined, subjects: Subjects | None) -> Timeline | None:
    frame = examined.table.frame
    for clock in list(clocks(frame, examined.target))[:5]:
        times = clock.read(frame)[examined.rows]
        # A count within each subject, such as the week of a trial, is just a variable.
        if np.isnan(times).mean() > 0.1 or (subjects and not clock.is_calendar):
            continue
        timeline = Timeline(clock, series_column(examined, times, subjects), _are_distinct(times))
        if _depends_on(examined, timeline, np.fmax(times, np.nanmin(times))):
            return timeline
    return None if subjects else _in_row_order(examined)


def series_column(examined: Examined, times: Floats, subjects: Subjects | None) -> str | None:
    """A category within whose levels no time repeats."""
    if _are_distinct(times):
        return None
    names = [each.name for each in examined.variables if each.kind == "category"]
    for name in ([subjects.column] if subjects and subjects.column else []) + names[:_MOST_COLUMNS]:
        moments, distinct = pd.factorize(times)
        if _are_distinct(level_codes(examined.column(name)) * (len(distinct) + 1) + moments):
            return name
    return None


def _are_distinct(values: np.ndarray) -> bool:
    return len(pd.unique(values)) > 0.9 * len(values)


def _depends_on(examined: Examined, timeline: Timeline, times: Floats) -> bool:
    clock, distinct = timeline.clock, np.unique(times)
    if len(distinct) < (LEAST_SHARED_TIMES if timeline.series else LEAST_TIMES):
        return False
    # A year or a count that many rows share describes them, as a car's year of make does,
    # unless the rows were logged day after day.
    is_date = clock.spelling in ("date", "serial") or len(clock.columns) > 1
    is_log = not clock.is_calendar and clock.counts_periods and (np.diff(times) >= 0).all()
    if not (is_date or is_log or timeline.series or _are_distinct(times)):
        return False
    series = level_codes(examined.column(timeline.series)) if timeline.series else 0 * examined.rows
    latest = np.flatnonzero(times >= np.quantile(times, max(1 - _MOST_PAIRS / len(times), 0)))
    # Within one time, the order of rows may be any sorting at all, except in a log.
    within = latest if is_log else np.random.default_rng(0).random(len(latest))
    order = latest[np.lexsort((within, times[latest], series[latest]))]
    if not clock.is_calendar and not _is_a_series(examined, clock, distinct, order):
        return False
    left = examined.unexplained(*clock.columns)
    drifts = _is_clear(abs(_rank_correlation(glance(times), glance(left))), len(glance(left)))
    return drifts or _echoes(left[order]) or _echoes(examined.y[order])


def _is_a_series(examined: Examined, clock: Clock, times: Floats, order: Rows) -> bool:
    """A lone column called "time" is as often the axis of a curve, such as a reaction's."""
    if not _ticks(times):
        return False
    is_alone = all(each.name in clock.columns for each in examined.variables)
    return not is_alone or clock.counts_periods or _wanders(examined.y[order])


def _in_row_order(examined: Examined) -> Timeline | None:
    """In a table that is sorted by a column, neighbours are alike for no deeper reason."""
    y, columns = examined.y[:_MOST_PAIRS], zip(examined.variables, examined.X.T, strict=True)
    keys = {
        each.name: column[:_MOST_PAIRS]
        for each, column in islice(columns, _MOST_COLUMNS)
        if _is_sorted(column[:_MOST_PAIRS]) and not Clock((each.name,)).counts_periods
    }
    # Many tables are arranged by region or by kind, so the order alone needs a strong sign.
    if _is_sorted(y) or _rank_correlation(y[:-1], y[1:]) < ORDER_LIKENESS:
        return None
    if not keys:
        left = examined.unexplained()[:_MOST_PAIRS]
        is_left = _rank_correlation(left[:-1], left[1:]) > ORDER_LIKENESS - 0.1
        return Timeline(Clock()) if is_left and _echoes(left) else None
    ticking = (name for name, column in keys.items() if _ticks(column) and _are_distinct(column))
    name = next(ticking, None)
    return Timeline(Clock((name,))) if name and _wanders(y) else None


def _echoes(values: Floats) -> bool:
    """Whether values resemble those a step or a cycle before, by more than chance."""
    return any(
        _is_clear(_rank_correlation(values[:-lag], values[lag:]), len(values) - lag)
        for lag in LAGS
        if len(values) - lag >= LEAST_TIMES
    )


def _is_clear(correlation: float, pairs: int) -> bool:
    return correlation > max(LEAST_LIKENESS, -ndtri(CHANCE) / np.sqrt(pairs))


def _ticks(values: Floats) -> bool:
    """Whether most values are one even step from the one before, as a clock's readings are."""
    steps = np.diff(values / 2)
    return bool(np.mean(np.abs(steps - np.median(steps)) < np.abs(np.median(steps)) / 10) > 0.7)


def _wanders(y: Floats) -> bool:
    """Whether each step is unrelated to the last few, as in a random walk.

    Independent noise takes back half of each step, and a smooth curve carries on the same way.
    """
    steps = np.diff(y[:_MOST_PAIRS] / 2)
    if len(steps) < 50:
        return False
    next_step, *later = (_rank_correlation(steps[:-lag], steps[lag:]) for lag in (1, 2, 3))
    drift = float(np.mean(later))
    return next_step - max(drift, 0) > -0.2 and drift < 0.2


def _is_sorted(values: Floats) -> bool:
    """Nearly every step goes one way, or each of a few values comes in a single run."""
    known = values[~np.isnan(values)]
    rises, falls = np.sum(known[1:] > known[:-1]), np.sum(known[1:] < known[:-1])
    steps = rises + falls
    in_runs = steps <= min(200, len(known) / 3) and steps == len(pd.unique(known)) - 1
    return bool(steps and (in_runs or min(rises, falls) <= 0.05 * steps))


def _rank_correlation(first: Floats, second: Floats) -> float:
    ranks = pd.DataFrame({"first": first, "second": second}).rank().to_numpy()
    return float(standardised(ranks).prod(axis=1).mean())
