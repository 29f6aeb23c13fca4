"""Rows merged into a few hundred means, and the weights that turn those into local fits.

A smooth therefore costs the same for any number of rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regress_core.batches import run_starts
from regress_core.checks import Floats, Rows
from regress_core.local_fit import polynomial

MOST_BINS = 500
DENSITY_SPAN = 0.1  # of the distinct values, over which their spacing is averaged
FEWEST_VALUES, FEWEST_BINS = 4, 10  # that a window always reaches


@dataclass(frozen=True, eq=False)
class Bins:
    """Runs of consecutive rows. Up to `MOST_BINS` rows, each is its own bin."""

    starts: Rows
    counts: Floats
    x: Floats
    y: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats) -> Self:
        """`x` rises from 0 to 1. No bin is wide, and none holds a large share of the rows."""
        starts = np.arange(len(x))
        if len(x) > MOST_BINS:
            starts = run_starts(np.floor((x + starts / len(x)) * (MOST_BINS / 2)))
            if len(values := run_starts(x)) < MOST_BINS // 2:  # then no bin need mix two values
                starts = np.union1d(starts, values)
        counts = np.diff(starts, append=len(x))
        # Measured from its first row, the mean of tied rows is exactly their value.
        centres = x[starts] + np.add.reduceat(x - x[starts].repeat(counts), starts) / counts
        return cls(starts, counts.astype(float), centres, np.add.reduceat(y, starts) / counts)

    def means(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts) / self.counts


class BinWeights:
    """Gaussian windows around the queries: τ wide as a rule, and wider where x is sparse."""

    def __init__(self, bins: Bins, queries: Floats) -> None:
        self.counts, self.offsets = bins.counts, bins.x - queries[:, None]
        self.squares = self.offsets**2
        values = np.unique(bins.x)
        spacing, usual = _spacing(values, queries)
        self.stretch = np.sqrt(spacing / usual)  # Abramson's rule
        # A parabola through a few close values would spike, so a window always reaches beyond them.
        to_values = _reach((values - queries[:, None]) ** 2, FEWEST_VALUES)
        self.least = np.max([spacing, to_values, _reach(self.squares, FEWEST_BINS)], axis=0) / 2

    def bandwidths(self, tau: float) -> Floats:
        return np.sqrt(np.hypot((tau * self.stretch) ** 2, self.least**2))

    def influence(self, tau: float, degree: int) -> tuple[Floats, Floats]:
        """Each bin's weight in the level and in the slope at each query: (queries, bins)."""
        bandwidths = self.bandwidths(tau)[:, None]
        exponents = self.squares * (-0.5 / bandwidths**2)
        weights = np.exp(np.maximum(exponents, -100, out=exponents), out=exponents)
        weights *= self.counts
        t = self.offsets / bandwidths
        weighted, roots = polynomial.newton_basis(t, weights, degree)
        gram = polynomial.gram_of_newton(t, weighted, roots)
        fit = polynomial.solve(gram, [each.T for each in weighted], [-root for root in roots])
        return fit.value.T, fit.slope.T / bandwidths


def _spacing(values: Floats, queries: Floats) -> tuple[Floats, float]:
    """The usual step between values of x around each query, and its median."""
    places = np.linspace(0, 1, len(values) - 1)
    weights = np.exp(-0.5 * ((places - places[:, None]) / DENSITY_SPAN) ** 2)
    steps = np.diff(values)
    steps = np.minimum(steps, 3 * np.quantile(steps, 0.9))  # a hole says nothing of its sides
    spacing = weights @ steps / weights.sum(axis=1)
    middles = (values[1:] + values[:-1]) / 2
    return np.interp(queries, middles, spacing), float(np.median(spacing))


def _reach(squares: Floats, count: int) -> Floats:
    """The root mean square of the nearest distances, which has no corners to put in the curve."""
    count = min(count, squares.shape[1])
    return np.sqrt(np.partition(squares, count - 1)[:, :count].mean(axis=1))
