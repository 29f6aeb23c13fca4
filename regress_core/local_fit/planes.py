"""Weighted least squares for a batch of neighbourhoods, safe where a neighbourhood is flat.

A row is [1, terms…, y], with the terms in training standard deviations. The slopes are
(C + ridge·I)⁻¹c, for the weighted covariances C of the terms and c of the terms with y, except
that an eigenvector of C whose variance is below `MIN_VARIANCE` gets no slope.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regress_core.checks import Floats

MIN_VARIANCE = 1e-6


class Planes(NamedTuple):
    """Each neighbourhood's plane, which passes through its weighted mean."""

    centres: Floats  # (batch, terms)
    levels: Floats  # (batch,)
    slopes: Floats  # (batch, terms)

    def at(self, terms: Floats) -> Floats:
        return self.levels + np.einsum("...p,...p->...", terms - self.centres, self.slopes)


def weighted_moments(rows: Floats, weights: Floats) -> Floats:
    """Σ w·row·rowᵀ, from rows (batch, rows, columns) and weights (batch, rows).

    Measure the rows from one that has much weight, so that centring cancels few digits.
    """
    return (rows * weights[..., None]).swapaxes(1, 2) @ rows


def centred(moments: Floats) -> tuple[Floats, Floats]:
    """The weighted means and covariances of [terms…, y]."""
    scaled = moments[:, 1:] / moments[:, :1, :1]
    means = scaled[:, :, 0]
    return means, scaled[:, :, 1:] - means[:, :, None] * means[:, None, :]


def planes_from_moments(
    moments: Floats, ridge: float, queries: Floats | float = 0.0
) -> tuple[Planes, NDArray[np.bool_]]:
    """The planes, and whether centring the moments left each about ten digits at its query."""
    means, covariances = centred(moments)
    largest = np.einsum("bpp->bp", moments)[:, 1:-1].max(axis=1, initial=0) / moments[:, 0, 0]
    spreads, targets = covariances[:, :-1, :-1], covariances[:, :-1, -1]
    slopes, accurate = solve(spreads, targets, ridge, 4e-6 * largest, queries - means[:, :-1])
    return Planes(means[:, :-1], means[:, -1], slopes), accurate


def planes_from_few_rows(rows: Floats, weights: Floats, ridge: float) -> Planes:
    """The same planes from AAᵀ, which has the eigenvalues of AᵀA and is smaller for few rows."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    means = np.einsum("bk,bkp->bp", shares, rows[..., 1:])
    spread = (rows[..., 1:] - means[:, None]) * np.sqrt(shares)[..., None]
    terms = spread[..., :-1]
    mix, _ = solve(terms @ terms.swapaxes(1, 2), spread[..., -1], ridge)
    return Planes(means[:, :-1], means[:, -1], np.einsum("bk,bkp->bp", mix, terms))


def solve(
    covariances: Floats,
    targets: Floats,
    ridge: float,
    doubtful: Floats | float = 0.0,
    offsets: Floats | float = 0.0,
) -> tuple[Floats, NDArray[np.bool_]]:
    """(C + ridge·I)⁻¹·target in the directions that vary, and whether it holds at `offsets`.

    The slope of a direction whose variance is below `doubtful` has lost digits. That matters only
    as far as the query lies along it: hardly at all, for the indicator of another category.
    """
    count, size = targets.shape
    solutions, sure = np.empty((count, size)), np.ones(count, dtype=bool)
    floors = np.broadcast_to(np.maximum(doubtful, MIN_VARIANCE), count)
    full = _eigenvalues_exceed(covariances, floors)
    shrunk = covariances[full] + ridge * np.eye(size)
    solutions[full] = np.linalg.solve(shrunk, targets[full, :, None])[..., 0]

    # From the upper triangle, LAPACK reduces the last terms first. Those are the squares, which
    # are the largest, and the small eigenvalues gain a digit.
    variances, directions = np.linalg.eigh(covariances[~full], "U")
    kept = variances >= MIN_VARIANCE
    along = np.einsum("bpk,bp->bk", directions, targets[~full])
    along *= kept / (np.maximum(variances, MIN_VARIANCE) + ridge)
    solutions[~full] = np.einsum("bpk,bk->bp", directions, along)
    steps = np.einsum("bpk,bp->bk", directions, np.broadcast_to(offsets, targets.shape)[~full])
    farthest = np.abs(steps).max(axis=1, where=variances < floors[~full, None], initial=0.01)
    floors = floors[~full] * np.minimum(farthest, 1)
    sure[~full] = ~(kept & (variances < floors[:, None])).any(axis=1)
    return solutions, sure


def _eigenvalues_exceed(matrices: Floats, floors: Floats) -> NDArray[np.bool_]:
    """Whether M − floor·I has a Cholesky factor. numpy's would raise for the whole batch."""
    factor = matrices.transpose(1, 2, 0).copy()  # the batch comes last, so that the loops are long
    positive = np.ones(len(matrices), dtype=bool)
    for j, row in enumerate(factor):
        row[j:] -= np.einsum("kib,kb->ib", factor[:j, j:], factor[:j, j])
        pivot = row[j] - floors
        positive &= pivot > 0
        if not positive.any():
            break
        row[j:] /= np.sqrt(np.where(positive, pivot, np.inf))
    return positive
