"""Put each column on a standard axis, with or without taming its long tails."""

import numpy as np

from regress_core.checks import Floats
from regress_core.scaling import column_scales, standardised

SKEWED = 1.0
FENCE = 6.0  # in interquartile ranges beyond a quartile; farther values are drawn in
REACH = 0.5  # how far beyond a column's range a query is followed, as a share of that range


class Axes:
    """Standardises varying columns; `tame` first logs skewed ones and draws in outliers."""

    def __init__(self, X: Floats, *, tame: bool) -> None:
        self._low, self._high = X.min(axis=0), X.max(axis=0)
        self.many_valued = ((self._low < X) & (self._high > X)).any(axis=0)
        self._tamed = self.many_valued & tame
        skewness = np.mean(standardised(X) ** 3, axis=0)
        wide = (self._low >= 0) & (self._high > 1.1 * self._low)  # or a log would change nothing
        self.logged = self._tamed & wide & (skewness > SKEWED)
        self._offset = np.array([_log_offset(column) for column in X.T[self.logged]])

        X = self._with_logs(X)
        quartiles = [np.quantile(np.unique(column), [0.25, 0.75]) for column in X.T[self._tamed]]
        self._quartiles = np.reshape(quartiles, (-1, 2)).T
        X = self._drawn_in(X)
        self._centre = X[0] + np.sum((X - X[0]) / len(X), axis=0)
        # In its own standard deviations, a rare category would lie far from everything.
        units = np.where(self.many_valued, column_scales(X), np.ptp(X, axis=0) / 2)
        self._unit = np.maximum(units, np.finfo(np.float64).tiny)

    def lines(self, X: Floats) -> Floats:
        reach = REACH * (self._high - self._low)
        X = np.clip(X, self._low - reach, self._high + reach)
        return (self._drawn_in(self._with_logs(X)) - self._centre) / self._unit

    def _with_logs(self, X: Floats) -> Floats:
        X = X.copy()
        low, high = (np.log(end[self.logged] + self._offset) for end in (self._low, self._high))
        with np.errstate(divide="ignore"):
            logs = np.log(np.maximum(X[:, self.logged] + self._offset, 0))
        X[:, self.logged] = np.maximum(logs, low - REACH / 2 * (high - low))
        return X

    def _drawn_in(self, X: Floats) -> Floats:
        """Unchanged within the fences, and logarithmic beyond them."""
        lower, upper = self._quartiles
        spread = upper - lower
        within = np.clip(X[:, self._tamed], lower - FENCE * spread, upper + FENCE * spread)
        excess = X[:, self._tamed] - within
        X = X.copy()
        X[:, self._tamed] = within + np.sign(excess) * spread * (
            np.log(np.abs(excess) + spread) - np.log(spread)
        )
        return X


def _log_offset(column: Floats) -> float:
    """What to add before taking logs, in the column's own unit."""
    return 0.0 if column.min() > 0 else float(np.quantile(column[column > 0], 0.25))
