"""One sorted variable, and the stretch of it that matters to each fit."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel, inner_edge

# A Gaussian weight e²⁵⁰ times another already pins the fit to its point, to the last digit.
MAX_EXPONENT = 250.0


class PooledRows(NamedTuple):
    """The distinct values of x, in order. Each is a point, which stands for all its rows."""

    x: Floats
    masses: Floats  # (2, points): the number of rows at each, and their sum of y

    def in_rows(self, size: int, count: int) -> tuple[Floats, Floats]:
        """x as (count, size) and the masses as (2, count, size), filled up with empty points."""
        extra = size * count - len(self.x)
        x, masses = np.pad(self.x, (0, extra), "edge"), np.pad(self.masses, ((0, 0), (0, extra)))
        return x.reshape(count, size), masses.reshape(2, count, size)


@dataclass(frozen=True)
class Windows:
    """For each fit: the points `start:stop`, all within `reach` of the query."""

    queries: Floats
    bandwidths: Floats
    start: Rows
    stop: Rows
    reach: Floats
    origin: Floats  # a point near the query, from which the others are measured
    reference: Floats  # the point whose Gaussian weight is 1

    def __getitem__(self, which: Rows | slice) -> "Windows":
        return Windows(*(getattr(self, field.name)[which] for field in fields(self)))

    def weights(self, kernel: Kernel, offsets: Floats) -> Floats:
        """The weights of points at `offsets` (fits, points) from the origin."""
        query, bandwidths = (self.queries - self.origin)[:, None], self.bandwidths[:, None]
        if kernel.ends:
            distances = np.abs(offsets - query)
            return kernel.weight(distances / bandwidths) * (distances < self.reach[:, None])
        # d² − d₀² as a product, which keeps its digits however far away the query is.
        reference = (self.reference - self.origin)[:, None]
        exponents = reference - offsets
        exponents /= bandwidths
        other = offsets + (reference - 2 * query)
        other /= 2 * bandwidths
        exponents *= other
        exponents[np.isnan(exponents)] = 0  # a zero times an overflow
        return np.exp(np.clip(exponents, -600, MAX_EXPONENT, out=exponents), out=exponents)


def kernel_windows(x: Floats, queries: Floats, bandwidths: Floats) -> Windows:
    """The points that a kernel that ends holds."""
    reach = inner_edge(bandwidths, np.abs(queries))
    start = np.searchsorted(x, np.minimum(queries - reach, np.nextafter(queries, -np.inf)), "right")
    stop = np.searchsorted(x, np.maximum(queries + reach, np.nextafter(queries, np.inf)))
    origin = x.take(np.clip(np.searchsorted(x, queries), start, stop - 1), mode="clip")
    return Windows(queries, bandwidths, start, stop, reach, origin, origin)


def gaussian_windows(
    points: PooledRows, queries: Floats, bandwidths: Floats, needed: int, skip: Rows, rows: int
) -> Windows:
    """The `needed` nearest points, and all whose weight matters beside the last of those.

    `skip` is 1 where the point at the query has lost its only row.
    """
    x = points.x
    left = np.searchsorted(x, queries) - 1
    right = left + 1 + skip
    nearest: list[Floats] = []
    for _ in range(needed):
        below, above = x.take(left, mode="clip"), x.take(right, mode="clip")
        has_below, has_above = left >= 0, right < len(x)
        go_left = has_below & (~has_above | (queries - below <= above - queries))
        go_right = has_above & ~go_left
        nearest.append(np.where(go_left, below, above))
        if len(nearest) > 1:
            nearest[-1] = np.where(go_left | go_right, nearest[-1], nearest[-2])
        left, right = left - go_left, right + go_right

    distance = np.abs(nearest[-1] - queries)
    exponent = np.full(len(queries), 36 + np.log(rows))
    for later, point in enumerate(nearest):
        for earlier in nearest[:later]:
            # Points close together fix a slope weakly, so lighter ones farther off still count.
            leverage = (2 * distance + 10 * bandwidths) / np.abs(point - earlier)
            exponent += np.log(np.clip(leverage, 1, 1e18)) * 2
    rounding = 8 * np.finfo(float).eps * (distance + np.abs(queries))
    reach = np.hypot(distance, bandwidths * np.sqrt(2 * np.minimum(exponent, 220))) + rounding
    start = np.minimum(np.searchsorted(x, queries - reach), left + 1)
    stop = np.maximum(np.searchsorted(x, queries + reach, "right"), right)
    return Windows(queries, bandwidths, start, stop, reach, nearest[0], nearest[-1])
