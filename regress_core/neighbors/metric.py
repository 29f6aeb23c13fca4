"""Euclidean distance, computed so that rounding breaks no tie."""

import numpy as np

from regress_core.checks import LARGEST, Floats
from regress_core.neighbors import ties


def _by_column(extreme: np.ufunc, X: Floats) -> Floats:
    """`extreme.reduce(X)`, which on narrow rows is 20 times as slow as on 64 rows side by side."""
    whole, d = len(X) // 64 * 64, X.shape[1]
    folded = extreme.reduce(X[:whole].reshape(-1, 64 * d)).reshape(64, d) if whole else X
    return extreme.reduce(np.vstack([folded, X[whole:]]))


class Metric:
    """Distances in units of `scales`, and how much of a distance may be rounding."""

    def __init__(self, X: Floats, scales: Floats) -> None:
        self.scales = scales
        self._is_scaled = bool((scales != 1).any())
        low, high = _by_column(np.minimum, X), _by_column(np.maximum, X)
        # A constant column adds the same to every distance, however large its value.
        self._varying = low < high
        self._extent = self.sizes(np.maximum(-low, high)[None]).item()

    def distances(self, points: Floats, queries: Floats) -> Floats:
        return self._lengths(points - queries)

    def sizes(self, queries: Floats) -> Floats:
        """(queries, 1)"""
        return self._lengths(queries * self._varying)[:, None]

    def tolerance(self, query_sizes: Floats, radii: Floats | float) -> Floats:
        return ties.tolerance(self._extent, query_sizes, radii)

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
