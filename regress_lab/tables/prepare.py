"""From one float a variable to the finite matrix that models see, learned on training rows."""

from collections.abc import Callable, Sequence

import numpy as np

from regress_core.batches import slices
from regress_core.checks import Floats
from regress_lab.tables.promise import by_promise
from regress_lab.tables.variable import Variable

_MOST_RELATED = 64  # past this many columns, a solve for each row with gaps costs too much
_BLOCK = 1 << 21  # floats in one batch of solves


class GapFiller:
    """Fills a gap with its least-squares guess from the rest of the row.

    That is the conditional mean under the training covariance, kept inside the training
    range. In a very wide table it is the column's mean.
    """

    def __init__(self, X: Floats) -> None:
        known = ~np.isnan(X)
        counts = np.maximum(known.sum(axis=0), 1)
        self.low = np.nan_to_num(np.fmin.reduce(X, axis=0))
        self.high = np.nan_to_num(np.fmax.reduce(X, axis=0))
        # Work in units of the largest value, so that squares of 1e300 stay finite.
        self.unit = np.maximum(np.maximum(-self.low, self.high), np.finfo(float).tiny)
        scores = X / self.unit
        self.mean = scores.sum(axis=0, where=known) / counts
        scores -= self.mean
        scores[~known] = 0
        self.spread = np.maximum(np.sqrt(np.einsum("ij,ij->j", scores, scores) / counts), 1e-14)
        self.precision = None
        rows, columns = X.shape
        if 1 < columns <= _MOST_RELATED:
            scores /= self.spread
            # The ridge distrusts correlations that few rows support.
            ridge = (1e-3 + columns / rows) * np.eye(columns)
            self.precision = np.linalg.inv(scores.T @ scores / rows + ridge)

    def __call__(self, X: Floats) -> Floats:
        filled = X.copy()
        gaps_in_row = np.isnan(X).sum(axis=1)
        for count in np.unique(gaps_in_row[gaps_in_row > 0]):
            rows = np.flatnonzero(gaps_in_row == count)
            for part in slices(len(rows), _BLOCK // (count * X.shape[1])):
                filled[rows[part]] = self._fill(X[rows[part]])
        return filled

    def _fill(self, X: Floats) -> Floats:
        """Rows that all have the same number of gaps."""
        gaps = np.isnan(X)
        scores = (np.clip(X, self.low, self.high) / self.unit - self.mean) / self.spread
        scores[gaps] = 0
        if self.precision is not None:
            at = np.nonzero(gaps)[1].reshape(len(X), -1)
            pull = (scores @ self.precision)[gaps].reshape(*at.shape, 1)
            among_gaps = self.precision[at[:, :, None], at[:, None, :]]
            scores[gaps] = -np.linalg.solve(among_gaps, pull).ravel()
        guesses = np.clip(self.mean + scores * self.spread, -1, 1) * self.unit
        return np.where(gaps, np.clip(guesses, self.low, self.high), X)


class Transform:
    """Fills gaps and turns categories into indicators, as `X_train` alone teaches.

    A level that is missing, or that `X_train` lacks, takes each level's share of `X_train`.
    Output column j comes from variable `sources[j]` and has the label `names[j]`.
    """

    def __init__(self, variables: Sequence[Variable], X_train: Floats) -> None:
        self._numeric = [i for i, each in enumerate(variables) if each.kind != "category"]
        self._filler = GapFiller(X_train[:, self._numeric])
        self._indicators: dict[int, Floats] = {}  # a row a level, then one for the unknown
        labels: list[list[str]] = [[variable.name] for variable in variables]
        for index, variable in enumerate(variables):
            if variable.kind != "category":
                continue
            size = len(variable.levels) + 1
            counts = np.bincount(_codes(X_train[:, index], size), minlength=size)
            counts[-1] = 0
            seen = np.flatnonzero(counts) if counts.any() else np.array([0])
            # A second indicator for two levels would only count the same fact twice.
            shown = seen[1:] if len(seen) == 2 else seen
            indicators = np.eye(size)[:, shown]
            indicators[counts == 0] = counts[shown] / max(counts.sum(), 1)
            self._indicators[index] = indicators
            labels[index] = [f"{variable.name} = {variable.levels[code]}" for code in shown]
        self.names = tuple(name for names in labels for name in names)
        self.sources = np.repeat(np.arange(len(variables)), [len(names) for names in labels])

    def __call__(self, X: Floats) -> Floats:
        X = np.asarray(X, dtype=float)
        if not self._indicators:
            return self._filler(X)
        matrix = np.empty((len(X), len(self.sources)))
        matrix[:, np.isin(self.sources, self._numeric)] = self._filler(X[:, self._numeric])
        for index, indicators in self._indicators.items():
            matrix[:, self.sources == index] = indicators[_codes(X[:, index], len(indicators))]
        return matrix


class Screened:
    """Another transform's `most` columns along which the target's mean changes most."""

    def __init__(
        self,
        transform: Callable[[Floats], Floats],
        names: Sequence[str],
        matrix: Floats,
        y: Floats,
        most: int,
    ) -> None:
        self._transform = transform
        self.kept = np.sort(by_promise(matrix, y)[:most])
        self.names = tuple(names[at] for at in self.kept)

    def __call__(self, X: Floats) -> Floats:
        return self._transform(X)[:, self.kept]


def _codes(column: Floats, size: int) -> np.ndarray:
    return np.rint(np.nan_to_num(column, nan=size - 1)).astype(int)
