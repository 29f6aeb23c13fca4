"""Whether noise carries over from each bin to the next, as it does in most series.

Validation takes such noise for signal, and chooses a scribble. To tell the two apart, curves of
more and more cosines are fitted under each correlation, and their likelihoods are compared.
"""

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.smoothing.bins import Bins

CORRELATIONS = 1 - np.geomspace(1, 0.01, 45)
MOST_TERMS = 80
# In twice the log-likelihood. Terms are dear while deciding whether there is a correlation, so that
# they cannot mimic one, and cheap while measuring it, so that it cannot swallow a peak.
DEAR, CHEAP, EVIDENCE = 4.5, 3.7, 8.0


def runs_in_streaks(scores: Floats, leftover: Floats) -> bool:
    """Whether residuals of size 1 follow each other more than those of independent noise would.

    `leftover` makes residuals from noise. They are clipped, so that one sharp peak is no streak.
    """
    scores = np.clip(scores, -2, 2)
    expected = np.vdot(leftover[1:], leftover[:-1]) / np.vdot(leftover, leftover)
    return bool(
        scores[1:] @ scores[:-1] > (expected + 1.5 / len(scores) ** 0.5) * (scores @ scores)
    )


def serial_correlation(bins: Bins, deviations: Floats) -> float:
    """ρ of a first-order autoregression, or 0. `deviations` are those of the bins' means."""
    count = len(bins.y)
    terms = min(count // 3, MOST_TERMS, len(np.unique(bins.x)))
    if terms < 4:
        return 0.0
    # Half of this axis is rank, so that the cosines are told apart however skewed x is.
    axis = (bins.x + np.searchsorted(bins.x, bins.x) / count) / 2
    cosines = np.cos(np.pi * np.outer(axis, np.arange(1, terms - 1)))
    columns = np.c_[np.ones(count), bins.x, cosines, bins.y] / deviations[:, None]
    columns /= np.linalg.norm(columns, axis=0) + 1e-300
    whole, inner = columns.T @ columns, columns[1:-1].T @ columns[1:-1]
    lagged = columns[1:].T @ columns[:-1]
    rho = CORRELATIONS[:, None, None]
    grams = whole - rho * (lagged + lagged.T) + rho**2 * inner + 1e-12 * np.eye(terms + 1)
    factors = np.linalg.cholesky(grams)
    # (correlations, curves): what is left of y after the first 1, 2, … terms.
    left = np.cumsum(factors[:, -1, :0:-1] ** 2, axis=1)[:, ::-1]
    sizes, first_row = np.arange(1, terms + 1), -np.log(1 - CORRELATIONS**2)
    misfit, freedom = count * np.log(left) + first_row[:, None], sizes * count / (count - sizes - 2)
    costs = misfit + DEAR * freedom
    if costs[0].min() < costs.min() + EVIDENCE:
        return 0.0
    # Residuals understate ρ; the restricted likelihood allows for that.
    size = int((misfit + CHEAP * freedom).min(axis=0).argmin()) + 1
    volumes = 2 * np.log(np.diagonal(factors, axis1=1, axis2=2)[:, :size]).sum(axis=1)
    restricted = (count - size) * np.log(left[:, size - 1]) + first_row + volumes
    return float(CORRELATIONS[restricted.argmin()])


def correlation_matrix(rho: float, count: int) -> Floats:
    by_lag = np.full(count, rho) ** np.arange(count)
    by_lag[by_lag < 1e-12] = 0  # subnormal numbers are slow
    return by_lag[lags(count)]


def lags(count: int) -> Rows:
    places = np.arange(count)
    return np.abs(places - places[:, None])
