"""A short ranking of very many points, for a few very large k.

Only the points around each k-th place need an exact distance. The points between two such bands
are taken all together or not at all, so one lump can stand for them: it has their count and their
total. For weights 1/d it lies at their harmonic mean distance h, with the total h · Σ y / d.
"""

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.neighbors.points import FRAME_EDGE, Points
from regress_core.neighbors.ranking import Ranking
from regress_core.neighbors.screen import rounding
from regress_core.neighbors.sorting import tag_with_positions


def lumps_pay(n_points: int, width: int, n_ks: int) -> bool:
    """Whether sorting every rough distance beats measuring `width` of them exactly."""
    return max(5000, 20 * n_ks) < n_points < 60 * width - 25_000


def lumped(points: Points, query: Floats, squares: Floats, ks: Rows, by_distance: bool) -> Ranking:
    """Rank the points for one query, (1, d), given their rough squared distances in the frame."""
    rough = squares.copy() if by_distance else squares
    bits, position_bits = tag_with_positions(rough)
    rough.sort()
    order = bits & position_bits
    totals = points.totals.take(order, mode="wrap")
    has_copies = len(points.of_row) > len(order)
    counts = points.counts.take(order, mode="wrap") if has_copies else points.counts
    places = np.searchsorted(np.cumsum(counts), ks) if has_copies else ks - 1

    low, high = _bands(points, query, rough[places], position_bits, by_distance)
    starts, stops = np.searchsorted(rough, low), np.searchsorted(rough, high, side="right")
    lumps = _cut(starts, stops, len(order))
    single = np.diff(lumps, append=len(order)) == 1

    lump_counts = np.add.reduceat(counts, lumps)
    if by_distance:
        inverse = np.maximum(squares.take(order, mode="wrap"), 1e-300)
        np.divide(1, np.sqrt(inverse, out=inverse), out=inverse)
        distances = lump_counts / np.add.reduceat(inverse * counts, lumps)
        # A single point keeps its own total, whatever its rough distance.
        inverse[lumps[single]] = distances[single] = 1
        lump_totals = distances * np.add.reduceat(inverse * totals, lumps)
    else:
        distances, lump_totals = np.sqrt(np.abs(rough[lumps])), np.add.reduceat(totals, lumps)

    distances *= points.unit
    distances[single] = points.metric.distances(points.X[order[lumps[single]]], query)
    ranked = np.argsort(distances)[None]
    return Ranking(
        np.where(single, order[lumps], -1)[ranked],
        distances[ranked],
        lump_counts[ranked],
        lump_totals[ranked],
        points.metric.sizes(query),
        points.metric,
    )


def _bands(
    points: Points, query: Floats, at_ks: Floats, position_bits: int, by_distance: bool
) -> tuple[Floats, Floats]:
    """The ranges of rough squares that must be measured: around 0, each k-th, and the clipped."""
    own_square, d = np.sum(points.framed(query) ** 2, axis=1), query.shape[1]
    centres = np.append(0, np.maximum(at_ks, 0))
    radii = np.sqrt(centres)
    ties = points.metric.tolerance(points.metric.sizes(query)[0], radii * points.unit)
    ties = np.minimum(ties / points.unit, FRAME_EDGE)
    errors = rounding(own_square, centres, d, np.float64) + centres * position_bits * 2.0**-51
    margins = 3 * errors + 4 * ties * (radii + ties)
    if by_distance:
        margins[0] += 1e10 * errors[0]  # beyond this, a rough weight is good to 1e-10
    clipped = (FRAME_EDGE / 10) ** 2 if own_square[0] < FRAME_EDGE else -np.inf
    low = np.append(centres - margins, clipped)
    low[0] = -np.inf
    return low, np.append(centres + margins, np.inf)


def _cut(starts: Rows, stops: Rows, size: int) -> Rows:
    """Where each lump begins, if every point from a start to its stop is a lump of its own."""
    begins = np.zeros(size + 1, bool)
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        begins[start : stop + 1] = True
    return np.flatnonzero(begins[:size])
