"""Guesses for gaps, from the rest of each row."""

import numpy as np

from regress_core.engine import Floats, slices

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
