"""Prediction intervals from held-out errors, wider where those errors are larger."""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_matrix,
    as_numbers,
    as_target,
    column_names,
    in_column_order,
)
from regress_core.neighbors import NeighbourSearch, search_among
from regress_core.scaling import column_scales
from regress_core.splits import sample_rows

MOST_ROWS = 4000
MOST_COLUMNS = 30  # that are tried alone as a guide to the noise
NEIGHBOURS = np.array([15, 30, 60, 120, 250, 500])
POOLED = 0.1  # the share of the overall error in each local one, so that none is zero
EVIDENCE = 4.0  # the gain in log likelihood that a varying width must bring


def calibration_rows(n_rows: int) -> Rows:
    """Every row, or a fixed sample that is large enough to set a width."""
    return sample_rows(np.arange(n_rows), MOST_ROWS)


def conformal_quantile(scores: Floats, level: float) -> float:
    """What a new score stays within with probability `level`; of too few scores, the largest."""
    rank = min(int(np.ceil((len(scores) + 1) * level)), len(scores))
    return float(np.partition(scores, rank - 1)[rank - 1])


class _Guide(NamedTuple):
    """The k rows that are nearest in some of the clues foretell a row's error."""

    clues: Rows
    search: NeighbourSearch
    k: Rows

    def spreads(self, clues: Floats) -> Floats:
        return _spreads(self.search.means(clues[:, self.clues], self.k, by_distance=False)[0])


class Intervals:
    """Calibrated once, on rows `X` whose targets `y` were `predicted` without their help.

    A row whose prediction is NaN is skipped. The half-width is the mean absolute error of similar
    rows, times the factor that covers a share `level` of the held-out errors. `clusters` labels
    rows that err together, such as one subject's.

    >>> intervals = Intervals([1, 2, 3, 4], y=[5, 6, 7, 8], predicted=[4, 8, 7, 9])
    >>> [ends.tolist() for ends in intervals.around([2.5], [6.5], level=0.8)]
    [[4.5], [8.5]]
    """

    def __init__(
        self, X: ArrayLike, y: ArrayLike, predicted: ArrayLike, *, clusters: ArrayLike | None = None
    ) -> None:
        matrix = as_matrix(X, "X")
        actual = as_target(y, len(matrix))
        held_out = as_numbers(predicted, "predicted", allow_missing=True)
        if held_out.shape != actual.shape or not np.isfinite(held_out).any():
            raise InputError(
                f"Intervals need held-out predictions, but {np.isfinite(held_out).sum()} were "
                f"given for {len(actual)} rows. Add rows, or use a wider neighbourhood."
            )
        rows = np.flatnonzero(np.isfinite(held_out))
        rows = rows[calibration_rows(len(rows))]
        errors = np.abs(actual[rows] - held_out[rows])
        self._n_columns, self._columns = matrix.shape[1], column_names(X)
        self._unit = float(np.sum(errors / len(errors)))
        errors = errors / (self._unit or 1)

        clues = np.column_stack([matrix[rows], _as_clue(held_out[rows], matrix[rows], self._unit)])
        self._low, self._high = clues.min(axis=0), clues.max(axis=0)
        # Rows that err together are no more evidence than one of them.
        repeats = 1 if clusters is None else len(rows) / len(np.unique(np.asarray(clusters)[rows]))
        self._guide, spreads = _best_guide(clues, errors, repeats)
        self._scores = errors / spreads

    @property
    def highest_level(self) -> float:
        """The chance that a new error is no larger than the largest so far."""
        return len(self._scores) / (len(self._scores) + 1)

    def around(
        self, queries: ArrayLike, predictions: ArrayLike, level: float = 0.9
    ) -> tuple[Floats, Floats]:
        """(low, high) around the `predictions` that a model made for `queries`."""
        if not isinstance(level, Real) or not 0 < level < 1:
            raise InputError(f"level is {level!r}. Choose a share between 0 and 1, such as 0.9.")
        if level > self.highest_level:
            raise InputError(
                f"A level of {level:g} needs {math.ceil(level / (1 - level) - 1e-6):,} held-out "
                f"rows, but there are {len(self._scores):,}. "
                f"Choose a level up to {math.floor(1e4 * self.highest_level) / 1e4:g}, or add rows."
            )
        matrix = as_matrix(in_column_order(queries, self._columns), "queries")
        if matrix.shape[1] != self._n_columns:
            raise InputError(
                f"The queries have {matrix.shape[1]} columns. Give the {self._n_columns} of X."
            )
        centres = as_target(predictions, len(matrix))
        half_width = np.full(len(matrix), conformal_quantile(self._scores, level) * self._unit)
        if self._guide is not None:
            clues = np.clip(np.column_stack([matrix, centres]), self._low, self._high)
            half_width *= self._guide.spreads(clues)
        return centres - half_width, centres + half_width


def _as_clue(held_out: Floats, X: Floats, mean_error: float) -> Floats:
    """Held-out predictions, without the differences that give their own rows' errors away.

    Leaving a row out moves its prediction away from its target. That is all that varies among
    equal rows, or under a model that is nearly constant.
    """
    if np.sum(np.abs(held_out - np.median(held_out)) / len(X)) < mean_error / 10:
        return np.zeros(len(X))
    _, distinct_row, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(distinct_row, held_out / counts[distinct_row])[distinct_row])


def _spreads(local_errors: Floats) -> Floats:
    return POOLED + (1 - POOLED) * local_errors


def _best_guide(clues: Floats, errors: Floats, repeats: float) -> tuple[_Guide | None, Floats]:
    """The guide that best foretells an error, if any does, and each row's spread.

    The candidates are the prediction (the last clue), all the columns, and each column alone.
    They compete by leave-one-out Laplace likelihood, against one width for all rows.
    """
    n_rows, n_columns = len(clues), clues.shape[1] - 1
    best: tuple[_Guide | None, Floats] = None, np.ones(n_rows)
    least_loss = errors.sum() - EVIDENCE * repeats
    ks = NEIGHBOURS[(n_rows >= 2 * NEIGHBOURS) & (3 * repeats <= NEIGHBOURS)]
    if len(ks) == 0 or not errors.any():
        return best
    guides = [np.array([n_columns]), np.arange(n_columns)]
    if 1 < n_columns <= MOST_COLUMNS:
        guides += list(np.arange(n_columns)[:, None])
    for guide in guides:
        search = search_among(clues[:, guide], errors, column_scales(clues[:, guide]))
        spreads = _spreads(search.loo_means(np.arange(n_rows), ks, by_distance=False))
        losses = np.sum(np.log(spreads) + errors / spreads, axis=1)
        place = np.argmin(losses)
        if losses[place] < least_loss:
            least_loss = losses[place]
            best = _Guide(guide, search, ks[[place]]), spreads[place]
    return best
