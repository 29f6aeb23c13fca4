"""Euclidean distance, and when two distances count as equal."""

import numpy as np

from regress_core.checks import LARGEST, Floats

ROUNDING = 4 * np.finfo(np.float64).eps
SMALLEST = np.finfo(np.float64).smallest_subnormal
OUTLIER_CAP = 2.0**16


def tolerance(extent: float, query_sizes: Floats, radii: Floats | float) -> Floats:
    """The rounding of the raw values: 4·eps·`extent`, where `extent` is the largest |x|.

    Rows with radius − tolerance < distance ≤ radius + tolerance are tied at the radius. The values
    being compared are at most |query| + radius. The extent is never taken as less than that, nor
    as vastly more, or one wild value would tie all the ordinary ones.
    """
    nearby = query_sizes + radii
    capped = np.minimum(nearby, extent / OUTLIER_CAP) * OUTLIER_CAP
    return ROUNDING * np.maximum(nearby, capped) + SMALLEST


class Metric:
    """Distances in units of `scales`, and how much of a distance may be rounding."""

    def __init__(self, X: Floats, scales: Floats) -> None:
        self.scales = scales
        self._is_scaled = bool((scales != 1).any())
        low, high = X.min(axis=0), X.max(axis=0)
        # A constant column adds the same to every distance, however large its value.
        self._varying = low < high
        self._extent = self.sizes(np.maximum(-low, high)[None]).item()

    def distances(self, points: Floats, queries: Floats) -> Floats:
        return self._lengths(points - queries)

    def sizes(self, queries: Floats) -> Floats:
        """(queries, 1)"""
        return self._lengths(queries * self._varying)[:, None]

    def tolerance(self, query_sizes: Floats, radii: Floats | float) -> Floats:
        return tolerance(self._extent, query_sizes, radii)

    def _lengths(self, vectors: Floats) -> Floats:
        """Scaled norms along the last axis; `vectors` is overwritten."""
        with np.errstate(over="ignore"):
            if self._is_scaled:
                vectors /= self.scales
            norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
            out_of_range = (norms < 1e-140) | (norms > 1e140)  # for their squares
            if out_of_range.any():
                careful = np.hypot.reduce(vectors[out_of_range], axis=-1, initial=0)
                norms[out_of_range] = np.minimum(careful, 100 * LARGEST)
        return norms
