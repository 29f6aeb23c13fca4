"""Distances and kernel weights in several variables, for a block of queries and every τ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from regress_core.batches import CACHE, MEMORY, slices
from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel, inner_edge
from regress_core.local_fit import Problem
from regress_core.local_fit.polynomial import powers

LARGEST = 1e152  # the squares of 2,000 such lengths still have a finite sum
BLOCK_QUERIES = 128  # enough to share the cost of reading the rows
DROPPED_BITS = 43  # of a float's 52, which leaves 512 steps between two powers of two
TAYLOR_TERMS = 6  # within such a step, their error is below (1/512)⁶ = 6e-17


@dataclass(frozen=True)
class Neighbourhoods:
    """`remoteness` is d for a kernel that ends. For the Gaussian it is d² less the smallest d²,
    which rescales a query's weights so that they cannot all underflow.
    """

    kernel: Kernel
    taus: Floats
    rows: Rows  # the training rows that may have weight
    remoteness: Floats  # (queries, rows)
    nearest: Rows  # each query's nearest training row
    bandwidths: Floats  # (values, queries)
    limits: Floats  # (values, queries): the remoteness from which a row does not count

    def weights(self, remoteness: Floats, values: Rows | int, queries: Rows | slice) -> Floats:
        """The weights of the rows along the last axis of `remoteness`."""
        bandwidths = self.bandwidths[values, queries, None]
        if self.kernel.ends:
            inside = remoteness < self.limits[values, queries, None]
            return self.kernel.weight(remoteness / bandwidths) * inside
        exponents = remoteness * (-0.5 / bandwidths**2)
        np.clip(exponents, -600, 0, out=exponents)  # subnormal numbers are slow
        return np.exp(exponents, out=exponents)

    def weigher(self, values: Rows) -> Callable[[slice, slice], Floats]:
        """A function from some queries and rows to their weights: (values, queries, rows)."""
        taus, narrowest = self.taus[values], values[self.taus[values].argmin()]
        if self.kernel.ends or len(taus) < 3 or taus.max() > 1e6 * taus.min():
            return lambda some, tile: self.weights(self.remoteness[some, tile], values, some)
        decays = _tabulated_decays((taus.min() / taus) ** 2)
        factors = 0.5 / self.bandwidths[narrowest, :, None] ** 2
        return lambda some, tile: decays(self.remoteness[some, tile] * factors[some])


def _tabulated_decays(rates: Floats) -> Callable[[Floats], Floats]:
    """A function from r to exp(−rate·r) for each of the rates up to 1, at half the cost of `exp`.

    The leading bits of 1 + r pick a step of a table, and the rest, δ, enters by the Taylor series
    of exp(−rate·δ). The step and the powers of δ serve every rate.
    """
    end = 1 + 64 / rates.min()  # a weight there is 2e-28 at most, and counts as 0
    first, last = np.array([1, end]).view(np.int64) >> DROPPED_BITS
    exponents = np.outer(rates, 1 - (np.arange(first, last + 1) << DROPPED_BITS).view(float))
    table = np.exp(np.maximum(exponents, -64)) * (exponents > -63)
    series = np.cumprod([rates**0, *(-rates / k for k in range(1, TAYLOR_TERMS))], axis=0).T

    def decays(r: Floats) -> Floats:
        rest = np.minimum(r + 1, end)
        steps = rest.view(np.int64) >> DROPPED_BITS
        rest -= (steps << DROPPED_BITS).view(float)
        weights = table.take(steps - first, axis=1, mode="wrap")
        weights *= (series @ powers(rest.ravel(), TAYLOR_TERMS)).reshape(weights.shape)
        return weights

    return decays


class Space:
    """The training rows, centred and in a unit whose squares neither overflow nor vanish."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        X = problem.X
        self.centre = np.median(X[:: 1 + len(X) // 256], axis=0)
        self.unit = 1.0
        self.points = np.empty((X.shape[1] + 1, len(X)))  # the columns, then the squared norms
        columns = self.points[:-1]
        for tile in slices(len(X), CACHE // X.shape[1]):
            columns[:, tile] = self._place(X[tile]).T
        spread = max(columns.max(), -columns.min()) or 1.0
        self.unit = spread / np.clip(spread, 1, LARGEST / 100)
        columns /= self.unit
        self.points[-1] = np.einsum("dn,dn->n", columns, columns)
        self.low, self.high = columns.min(axis=1), columns.max(axis=1)
        self.innermost = np.sqrt(self.points[-1].min())
        # Beyond this many squared bandwidths, a Gaussian's rows together weigh under 1e-19,
        # which is 13 digits below the least variance that gets a slope.
        self.negligible = 2 * (44 + np.log(len(X)))

    def blocks(
        self, queries: Floats, taus: Floats, left_out: Rows | None
    ) -> Iterator[tuple[Rows, Neighbourhoods]]:
        """Blocks of nearby queries, each measured against only the rows within its reach.

        The queries are halved along their widest column, as in a k-d tree, and each half drops
        the rows that it cannot reach.
        """
        placed = np.clip(self._place(queries), -LARGEST, LARGEST)
        pending = [(np.arange(len(queries)), np.arange(self.points.shape[1]), self.points)]
        while pending:
            block, rows, points = pending.pop()
            kept = self._within_reach(placed[block], taus.max(), rows, points)
            if kept.mean() < 0.8:  # dropping fewer would not repay the copy
                rows, points = rows[kept], points.compress(kept, axis=1)
            room = max(2 * MEMORY, 4 * points.size)  # for the block's distances
            most = np.clip(BLOCK_QUERIES, MEMORY // 8 // len(rows), room // len(rows))
            if len(block) <= most:
                own = None if left_out is None else np.searchsorted(rows, left_out[block])
                yield block, self._around(queries[block], taus, own, rows, points)
            else:
                order = np.argsort(placed[block, placed[block].var(axis=0).argmax()])
                pending += [(half, rows, points) for half in np.array_split(block[order], 2)]

    def _within_reach(self, placed: Floats, tau: float, rows: Rows, points: Floats) -> np.ndarray:
        """Which rows may matter to some query, by the triangle inequality from their middle."""
        problem, middle = self.problem, placed.mean(axis=0, keepdims=True)
        radius = np.linalg.norm(placed - middle, axis=1).max()
        squares, shared = self._squares(middle, points)
        distances = np.sqrt(squares[0] + shared)
        counted = distances if problem.weights is None else distances[problem.weights[rows] > 0]
        needed = problem.neighbors or 1  # and one more, in case one is left out
        near = radius + (np.partition(counted, needed)[needed] if needed < len(counted) else np.inf)
        bandwidth = tau * (near if problem.neighbors else 1 / self.unit)
        if problem.kernel.ends:
            reach = max(near, bandwidth)
        else:
            reach = np.hypot(near, bandwidth * np.sqrt(self.negligible))
        return distances <= (radius + reach) * (1 + 1e-9) + 1 / LARGEST

    def _around(
        self, queries: Floats, taus: Floats, own: Rows | None, rows: Rows, points: Floats
    ) -> Neighbourhoods:
        kernel, neighbors = self.problem.kernel, self.problem.neighbors
        placed, each = self._place(queries), np.arange(len(queries))
        bandwidths = np.outer(taus / self.unit, np.ones(len(queries)))
        # A matrix product rounds d² by about eps·|x|², which a wide Gaussian does not feel.
        farthest = 2 * np.linalg.norm(placed, axis=1).max() + self.innermost
        if not (neighbors or kernel.ends) and farthest < 300 * bandwidths.min():
            squares, shared = _squares_by_product(placed, points), np.zeros(1)
        else:
            squares, shared = self._squares(placed, points)
        if own is not None:
            squares[each, own] = np.inf
        if neighbors:
            mth = np.partition(squares, neighbors - 1, axis=1)[:, neighbors - 1]
            bandwidths = np.outer(taus, np.sqrt(mth + shared))
        if self.problem.weights is not None:
            squares[:, self.problem.weights[rows] == 0] = np.inf
        bandwidths = np.clip(bandwidths, 0.1 / LARGEST, LARGEST)
        nearest = squares.argmin(axis=1)
        if kernel.ends:
            squares += shared[:, None]
            np.sqrt(squares, out=squares)
            sizes = (np.abs(queries) + np.abs(self.centre)) / self.problem.scales / self.unit
            limits = inner_edge(bandwidths, sizes[:, self.low < self.high].max(axis=1, initial=0))
        else:
            squares -= squares[each, nearest, None]
            limits = self.negligible * bandwidths**2
        return Neighbourhoods(kernel, taus, rows, squares, rows[nearest], bandwidths, limits)

    def _place(self, X: Floats) -> Floats:
        return (X - self.centre) / self.problem.scales / self.unit

    def _squares(self, placed: Floats, points: Floats) -> tuple[Floats, Floats]:
        """d² by subtraction, as a part that tells the rows apart and a part that they share.

        The shared part is the way to the data's bounding box; for a far query it would
        round the other away.
        """
        placed = np.clip(placed, -LARGEST, LARGEST)
        entry = np.clip(placed, self.low, self.high)
        outside = entry - placed
        squares = np.zeros((len(placed), points.shape[1]))
        for tile in slices(squares.shape[1], CACHE):
            for some in slices(len(placed), CACHE // (tile.stop - tile.start)):
                total = squares[some, tile]
                for j, is_outside in enumerate(np.ravel(outside[some].any(axis=0))):
                    step = points[j, tile] - entry[some, j, None]
                    step *= step + 2 * outside[some, j, None] if is_outside else step
                    total += step
        return squares, np.einsum("md,md->m", outside, outside)


def _squares_by_product(placed: Floats, points: Floats) -> Floats:
    """|x|² − 2x·q, which is d² less a constant for each query."""
    factors = np.c_[-2 * placed, np.ones(len(placed))]
    squares = np.empty((len(placed), points.shape[1]))
    for tile in slices(squares.shape[1], max(8 * CACHE // factors.size, 128)):
        np.matmul(factors, points[:, tile], out=squares[:, tile])
    return squares
