"""Distances and kernel weights in several variables, for a block of queries and every τ."""

from dataclasses import dataclass

import numpy as np

from regress_core.batches import CACHE, slices
from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel, inner_edge
from regress_core.local_fit.problem import Problem

LARGEST = 1e152  # the squares of 2,000 such lengths still have a finite sum


@dataclass(frozen=True)
class Neighbourhoods:
    """`remoteness` is d for a kernel that ends. For the Gaussian it is d² less the smallest d²,
    which rescales a query's weights so that they cannot all underflow.
    """

    kernel: Kernel
    remoteness: Floats  # (queries, rows)
    nearest: Rows  # (queries,)
    bandwidths: Floats  # (values, queries)
    limits: Floats  # (values, queries): the remoteness from which a row does not count

    def weights(self, remoteness: Floats, values: Rows, queries: Rows) -> Floats:
        """The weights for pairs of a value and a query; overwrites `remoteness` (pairs, rows)."""
        bandwidths = self.bandwidths[values, queries, None]
        if self.kernel.ends:
            inside = remoteness < self.limits[values, queries, None]
            remoteness /= bandwidths
            return np.multiply(self.kernel.weight(remoteness), inside, out=remoteness)
        remoteness *= -0.5 / bandwidths**2
        np.clip(remoteness, -600, 0, out=remoteness)  # subnormal numbers are slow
        return np.exp(remoteness, out=remoteness)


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

    def around(self, queries: Floats, taus: Floats, left_out: Rows | None) -> Neighbourhoods:
        kernel, neighbors = self.problem.kernel, self.problem.neighbors
        placed, each = self._place(queries), np.arange(len(queries))
        bandwidths = np.outer(taus / self.unit, np.ones(len(queries)))
        # A matrix product rounds d² by about eps·|x|², which a wide Gaussian does not feel.
        farthest = 2 * np.linalg.norm(placed, axis=1).max() + self.innermost
        if not (neighbors or kernel.ends) and farthest < 300 * bandwidths.min():
            squares, shared = self._squares_by_product(placed), np.zeros(1)
        else:
            squares, shared = self._squares(placed)
        if left_out is not None:
            squares[each, left_out] = np.inf
        if neighbors:
            mth = np.partition(squares, neighbors - 1, axis=1)[:, neighbors - 1]
            bandwidths = np.outer(taus, np.sqrt(mth + shared))
        if self.problem.weights is not None:
            squares[:, self.problem.weights == 0] = np.inf
        bandwidths = np.clip(bandwidths, 0.1 / LARGEST, LARGEST)
        nearest = squares.argmin(axis=1)
        if kernel.ends:
            squares += shared[:, None]
            np.sqrt(squares, out=squares)
            sizes = (np.abs(queries) + np.abs(self.centre)) / self.problem.scales / self.unit
            limits = inner_edge(bandwidths, sizes[:, self.low < self.high].max(axis=1, initial=0))
        else:
            squares -= squares[each, nearest, None]
            # Together, the rows beyond weigh under 1e-19: 13 digits below the least variance kept.
            limits = 2 * (44 + np.log(squares.shape[1])) * bandwidths**2
        return Neighbourhoods(kernel, squares, nearest, bandwidths, limits)

    def _place(self, X: Floats) -> Floats:
        return (X - self.centre) / self.problem.scales / self.unit

    def _squares_by_product(self, placed: Floats) -> Floats:
        """|x|² − 2x·q, which is d² less a constant for each query."""
        factors = np.c_[-2 * placed, np.ones(len(placed))]
        squares = np.empty((len(placed), self.points.shape[1]))
        for tile in slices(squares.shape[1], max(8 * CACHE // factors.size, 128)):
            np.matmul(factors, self.points[:, tile], out=squares[:, tile])
        return squares

    def _squares(self, placed: Floats) -> tuple[Floats, Floats]:
        """d² by subtraction, as a part that tells the rows apart and a part that they share.

        The shared part is the way to the data's bounding box; for a far query it would
        round the other away.
        """
        placed = np.clip(placed, -LARGEST, LARGEST)
        entry = np.clip(placed, self.low, self.high)
        outside = entry - placed
        squares = np.zeros((len(placed), self.points.shape[1]))
        for tile in slices(squares.shape[1], CACHE):
            for some in slices(len(placed), CACHE // (tile.stop - tile.start)):
                total = squares[some, tile]
                for j, is_outside in enumerate(np.ravel(outside[some].any(axis=0))):
                    step = self.points[j, tile] - entry[some, j, None]
                    step *= step + 2 * outside[some, j, None] if is_outside else step
                    total += step
        return squares, np.einsum("md,md->m", outside, outside)
