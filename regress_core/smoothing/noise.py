"""How large the noise is along x, and how well that is known."""

from statistics import NormalDist

import numpy as np

from regress_core.checks import Floats
from regress_core.smoothing.bins import Bins
from regress_core.smoothing.serial import correlation_matrix, lags, runs_in_streaks

SPANS = (0.03, 0.05, 0.08, 0.13, 0.2, 0.35, 10)  # of the bins; the last is an even noise
FEWEST_BINS = 4  # in the narrowest span
ROWS_FOR_TAILS = 80  # fewer do not show where 2.5% of them end
TINY = 1e-24  # a variance, for y within ±1, that is only rounding


class Noise:
    """What a fit leaves over. `influence` is (bins, bins), and `rho` the bins' correlation."""

    def __init__(self, bins: Bins, influence: Floats, rho: float = 0.0) -> None:
        self.bins, self.rho, self.fits = bins, rho, influence @ bins.y
        self.correlations = correlation_matrix(rho, len(bins.y))
        roots, self._residuals = np.sqrt(bins.counts), bins.y - self.fits
        self._leftover = (np.eye(len(roots)) - influence) * roots[:, None] / roots
        # A fit follows some of the noise, so a residual keeps only a share of its variance.
        self._shares = np.maximum(self._variances(self._leftover), 1e-9)
        squares = bins.counts * self._residuals**2
        self._weights = _variance_weights(squares, self._shares, rho)
        self.deviations = np.sqrt(self._weights @ squares + TINY) / roots  # of the bins' means
        self.freedom = (1 - rho**2) / (1 + rho**2) / (self._weights**2 @ self._shares)

    @property
    def has_streaks(self) -> bool:
        return runs_in_streaks(self._residuals / self.deviations, self._leftover)

    def standard_errors(self, influence: Floats) -> Floats:
        return np.sqrt(self._variances(influence * self.deviations))

    def of_rows(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """A single row's deviation in each bin, and how many of those hold the middle 95%."""
        bins = self.bins
        residuals = y - np.interp(x, bins.x, self.fits)
        shares = 1 - (1 - self._shares) / bins.counts
        variances = self._weights @ bins.means(residuals**2) / (self._weights @ shares) + TINY
        scores = residuals / np.sqrt(variances * shares).repeat(bins.counts.astype(int))
        tails = np.quantile(scores, [0.025, 0.975], method="weibull")
        if len(y) < ROWS_FOR_TAILS:
            tails = student(self.freedom.mean()) * np.array([-1, 1])
        return np.sqrt(variances), tails

    def _variances(self, weights: Floats) -> Floats:
        """Of each row of `weights` times a noise of size 1."""
        return np.vecdot(weights @ self.correlations if self.rho else weights, weights)


def _variance_weights(squares: Floats, shares: Floats, rho: float) -> Floats:
    """(bins, bins) weights, whose product with the squared residuals is the local variance.

    Their span is the one that best predicts each square from those that it is not correlated with.
    """
    places, apart = np.arange(len(squares)), lags(len(squares))
    spans = [max(span * len(places), FEWEST_BINS) for span in SPANS]
    kernels = [np.exp(-0.5 * np.minimum(places / span, 12) ** 2) for span in spans]
    is_free = (rho ** (2 * places) < 0.1) | (places > len(places) // 4)

    def deviance(kernel: Floats) -> float:
        others = (kernel * is_free)[apart]
        variances = others @ squares / (others @ shares) + TINY
        return float(np.sum(squares / variances + shares * np.log(variances)))

    weights = min(kernels, key=deviance)[apart]
    return weights / (weights @ shares)[:, None]


def student(freedom: Floats) -> Floats:
    """The 97.5th percentile of Student's t, by Fisher's expansion; within 1% from 2 degrees up.

    >>> student(np.array([3, 10, 1e9])).round(2).tolist()
    [3.18, 2.23, 1.96]
    """
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (z**3 + z) / 4,
        z,
    )
    return np.asarray(np.polyval(terms, 1 / np.maximum(freedom, 2)), float)
