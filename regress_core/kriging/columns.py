"""Raw columns as lines and ramps, from which both the trend and the distances are built."""

from dataclasses import dataclass

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.kriging.axes import Axes
from regress_core.kriging.pilot import Pilot
from regress_core.scaling import standardised

MOST_COLUMNS = 400
MOST_RAMPS = 6  # for one column
RAMP_BUDGET = 400  # for all the columns with more than two values
CLEARLY_BETTER = 0.8  # the share of the pilot's error below which raw columns are kept


@dataclass(frozen=True, eq=False)
class Features:
    """Some rows, as the model sees them."""

    lines: Floats  # (rows, columns), standardised
    ramps: Floats  # (rows, ramps); a column's ramps add up to its line
    level: Floats  # (rows,), the pilot's guess at the target

    def __getitem__(self, rows: Rows) -> "Features":
        return Features(self.lines[rows], self.ramps[rows], self.level[rows])


class ColumnEncoding:
    """Chooses the columns and their axes on the `sample` rows, and cuts each into ramps.

    A ramp follows its column between two knots, and is flat elsewhere. So any positive weighting
    of a column's ramps is an increasing warp of it.
    """

    def __init__(self, X: Floats, y: Floats, sample: Rows) -> None:
        self.used = _most_promising(X, y, sample)
        chosen, y = X[np.ix_(sample, self.used)], y[sample]
        # With the extreme rows, the sample spans every column's whole range.
        spanning = np.union1d(sample, np.append(X.argmin(axis=0), X.argmax(axis=0)))
        X = X[np.ix_(spanning, self.used)]
        both = Axes(X, tame=True), Axes(X, tame=False)
        tamed, raw = (Pilot(axes.lines(chosen), y) for axes in both)
        keep_raw = raw.error < CLEARLY_BETTER * tamed.error
        self.axes, self.pilot = (both[1], raw) if keep_raw else (both[0], tamed)

        lines = self.axes.lines(X)
        n_ramps = np.clip(RAMP_BUDGET // int(self.axes.many_valued.sum() or 1), 1, MOST_RAMPS)
        knots = [_knots(line, n_ramps) for line in lines.T]
        self._starts = np.concatenate([each[:-1] for each in knots])
        self._ends = np.concatenate([each[1:] for each in knots])
        self.owner = np.repeat(np.arange(len(knots)), [len(each) - 1 for each in knots])
        self.widths = self._ends - self._starts
        self.bends = np.flatnonzero(np.bincount(self.owner)[self.owner] > 1)
        self._ramp_means = self._ramps(lines).mean(axis=0)

    def features(self, X: Floats) -> Features:
        lines = self.axes.lines(X[:, self.used])
        return Features(lines, self._ramps(lines) - self._ramp_means, self.pilot.levels(lines))

    def _ramps(self, lines: Floats) -> Floats:
        return np.clip(lines.take(self.owner, axis=1), self._starts, self._ends)


def _most_promising(X: Floats, y: Floats, sample: Rows) -> Rows:
    """The columns that vary or, of too many, those most correlated with the target."""
    varying = np.flatnonzero(np.ptp(X, axis=0) > 0)
    if len(varying) <= MOST_COLUMNS:
        return varying
    strength = np.abs(y[sample] @ standardised(X[np.ix_(sample, varying)]))
    return np.sort(varying[np.argsort(-strength)[:MOST_COLUMNS]])


def _knots(line: Floats, n_ramps: int) -> Floats:
    shares = np.linspace(0, 1, n_ramps + 1)
    return np.unique(np.quantile(np.unique(line), shares, method="nearest"))
