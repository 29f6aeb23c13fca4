"""Which queries lie so far from the training rows that no measured error speaks for them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_matrix,
    as_rows,
    column_names,
    in_column_order,
)
from regress_core.intervals import calibration_rows, conformal_quantile
from regress_core.knn import KNN
from regress_core.scaling import column_scales
from regress_core.splits import sample_rows

MOST_ROWS = 20_000
LONELY = 0.025  # the share of ordinary rows that their distance flags
OUTSIDE = 0.01  # and the most that the columns' ranges do
LEAST_MARGIN = 0.1  # of a column's range


class FarFromData:
    """Flags a query that is well outside a column's range, or unusually far from every row.

    Both limits come from how the training rows lie to one another, in the raw columns.

    >>> FarFromData().fit([1, 2, 3, 4, 20, 21, 22]).flag([2.5, 12, 40]).tolist()
    [False, True, True]
    """

    def fit(self, X: ArrayLike, *, typical: Rows | None = None) -> Self:
        """Where rows come in groups, `typical` names one of each: those set the limits."""
        matrix = as_matrix(X, "X")
        self._columns = column_names(X)
        if matrix.size == 0:
            raise InputError(f"X has shape {matrix.shape}. Give at least one row and one column.")
        low, high = matrix.min(axis=0), matrix.max(axis=0)
        # Without its twins, a row shows how far a new one is likely to be.
        rows = np.unique(matrix[sample_rows(as_rows(typical, len(matrix)), MOST_ROWS)], axis=0)
        margin = (high - low) * max(
            conformal_quantile(_overshoots(rows), 1 - OUTSIDE), LEAST_MARGIN
        )
        self._low, self._high = low - margin, high + margin

        self._origin, self._unit = low, _units(rows)
        points = self._points(rows)
        self._search = KNN(k=1).fit(points, np.zeros(len(rows)))
        # A row is its own nearest, so its second is the one that counts.
        gaps = self._search.radius_path(points[calibration_rows(len(rows))], [min(2, len(rows))])
        self._farthest = conformal_quantile(gaps[0], 1 - LONELY) * (1 + 1e-9)
        if typical is not None:
            known = self._points(matrix[sample_rows(np.arange(len(matrix)), MOST_ROWS)])
            self._search = KNN(k=1).fit(known, np.zeros(len(known)))
        return self

    def flag(self, queries: ArrayLike) -> np.ndarray:
        """One bool a query."""
        matrix = as_matrix(in_column_order(queries, self._columns), "queries")
        if matrix.shape[1] != len(self._low):
            raise InputError(
                f"The queries have {matrix.shape[1]} columns. Give the {len(self._low)} of X."
            )
        far = np.any((matrix < self._low) | (matrix > self._high), axis=1)
        far[~far] = self._search.radius_path(self._points(matrix[~far]), [1])[0] > self._farthest
        return np.asarray(far)

    def _points(self, X: Floats) -> Floats:
        return (X - self._origin) / self._unit


def _units(X: Floats) -> Floats:
    """Standard deviations that a column's extremes do not inflate, as new rows' extremes cannot."""
    whole, ordered = column_scales(X), np.sort(X, axis=0)
    return np.clip(column_scales(ordered[1:-1]), whole / 2, whole) if len(X) > 3 else whole


def _overshoots(X: Floats) -> Floats:
    """How far each row lies outside the others' range, as a share of it, in its worst column."""
    worst = np.zeros(len(X))
    if len(X) < 3:
        return worst
    for side in (X, -X):
        second, first = np.partition(side, -2, axis=0)[-2:]
        others = second - side.min(axis=0)
        # A lone freak value says nothing of how far ordinary rows stray.
        usable = others > (first - second) / 100
        np.maximum.at(worst, side.argmax(axis=0)[usable], (first - second)[usable] / others[usable])
    return worst
