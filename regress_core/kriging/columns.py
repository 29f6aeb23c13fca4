"""Raw columns as ramps, from which both the trend and the distances are built."""

from dataclasses import dataclass

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.scaling import column_scales

MOST_COLUMNS = 400
MOST_RAMPS = 6  # for one column
RAMP_BUDGET = 400  # for all the columns with more than two values
SKEWED = 1.0
REACH = 0.25  # how far beyond a column's range the trend continues, as a share of that range


@dataclass(frozen=True, eq=False)
class Features:
    """Some rows, as the model sees them."""

    lines: Floats  # (rows, columns), standardised
    ramps: Floats  # (rows, ramps); a column's ramps add up to its line
    level: Floats  # (rows,), a rough and standardised guess at the target

    def __getitem__(self, rows: Rows) -> "Features":
        return Features(self.lines[rows], self.ramps[rows], self.level[rows])


class Columns:
    """Logs the skewed columns, standardises them all, and cuts each into ramps.

    A ramp follows its column between two knots, and is flat elsewhere. So any positive weighting
    of a column's ramps is an increasing warp of it.
    """

    def __init__(self, X: Floats, y: Floats, sample: Rows) -> None:
        self.used = _most_promising(X, y)
        X = X[:, self.used]
        self._low, self._high = X.min(axis=0), X.max(axis=0)
        many_valued = ((self._low < X) & (self._high > X)).any(axis=0)
        skewness = np.mean(_standardised(X) ** 3, axis=0)
        self.logged = many_valued & (self._low >= 0) & (skewness > SKEWED)
        self._offset = np.array([_log_offset(column) for column in X.T[self.logged]])

        X = self._with_logs(X)
        self._centre = X[0] + np.sum((X - X[0]) / len(X), axis=0)
        # In its own standard deviations, a rare category would lie far from everything.
        self._unit = np.where(many_valued, column_scales(X), np.ptp(X, axis=0) / 2)
        lines = (X - self._centre) / self._unit

        n_ramps = np.clip(RAMP_BUDGET // max(many_valued.sum(), 1), 1, MOST_RAMPS)
        knots = [_knots(line, n_ramps) for line in lines.T]
        self._starts = np.concatenate([each[:-1] for each in knots])
        self._ends = np.concatenate([each[1:] for each in knots])
        self.owner = np.repeat(np.arange(len(knots)), [len(each) - 1 for each in knots])
        self.widths = self._ends - self._starts
        self.bends = np.flatnonzero(np.bincount(self.owner)[self.owner] > 1)
        self._ramp_means = self._ramps(lines[sample]).mean(axis=0)
        self.rough_slopes = _rough_slopes(lines[sample], y[sample])

    def features(self, X: Floats) -> Features:
        reach = REACH * (self._high - self._low)
        X = np.clip(X[:, self.used], self._low - reach, self._high + reach)
        lines = (self._with_logs(X) - self._centre) / self._unit
        level = np.clip(np.clip(lines, -3, 3) @ self.rough_slopes, -3, 3)
        return Features(lines, self._ramps(lines) - self._ramp_means, level)

    def _with_logs(self, X: Floats) -> Floats:
        X = X.copy()
        floor = (self._low[self.logged] + self._offset) * (1 - REACH)
        X[:, self.logged] = np.log(np.maximum(X[:, self.logged] + self._offset, floor))
        return X

    def _ramps(self, lines: Floats) -> Floats:
        return np.clip(lines[:, self.owner], self._starts, self._ends)


def _standardised(X: Floats) -> Floats:
    scaled = (X - X[0]) / column_scales(X)
    return scaled - scaled.mean(axis=0)


def _most_promising(X: Floats, y: Floats) -> Rows:
    """The columns that vary or, of too many, those most correlated with the target."""
    varying = np.flatnonzero(np.ptp(X, axis=0) > 0)
    if len(varying) <= MOST_COLUMNS:
        return varying
    strength = np.abs(y @ _standardised(X[:, varying]))
    return np.sort(varying[np.argsort(-strength)[:MOST_COLUMNS]])


def _log_offset(column: Floats) -> float:
    """What to add before taking logs, in the column's own unit."""
    return 0.0 if column.min() > 0 else float(np.quantile(column[column > 0], 0.25))


def _knots(line: Floats, n_ramps: int) -> Floats:
    shares = np.linspace(0, 1, n_ramps + 1)
    return np.unique(np.quantile(np.unique(line), shares, method="nearest"))


def _rough_slopes(lines: Floats, y: Floats) -> Floats:
    """Ridge slopes, scaled so that their predictions have a standard deviation near 1."""
    n_rows, n_columns = lines.shape
    slopes = np.linalg.solve(lines.T @ lines + 0.05 * n_rows * np.eye(n_columns), y @ lines)
    return np.asarray(slopes / max(np.std(lines @ slopes), 0.05))
