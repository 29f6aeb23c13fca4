"""Two quick ways to shortlist each query's nearest rows: a matrix product, and a k-d tree.

Both take queries in the frame of `DistinctRows`. They return the `width` nearest rows, and a
distance in that frame that all the others are beyond.
"""

from math import isqrt

import numpy as np

from regress_core.batches import slices
from regress_core.checks import Floats, Rows
from regress_core.neighbors.distinct_rows import DistinctRows

QUERY_BLOCK = 128
LARGEST_GROUP = 256
TILE_CELLS = 2**18


class ByProduct:
    """|p − q|² = [p, |p|²] · [−2q, 1] + |q|², to the rounding of |p|² + |q|².

    Ranking every distance would cost far more than this product. Instead the points are put in
    small groups and only each group's minimum is kept, while its tile of the product is still in
    the cache. The w nearest points must lie in the w groups with the smallest minima, so just
    those groups are measured again and ranked.
    """

    def __init__(self, points: DistinctRows, dtype: type[np.floating]) -> None:
        self._n_points, d = points.X.shape
        self._dtype = dtype
        self._rows = np.zeros((self._n_points + -self._n_points % LARGEST_GROUP, d + 1), dtype)
        self._rows[self._n_points :, d] = 1e38  # padding, never among the nearest
        for tile in slices(self._n_points, TILE_CELLS // (4 * d)):
            block, rows = points.framed(points.X[tile]).astype(dtype), self._rows[tile]
            rows[:, :d], rows[:, d] = block, np.einsum("ij,ij->i", block, block)

    def shortlist(self, queries: Floats, width: int) -> tuple[Rows, Floats]:
        """`width` is less than half the number of points."""
        factors = np.column_stack([-2 * queries, np.ones(len(queries))]).astype(self._dtype)
        own_squares = np.einsum("ij,ij->i", queries, queries).astype(self._dtype)
        found = [
            self._nearest(factors[block], own_squares[block, None], width)
            for block in slices(len(queries), QUERY_BLOCK)
        ]
        points, limits = (np.concatenate(parts) for parts in zip(*found, strict=True))
        # A bound on the rounding of a squared distance, from |p| ≤ |q| + distance.
        d, precision = queries.shape[1], np.finfo(self._dtype)
        error = (d + 4) * precision.eps * (8 * own_squares + 2 * np.abs(limits))
        return points, np.sqrt(np.maximum(limits - error - d * precision.tiny, 0))

    def _nearest(
        self, factors: np.ndarray, own_squares: np.ndarray, width: int
    ) -> tuple[Rows, Floats]:
        n_queries, depth = factors.shape
        # Ranking n / size minima and measuring width · size points should cost about the same.
        balanced = isqrt(2 * len(self._rows) // (width * (depth + 8)))
        size = min(2 ** max(balanced.bit_length(), 1), LARGEST_GROUP)
        members = self._rows.reshape(-1, size, depth)
        groups, group_limits = _smallest(_group_minima(members, factors), own_squares, width)
        products = np.empty((n_queries, width * size), self._dtype)
        for some in slices(n_queries, TILE_CELLS // (2 * width * size * depth)):
            chosen = members.take(groups[some], axis=0).reshape(-1, width * size, depth)
            np.matmul(chosen, factors[some, :, None], out=products[some, :, None])
        places, limits = _smallest(products, own_squares, width)
        group = groups.take(places // size + width * np.arange(n_queries)[:, None])
        return group * size + (places & (size - 1)), np.minimum(limits, group_limits)


def _group_minima(members: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """(queries, groups)"""
    (n_groups, size, depth), n_queries = members.shape, len(factors)
    minima = np.empty((n_queries, n_groups), factors.dtype)
    step = max(TILE_CELLS // max(size, depth) // n_queries, 1)
    tile = np.empty((size, n_queries, min(step, n_groups)), factors.dtype)
    for some in slices(n_groups, step):
        block = members[some].transpose(1, 2, 0)
        products = np.matmul(factors, block, out=tile[..., : block.shape[2]])
        minima[:, some] = np.minimum.reduce(products)
    return minima


def _smallest(products: np.ndarray, own_squares: np.ndarray, count: int) -> tuple[Rows, Floats]:
    """The positions of each row's `count` smallest products, and a floor under the rest."""
    places = np.argpartition(products, count)
    floors = np.take_along_axis(products, places[:, [count]], axis=1) + own_squares
    return places[:, :count], floors[:, 0].astype(np.float64)


def tree_pays(n_points: int, d: int, width: int, n_queries: int) -> bool:
    """Whether a tree beats the matrix product; the constants are timings on Gaussian data.

    In units of the product's cost for one query and one point, a search costs about
    400 · 2ᵈ · √width, and building the tree 700 a point.
    """
    return d < 20 and n_queries * (n_points - 400 * 2**d * width**0.5) > 700 * n_points


class ByTree:
    """SciPy's k-d tree, which wins for many rows in few variables."""

    def __init__(self, points: DistinctRows) -> None:
        """Raises ImportError without SciPy."""
        from scipy.spatial import cKDTree

        framed = points.framed(points.X)
        self._tree = cKDTree(framed, leafsize=32, balanced_tree=False, compact_nodes=False)

    def shortlist(self, queries: Floats, width: int) -> tuple[Rows, Floats]:
        distances, points = self._tree.query(queries, width)
        # Centring and scaling rounded the coordinates, and tiny squares underflow.
        sizes = np.linalg.norm(queries, axis=1) + distances[:, -1]
        rounding = (queries.shape[1] + 8) * np.finfo(np.float64).eps * sizes + 1e-150
        return points, distances[:, -1] - rounding
