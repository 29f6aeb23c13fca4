"""The two global models that a local one has to beat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import Floats, InputError, Rows, as_rows
from regress_core.estimator import Regressor
from regress_core.scaling import column_scales

EPS = np.finfo(np.float64).eps


def _rows_to_leave_out(rows: Rows | None, n_rows: int) -> Rows:
    if n_rows < 2:
        raise InputError("Leave-one-out needs at least 2 training rows, but there is 1.")
    return as_rows(rows, n_rows)


@dataclass(eq=False)
class Mean(Regressor):
    """Predicts the training mean everywhere."""

    def _fit(self) -> None:
        # Measured from one of its values, a constant target has an exact mean.
        self.intercept_ = float(self.y_[0] + np.mean(self.y_ - self.y_[0]))
        self.coef_ = np.zeros(self.n_features_in_)

    def _predict(self, queries: ArrayLike) -> Floats:
        return np.full(len(self._as_queries(queries)), self.intercept_)

    def predict_loo(self, rows: Rows | None = None) -> Floats:
        left_out = self.y_[_rows_to_leave_out(rows, len(self.y_))]
        return self.intercept_ + (self.intercept_ - left_out) / (len(self.y_) - 1)

    def influence(self, queries: ArrayLike) -> Floats:
        return np.full((len(self._as_queries(queries)), len(self.y_)), 1 / len(self.y_))


@dataclass(eq=False)
class LeastSquares(Regressor):
    """One straight line, or plane, through all the rows: `intercept_ + queries @ coef_`.

    Collinear columns share their slope: of all the best fits, this is the one with the smallest
    slopes in standard deviations.

    >>> LeastSquares().fit([2021, 2022, 2023], [1, 3, 5]).predict([2025]).round(9).tolist()
    [9.0]
    """

    def _fit(self) -> None:
        X, n_rows = self.X_, len(self.X_)
        self._mean = Mean().fit(self.y_, self.y_).intercept_
        # Subtracting a row first is exact for offset columns, whose mean would round.
        centred = X - X[0]
        self._shift = centred.mean(axis=0)
        centred -= self._shift
        scales = column_scales(X)
        centred /= scales

        triangle = np.asarray(
            np.linalg.qr(np.column_stack([centred, self.y_ - self._mean]), mode="r")
        )
        left, spreads, directions = np.linalg.svd(triangle[:, :-1], full_matrices=False)
        # A direction is real only if it spreads more than the rounding of its raw values.
        sizes = np.where(triangle[:, :-1].any(axis=0), np.abs(X[0] + self._shift) / scales + 1, 0)
        rounding = EPS * np.sqrt(n_rows) * (np.abs(directions) @ sizes)
        real = spreads > np.maximum(rounding, 1e-12 * spreads[0])
        self._whitening = directions[real].T / spreads[real]
        self._scales, self._spreads = scales, spreads[real]
        self._slopes = left[:, real].T @ triangle[:, -1]
        self.coef_ = self._whitening @ self._slopes / scales
        self.intercept_ = float(self._mean - (X[0] + self._shift) @ self.coef_)

    def _whitened(self, X: Floats) -> Floats:
        """Coordinates in which the training columns are centred and orthonormal."""
        return (X - self.X_[0] - self._shift) / self._scales @ self._whitening

    def _predict(self, queries: ArrayLike) -> Floats:
        return self._whitened(self._as_queries(queries)) @ self._slopes + self._mean

    def predict_loo(self, rows: Rows | None = None) -> Floats:
        X, y = self.X_, self.y_
        rows = _rows_to_leave_out(rows, len(y))
        whitened = self._whitened(X[rows])
        if len(self._spreads) == len(y) - 1:
            # The plane passes through every row. This is ridge regression's shortcut as the
            # penalty goes to 0; unlike a refit, it keeps the columns' scales.
            pulls = whitened / self._spreads**2
            return y[rows] - pulls @ self._slopes / np.einsum("ij,ij->i", pulls, whitened)
        slack = 1 - 1 / len(y) - np.einsum("ij,ij->i", whitened, whitened)  # 1 − leverage
        residuals = y[rows] - self._mean - whitened @ self._slopes
        # A row that alone decides a slope has leverage 1, and the shortcut divides 0 by 0.
        decisive = slack < 1e-6
        predicted = y[rows] - residuals / np.where(decisive, 1, slack)
        for place in np.flatnonzero(decisive):
            others = np.arange(len(y)) != rows[place]
            predicted[place] = LeastSquares().fit(X[others], y[others]).predict(X[~others])[0]
        return predicted

    def influence(self, queries: ArrayLike) -> Floats:
        whitened = self._whitened(self._as_queries(queries))
        return 1 / len(self.y_) + whitened @ self._whitened(self.X_).T
