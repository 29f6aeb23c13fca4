"""The baselines of a forecast: repeat the last value, or the last season."""

import numpy as np

from regress_core import KNN
from regress_core.engine import Fitted, Floats, Rows
from regress_lab.tables.calendar import CYCLES
from regress_lab.tables.dataset import Dataset


def season_lengths(dataset: Dataset) -> list[float]:
    """In days. Under a split in time, these are the cycles of the clock's own variable."""
    place = _place(dataset, _time_name(dataset))
    return [] if place is None else [CYCLES[each] for each in dataset.variables[place].cycles]


def fit_repeat(dataset: Dataset, season: float | None, rows: Rows) -> Fitted:
    """The nearest row in time, in its own series, to the last such moment of the season."""
    assert dataset.times is not None and dataset.timeline
    times, last = dataset.times[rows], dataset.times[rows].max()
    time, series = _place(dataset, _time_name(dataset)), _place(dataset, dataset.timeline.series)
    distinct = np.unique(times)
    half_step = np.median(np.diff(distinct)) / 2 if len(distinct) > 1 else 0.0

    def located(moments: Floats, X: Floats) -> Floats:
        """Series lie so far apart that a row's own is always the nearest."""
        codes = np.zeros(len(X)) if series is None else np.nan_to_num(X[:, series])
        return np.column_stack([moments - last, 2 * (np.ptp(times) + 1) * codes])

    def looking_back(X: Floats) -> Floats:
        if season is None or time is None:
            return located(np.full(len(X), last), X)
        asked = np.nan_to_num(X[:, time], nan=last)
        return located(
            asked - season * np.ceil(np.maximum(asked - last - half_step, 0) / season), X
        )

    return Fitted(KNN(1).fit(located(times, dataset.X[rows]), dataset.y[rows]), looking_back)


def best_season(dataset: Dataset, rows: Rows) -> float:
    """The length by which the earlier of these rows best repeat as the later ones."""
    assert dataset.times is not None
    lengths, times = season_lengths(dataset), dataset.times[rows]
    is_past = times <= np.quantile(times, 0.8, method="lower")
    later = dataset.sample(rows[~is_past], 1000)

    def miss(length: float) -> float:
        predicted = fit_repeat(dataset, length, rows[is_past]).predict(dataset.X[later])
        return float(np.hypot.reduce(predicted - dataset.y[later]))

    return min(lengths, key=miss) if len(lengths) > 1 and len(later) else lengths[0]


def _time_name(dataset: Dataset) -> str | None:
    return next(iter(dataset.timeline.clock.columns), None) if dataset.timeline else None


def _place(dataset: Dataset, name: str | None) -> int | None:
    return dataset.names.index(name) if name in dataset.names else None
