"""One question's model, refitted on every row, and what it says for new ones."""

from dataclasses import dataclass
from itertools import compress
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from regress_core import FarFromData, Intervals
from regress_core.engine import Fitted, Floats, conformal_quantile
from regress_lab.analysis.predictions import Outlook
from regress_lab.analysis.reach import LEVEL, Growth, level_for
from regress_lab.analysis.scores import Score
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.gap_filler import GapFiller
from regress_lab.tables.splitting import units
from regress_lab.wording import named

MANY_ROWS = 100  # if none of so many targets is negative, a new one hardly will be
_MOST_TRIALS = 4000  # predictions, shared among the patterns of gaps
_TRIALS_A_PATTERN = (3, 200)
_UNTESTED = "This is much further ahead than was tested, so the interval may not hold."


@dataclass(frozen=True, eq=False)
class Answers:
    """For some new rows; the first three are in the user's units."""

    predicted: Floats
    low: Floats
    high: Floats
    far: dict[str, NDArray[np.bool_]]  # why an interval may not hold, and for which rows
    queries: Floats  # the rows as the model saw them
    outlook: Outlook | None  # of a forecast


class Predictor:
    """`dataset` trains on every row. The intervals rest on the errors in `score`."""

    def __init__(self, dataset: Dataset, fit: Fitted, score: Score, description: str) -> None:
        self.dataset, self.fit, self.description = dataset, fit, description
        actual = dataset.y[score.rows]
        self._rmse = float(np.hypot.reduce(actual - score.raw) / np.sqrt(len(actual)))
        self._growth = self._intervals = None
        if score.horizons is not None:
            self._growth = Growth.of(score.horizons, actual, score.raw)
        else:
            held_out = fit.transform(dataset.X[score.rows])
            self._intervals = Intervals(held_out, actual, score.raw, clusters=score.clusters)
        subjects = units(dataset, dataset.train)[0] if dataset.settings.split == "group" else 0
        self._level = level_for(subjects) if subjects else LEVEL
        self._miss = conformal_quantile(np.abs(actual - score.raw), self._level)
        self._watch_for_far_rows()

    def _watch_for_far_rows(self) -> None:
        """A later time or a new subject is what was validated, so neither makes a row far."""
        dataset, rows = self.dataset, self.dataset.train
        if dataset.settings.split == "group" and dataset.groups is not None:
            rows = rows[np.unique(dataset.groups[rows], return_index=True)[1]]
        clock = dataset.timeline.clock.columns if dataset.timeline else ()
        keeping_time = _keeping_time(dataset)
        self._watched = [
            at
            for at, each in enumerate(dataset.variables)
            if each.kind != "category" and each.name not in clock and at not in keeping_time
        ]
        if self._watched:
            X = dataset.X[:, self._watched][dataset.train]
            self._filler = GapFiller(X)
            self._far = FarFromData().fit(
                self._filler(X), typical=np.searchsorted(dataset.train, rows)
            )

    def predict(self, X: Floats) -> Floats:
        """For rows with no gaps but the table's own, in the user's units."""
        return self.dataset.outcome.to_user(self.dataset.bounded(self.fit.predict(X)))

    def answer(self, X: Floats, horizons: Floats | None) -> Answers:
        dataset = self.dataset
        queries = self.fit.transform(dataset.filled(X))
        raw = dataset.bounded(self.fit.model.predict(queries))
        far, outlook = self._far_in_values(X), None
        if self._growth and horizons is not None:
            horizons = np.nan_to_num(horizons, nan=self._growth.longest)
            spreads = self._growth.spreads(horizons, raw)
            reach = self._growth.reach * spreads
            spread = self._growth.rmse * np.sqrt(np.mean(spreads**2)) / (self._rmse or 1)
            outlook = Outlook(float(spread), float(horizons.max()))
            far[_UNTESTED] = horizons > 2 * self._growth.longest
        else:
            assert self._intervals
            level = min(self._level, self._intervals.highest_level)
            reach = self._intervals.around(queries, raw, level)[1] - raw
        for_gaps = NormalDist().inv_cdf((1 + LEVEL) / 2) * gap_spreads(dataset, self.fit, X)
        reach = np.hypot(reach, for_gaps)
        low, high = raw - reach, raw + reach
        if dataset.two_values:
            low, high = self._holding_an_outcome(raw, *dataset.two_values)
        predicted, low, high = map(dataset.outcome.to_user, (raw, low, high))
        if len(dataset.y) >= MANY_ROWS and dataset.y.min() >= 0:
            low[(low < 0) & (predicted >= 0) & ~np.any([*far.values()], axis=0)] = 0
        return Answers(predicted, low, high, far, queries, outlook)

    def _far_in_values(self, X: Floats) -> dict[str, NDArray[np.bool_]]:
        X, known = X[:, self._watched], self.dataset.X[:, self._watched]
        is_far = self._far.flag(self._filler(X)) if self._watched else np.zeros(len(X), bool)
        beyond = (np.nanmin(known, axis=0) > X[is_far]) | (np.nanmax(known, axis=0) < X[is_far])
        names = [self.dataset.names[at] for at in compress(self._watched, beyond.any(axis=0))]
        some = "" if beyond.any(axis=1).all() else "some are "
        where = f" ({some}beyond the range of {named(names, 3)})" if names else ""
        return {f"The values are far from the data{where}, so the interval may not hold.": is_far}

    def _holding_an_outcome(self, raw: Floats, no: float, yes: float) -> tuple[Floats, Floats]:
        """From the prediction to the likelier outcome, and to the other if that is within reach."""
        reach = np.maximum(self._miss, np.minimum(raw - no, yes - raw))
        return np.where(raw - no <= reach, no, raw), np.where(yes - raw <= reach, yes, raw)


def _keeping_time(dataset: Dataset) -> set[int]:
    """The variables that only ever rise with the clock, as a second date or a year does."""
    if dataset.times is None:
        return set()
    order = np.argsort(dataset.times, kind="stable")
    steps = (np.diff(column[order]) for column in dataset.X.T)
    return {at for at, each in enumerate(steps) if (each > 0).any() and not (each < 0).any()}


def gap_spreads(dataset: Dataset, fit: Fitted, X: Floats) -> Floats:
    """For each row of `X`, how far predictions move when the table's rows get the same gaps.

    It is a root mean square, and 0 for a full row.
    """
    gaps, spreads = np.isnan(X), np.zeros(len(X))
    gaps[:, getattr(fit.transform, "marked", [])] = False  # the model knows what these mean
    gappy = gaps.any(axis=1)
    if not gappy.any():
        return spreads
    patterns, pattern_of = np.unique(gaps[gappy], axis=0, return_inverse=True)
    count = np.clip(_MOST_TRIALS // len(patterns), *_TRIALS_A_PATTERN)
    complete = dataset.X[dataset.sample(dataset.train, count)]
    holed = np.where(patterns[:, None], np.nan, complete).reshape(-1, X.shape[1])
    moves = fit.predict(dataset.filled(holed)).reshape(len(patterns), -1) - fit.predict(complete)
    by_pattern = np.asarray(np.hypot.reduce(moves / np.sqrt(len(complete)), axis=1))
    spreads[gappy] = by_pattern[pattern_of]
    return spreads
