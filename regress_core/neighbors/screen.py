"""Shortlist each query's nearest points with a matrix product.

|p − q|² = [p, |p|², 1] · [−2q, 1, |q|²], so one product gives every squared distance, though only
to the rounding of |p|² + |q|². Ranking them all would cost far more than the product. Instead the
points are put in small groups and only each group's minimum is kept, while its tile of the product
is still in the cache. The w nearest points must lie in the w groups with the smallest minima, so
just those groups are measured again and ranked.
"""

from math import isqrt

import numpy as np
from numpy.typing import DTypeLike

from regress_core.checks import Floats, Rows

QUERY_BLOCK = 128
LARGEST_GROUP = 256
SERIAL_PRODUCT = 2**18  # BLAS keeps a product this small on one thread; ours do the sharing
TILE_CELLS = 2**17


class Screen:
    def __init__(self, points: Floats, dtype: DTypeLike) -> None:
        n_points, d = points.shape
        self.rows = np.zeros((n_points + -n_points % LARGEST_GROUP, d + 2), dtype)
        body = self.rows[:n_points, :d]
        body[:] = points
        self.rows[:n_points, d] = np.einsum("ij,ij->i", body, body)
        self.rows[:n_points, d + 1] = 1
        self.rows[n_points:, d] = 1e38  # padding, never among the nearest

    def shortlist(self, queries: Floats, width: int) -> tuple[Rows, Floats]:
        """The `width` nearest points, and a distance that all the others are beyond."""
        d = queries.shape[1]
        squares = np.einsum("ij,ij->i", queries, queries)
        factors = np.column_stack([-2 * queries, np.ones(len(queries)), squares])
        found = [
            self._nearest(block.astype(self.rows.dtype), width)
            for block in np.split(factors, range(QUERY_BLOCK, len(queries), QUERY_BLOCK))
        ]
        points, limits = (np.concatenate(parts) for parts in zip(*found, strict=True))
        # A point within the limit has |p| ≤ |q| + √limit, which bounds the product's rounding.
        precision = np.finfo(self.rows.dtype)
        error = (d + 4) * precision.eps * (8 * squares + 2 * np.abs(limits)) + d * precision.tiny
        return points, np.sqrt(np.maximum(limits - error, 0))

    def _nearest(self, factors: np.ndarray, width: int) -> tuple[Rows, Floats]:
        n_queries, depth = factors.shape
        # Ranking n / size minima and measuring width · size points should cost about the same.
        balanced = isqrt(4 * len(self.rows) // (width * (depth + 8)))
        size = min(2 ** max(balanced.bit_length(), 1), LARGEST_GROUP)
        members = self.rows.reshape(-1, size, depth)
        if width >= len(members):
            return _smallest(factors @ self.rows.T, width)
        groups, group_limits = _smallest(_group_minima(members, factors), width)
        squares = np.empty((n_queries, width * size), factors.dtype)
        step = max(TILE_CELLS // (width * size * depth), 1)
        for start in range(0, n_queries, step):
            block = slice(start, start + step)
            chosen = members.take(groups[block], axis=0).reshape(-1, width * size, depth)
            np.matmul(chosen, factors[block, :, None], out=squares[block, :, None])
        places, limits = _smallest(squares, width)
        group, member = np.divmod(places, size)
        points = np.take_along_axis(groups, group, axis=1) * size + member
        return points, np.minimum(limits, group_limits)


def _group_minima(members: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """(queries, groups)"""
    (n_groups, size, depth), n_queries = members.shape, len(factors)
    columns = np.ascontiguousarray(factors.T)
    minima = np.empty((n_groups, n_queries), factors.dtype)
    step = max(min(TILE_CELLS // size, SERIAL_PRODUCT // depth) // n_queries, 1)
    tile = np.empty((size, step, n_queries), factors.dtype)
    for start in range(0, n_groups, step):
        block = members[start : start + step].transpose(1, 0, 2)
        squares = np.matmul(block, columns, out=tile[:, : block.shape[1]])
        np.minimum.reduce(squares, out=minima[start : start + step])
    return minima.T


def _smallest(values: np.ndarray, count: int) -> tuple[Rows, Floats]:
    """The positions of each row's `count` smallest values, and a floor under all the others.

    Positions are written over the values' last bits, because numpy partitions values three times
    as fast as it finds their order. Non-negative floats order as their bits do.
    """
    position_bits = 2 ** values.shape[1].bit_length() - 1
    keys = np.bitwise_and(values.view(f"i{values.itemsize}"), ~position_bits, order="C")
    keys |= np.arange(values.shape[1], dtype=keys.dtype)
    keys.partition(count)
    floors = (keys[:, count] & ~position_bits).view(values.dtype)
    return (keys[:, :count] & position_bits).astype(np.intp), floors.astype(np.float64)
