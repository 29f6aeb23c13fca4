"""Which rows a robust fit discounts: Cleveland's weights, and a rule that keeps the mean.

LOWESS discounts every large residual, so it also cuts off the long side of skewed noise, and all
of a noisy stretch. `outlying` picks only rows that the noise around them cannot explain.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from regress_core.batches import CACHE, in_threads, slices, starts_of_runs
from regress_core.checks import Floats, Rows

LOWESS_ROUNDS = 3
COMPANY = 10  # the rows on which a row's expected value rests
SPREAD_ROWS = 41  # the rows on which the size of its noise rests
SKEW_ROWS = 100  # in fewer, a bend in the trend or mere chance can look like skew
FENCE = 6.5  # in typical residuals of its side; about 5.5 standard deviations of normal noise


def lowess_weights(residuals: Callable[[Floats | None], Floats]) -> Floats | None:
    """Bisquare weights, after three rounds. `residuals` refits with the given weights."""
    weights = None
    for _ in range(LOWESS_ROUNDS):
        sizes = np.nan_to_num(np.abs(residuals(weights)))
        limit = 6 * np.median(sizes)
        if limit <= 1e-7 * sizes.mean():  # most rows are fitted exactly; R stops here too
            break
        weights = (1 - np.minimum(sizes / limit, 1) ** 2) ** 2
    return weights


def outlying(x: Floats, y: Floats) -> NDArray[np.bool_]:
    """True for each row that lies far from a resistant line through its neighbours in x.

    >>> x = np.arange(30.0)
    >>> np.flatnonzero(outlying(x, np.where(x == 7, 70, x + np.sin(x * x)))).tolist()
    [7]
    """
    order, found = in_order(x, y), np.empty(len(y), dtype=bool)
    found[order] = outlying_in_order(x[order], y[order])
    return found


@np.errstate(all="ignore")
def outlying_in_order(x: Floats, y: Floats) -> NDArray[np.bool_]:
    found = np.zeros(len(y), dtype=bool)
    if len(y) <= COMPANY:
        return found
    residuals, scatter = _against_neighbours(x, y)
    # Exact hits say nothing of the noise. In counts or in yes and no, they can be most rows.
    (missed,) = np.nonzero(np.abs(residuals) > 1e-12 * np.abs(y))
    if len(missed):
        residuals = residuals[missed]
        scores = residuals / _running_median(np.abs(residuals))
        low, high = _fences(scores)
        # Beside a jump or a sharp peak, the neighbours miss their own line too.
        alone = np.abs(residuals) > 3.5 * scatter[missed]
        found[missed] = alone & ((scores < -low) | (scores > high))
    return found


def in_order(x: Floats, y: Floats) -> Rows:
    """By x. Tied rows are shuffled, in a way that does not depend on their order in the table."""
    order = np.argsort(x)
    ordered = x[order]
    if (ordered[1:] > ordered[:-1]).all():
        return order
    # Whole-number keys keep each sort as fast as a plain one.
    places = np.empty(len(x), dtype=np.int64)
    places[order] = (np.cumsum(starts_of_runs(ordered)) - 1) * len(x)
    by_y = np.argsort(y)
    by_both = by_y[np.sort(places[by_y] + np.arange(len(x))) % len(x)]
    shuffled = by_both[np.random.default_rng(0).permutation(len(x))]
    return shuffled[np.sort(places[shuffled] + np.arange(len(x))) % len(x)]


def _against_neighbours(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each row's distance from its neighbours' line, and the third largest of their own."""
    residuals, scatter = np.empty((2, len(y)))
    half, steps = COMPANY // 2, np.arange(COMPANY)

    @np.errstate(all="ignore")
    def measure(part: slice) -> None:
        own = np.arange(part.start, part.stop)[:, None]
        others = np.clip(own - half, 0, len(y) - COMPANY - 1) + steps
        others += others >= own
        dx, dy = x[others] - x[own], y[others] - y[own]
        run = dx[:, half:] - dx[:, :half]
        slopes = (dy[:, half:] - dy[:, :half]) / np.where(run > 0, run, np.inf)
        slopes.sort()
        levels = dy - slopes[:, half // 2, None] * dx
        levels.sort()
        level = (levels[:, half - 1] + levels[:, half]) / 2
        misses = np.abs(levels - level[:, None])
        misses.sort()
        # The line says less about a row that lies far to one side of its neighbours.
        aside = np.nan_to_num((dx[:, half - 1] + dx[:, half]) / 2 / (dx[:, -1] - dx[:, 0]))
        residuals[part], scatter[part] = -level / (1 + aside**2), misses[:, -3]

    in_threads(measure, list(slices(len(y), 2 * CACHE // COMPANY)))
    return residuals, scatter


def _running_median(sizes: Floats) -> Floats:
    width = min(SPREAD_ROWS, len(sizes))
    step = width // 4 + 1
    medians = np.sort(sliding_window_view(sizes, width)[::step])[:, width // 2]
    return np.interp(np.arange(len(sizes)), np.arange(len(medians)) * step + width // 2, medians)


def _fences(scores: Floats) -> tuple[float, float]:
    """How far below and above a row may lie. The longer side of skewed noise gets more room."""
    below, above = (
        float(np.quantile(side, 0.6)) if len(side) else 1.0
        for side in (-scores[scores < 0], scores[scores > 0])
    )
    skew = (above / below) ** min(len(scores) / SKEW_ROWS, 1)
    return FENCE * below * max(1 / skew, 1), FENCE * above * max(skew, 1)
