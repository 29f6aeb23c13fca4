"""A smooth that chooses its own bandwidth, resists outliers and knows its uncertainty.

The curve is a local parabola at the bandwidth that validation picks for a local line. That is
narrower than a parabola needs, so its bias is small beside its noise, and the band holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import Floats, InputError, as_examples, as_numbers
from regress_core.local_fit.outliers import in_order, outlying_in_order
from regress_core.smoothing.bins import MOST_BINS, Bins, BinWeights
from regress_core.smoothing.noise import Noise, student
from regress_core.smoothing.serial import serial_correlation

FEWEST_ROWS = 5
TRIED = 28  # bandwidths, from the whole range of x down to half a step between bins
CAUTION = 0.8  # makes a degree of freedom 1.4 times as dear, since plain validation overfits
FEW_VALUES = 12  # of x; so few are levels, which need not predict each other
HOLE_STEPS = 8  # a stretch with no rows gets no curve only if it is this many mean steps long


@dataclass(frozen=True, eq=False)
class Bands:
    """A smooth at the points `x`, with pointwise 95% bands. All are NaN where no row is near."""

    x: Floats
    fit: Floats
    low: Floats
    high: Floats
    prediction_low: Floats
    prediction_high: Floats
    slope: Floats
    slope_low: Floats
    slope_high: Floats


class Smoother:
    """The smooth of `y` against `x`. A `smoothness` multiplies the validated bandwidth, `tau`.

    `discounted` marks the rows that a `robust` smooth leaves out, and `correlation` is that of
    neighbouring rows' noise (of neighbouring bins', beyond 500 rows), or 0 if none shows.

    >>> x = np.arange(50.0)
    >>> smoother = Smoother(x, np.where(x == 20, 400, 2 * x + np.sin(x * x)))
    >>> np.flatnonzero(smoother.discounted).tolist(), smoother.bands([20]).fit.round().tolist()
    ([20], [40.0])
    """

    def __init__(self, x: ArrayLike, y: ArrayLike, *, robust: bool = True) -> None:
        matrix, self.y = as_examples(x, y)
        self.x = matrix[:, 0]
        if matrix.shape[1] > 1:
            raise InputError(f"A smooth has one variable, but x has {matrix.shape[1]}. Give one.")
        if not can_smooth(self.x):
            raise InputError(
                f"A smooth needs {FEWEST_ROWS} rows or more, and at least 2 values of x. Add rows."
            )
        order = in_order(self.x, self.y)
        ordered, y = self.x[order], self.y[order]
        self.discounted = np.zeros(len(y), dtype=bool)
        if robust and can_smooth(ordered[kept := ~outlying_in_order(ordered, y)]):
            self.discounted[order] = ~kept
            ordered, y = ordered[kept], y[kept]
        # From here on, x runs from 0 to 1 and y lies within ±1.
        self._start, self._range = ordered[0], ordered[-1] - ordered[0]
        self._centre, self._unit = y.max() / 2 + y.min() / 2, np.ptp(y) / 2
        x, y = self._placed(ordered), (y - self._centre) / (self._unit or 1)
        self._bins = Bins.of(x, y)
        self._tau, self._noise = _validated(self._bins)
        self._scatter, self._tails = self._noise.of_rows(x, y)
        self.tau, self.correlation = float(self._tau * self._range), self._noise.rho
        steps = np.diff(x)
        longest = max(HOLE_STEPS / np.count_nonzero(steps), min(0.1, 4 * self._tau))
        (holes,) = np.nonzero(steps > longest)
        self._stretches = ordered[np.r_[0, holes + 1]], ordered[np.r_[holes, -1]]

    def bands(self, queries: ArrayLike, smoothness: float = 1.0) -> Bands:
        return self.bands_path(queries, [smoothness])[0]

    def bands_path(self, queries: ArrayLike, smoothnesses: Sequence[float]) -> list[Bands]:
        """The bands at each smoothness. The noise stays as the validated curve measured it."""
        points = as_numbers(queries, "queries").ravel()
        (starts, ends), bins, noise = self._stretches, self._bins, self._noise
        is_covered = np.searchsorted(starts, points, "right") > np.searchsorted(ends, points)
        unit = np.where(is_covered, self._unit, np.nan)
        at = self._placed(np.clip(points, starts[0], ends[-1]))
        windows = BinWeights(bins, at)
        t = student(np.interp(at, bins.x, noise.freedom))
        scatter = np.interp(at, bins.x, self._scatter)
        path = []
        for smoothness in smoothnesses:
            both = windows.influence(self._tau * checked_smoothness(smoothness), 2)
            fit, slope = (each @ bins.y for each in both)
            error, slope_error = map(noise.standard_errors, both)
            below, above = self._tails[:, None] * np.hypot(scatter, error)
            offsets = np.array([0 * fit, -t * error, t * error, below, above])
            slopes = slope + t * slope_error * np.array([[0], [-1], [1]])
            levels = self._centre + (fit + offsets) * unit
            path.append(Bands(points, *levels, *(slopes * unit / self._range)))
        return path

    def fitted(self, smoothness: float = 1.0) -> Floats:
        """The curve at each row. Beyond 1,000 values of x, it is interpolated between the bins."""
        at = self._placed(self.x)
        knots = np.unique(at)
        if len(knots) > 2 * MOST_BINS:
            knots = np.unique(np.r_[knots[0], self._bins.x, knots[-1]])
        influence = BinWeights(self._bins, knots).influence(
            self._tau * checked_smoothness(smoothness), 2
        )[0]
        return self._centre + np.interp(at, knots, influence @ self._bins.y) * self._unit

    def grid(self, count: int) -> Floats:
        """About `count` even steps over the stretches that hold rows, and one in each hole."""
        starts, ends = self._stretches
        steps = np.ceil((count - 1) * ((ends - starts) / (ends - starts).sum())).astype(int)
        along = map(np.linspace, starts, ends, steps + 1)
        return np.unique(np.concatenate([*along, ends[:-1] / 2 + starts[1:] / 2]))

    def _placed(self, x: Floats) -> Floats:
        return (x - self._start) / self._range


def can_smooth(x: Floats) -> bool:
    return len(x) >= FEWEST_ROWS and bool(x.max() > x.min())


def _validated(bins: Bins) -> tuple[float, Noise]:
    """The bandwidth at which a local line best predicts each bin from the others, and the noise."""
    windows = BinWeights(bins, bins.x)
    low, high = np.quantile(np.unique(bins.x), [0.25, 0.75])
    step = 2 * (high - low) / len(bins.x)
    rough = windows.influence(3 * step, 2)[0]  # it follows nearly any curve
    noise = Noise(bins, rough)
    if noise.has_streaks and (rho := serial_correlation(bins, noise.deviations)):
        noise = Noise(bins, rough, rho)
    covariances = noise.correlations * np.outer(noise.deviations, noise.deviations)
    # Rows with the same x often share more, as cars share an engine, so they leave together.
    labels = bins.x if len(np.unique(bins.x)) > FEW_VALUES else bins.starts
    apart = (labels != labels[:, None]).astype(float)
    # A row far from all others cannot be predicted, and its miss would drown the rest.
    worth = bins.counts * (np.vecdot(windows.influence(1, 1)[0], apart) > 0.1)

    def error(tau: float) -> float:
        influence = windows.influence(tau, 1)[0]
        others = influence * apart
        total = np.maximum(others.sum(axis=1), 1e-9)
        misses = others @ bins.y / total - bins.y
        # Neighbours that share a bin's noise give it away, which makes its miss too small.
        leaked = np.vecdot(others, covariances) / total
        return float(worth @ (misses**2 + 2 * leaked + CAUTION * np.vecdot(influence, covariances)))

    tau = min(np.geomspace(1, step / 2, TRIED), key=error)
    return tau, Noise(bins, windows.influence(tau, 2)[0], noise.rho)


def checked_smoothness(smoothness: float) -> float:
    if not isinstance(smoothness, Real) or not 0.001 <= smoothness <= 1000:
        raise InputError(
            f"The smoothness is {smoothness!r}. Choose a number from 0.001 to 1000; "
            "1 is the validated best."
        )
    return float(smoothness)
