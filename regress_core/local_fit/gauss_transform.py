"""A fast Gauss transform: Σᵢ exp(−(xᵢ − q)²/2τ²)·tᵢᵏ·[1, yᵢ] at many queries q, for many τ.

The line is cut into cells one to two τ wide, and the rows of each give way to proxy nodes. One
matrix product carries those to the nodes of each query's cell, and the query interpolates between
them. Widths are powers of two, so coarse cells are made from fine ones and the rows are read once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from regress_core.batches import CACHE, run_starts, slices
from regress_core.checks import Floats, Rows
from regress_core.local_fit import proxies
from regress_core.local_fit.polynomial import PowerSums, powers
from regress_core.local_fit.windows import PooledRows

NODES = proxies.GAUSSIAN_NODES
REACH = 11  # in bandwidths; a weight there is 5e-27


class Cells(NamedTuple):
    """The cells that hold rows; cell k covers k ≤ x / width < k + 1."""

    keys: Floats
    masses: Floats  # (2, cells, nodes)


class GaussTransform:
    def __init__(self, points: PooledRows, degree: int) -> None:
        self.points, self.degree = points, degree
        self.levels: dict[int, Cells | None] = {}

    def sums(self, queries: Floats, bandwidths: Floats) -> Iterator[tuple[Rows, PowerSums]]:
        """Sums at sorted queries, for groups of bandwidths, except those too narrow to gain."""
        x = self.points.x
        # A cell much wider than the data would make it a speck, whose moments cancel.
        levels = np.frexp(np.minimum(bandwidths, (x[-1] - x[0]) / 4))[1]
        for level in sorted(set(levels.tolist())):
            if level not in self.levels:
                self.levels[level] = self._cells(level)
            if (cells := self.levels[level]) is not None:
                (which,) = np.nonzero(levels == level)
                for part in slices(len(which), 8):
                    yield which[part], self._at(queries, bandwidths[which[part]], cells, 2.0**level)

    def _cells(self, level: int) -> Cells | None:
        finer = [known for known, cells in self.levels.copy().items() if cells and known < level]
        if finer and (cells := self.levels[max(finer)]):
            for _ in range(max(finer), level):
                cells = _doubled(cells)
            return cells
        x, masses = self.points
        if level < -1000 or max(-x[0], x[-1]) / 2.0**level > 2**50:
            return None
        position = x / 2.0**level
        keys = np.floor(position)
        starts = run_starts(keys)
        if len(starts) > min(len(x) // 2, max(2**15, len(x) // 16)):  # no gain, or much memory
            return None
        position -= keys
        position *= 2
        position -= 1
        return Cells(keys[starts], proxies.node_masses(position, masses, starts, NODES))

    def _at(self, queries: Floats, bandwidths: Floats, cells: Cells, width: float) -> PowerSums:
        position = np.clip(queries / width, cells.keys[0] - 4, cells.keys[-1] + 4)
        keys = np.floor(position)
        starts = run_starts(keys)
        coefficients, noise = self._expand(cells, keys[starts], bandwidths / width)
        t = position - keys - 0.5
        lengths = np.diff(starts, append=len(queries))
        sums = _interpolate(coefficients, 2 * t, lengths).reshape(-1, len(bandwidths), len(t))
        noise = noise.repeat(lengths, axis=-1)
        noise[..., position != queries / width] = np.inf
        return PowerSums(sums[: 2 * self.degree + 1], sums[2 * self.degree + 1 :], noise, t, width)

    def _expand(self, cells: Cells, targets: Floats, bandwidths: Floats) -> tuple[Floats, Floats]:
        """Each sum as a Chebyshev series in each target cell, and its noise. Cells are 1 wide."""
        reach = min(np.ceil(REACH * bandwidths.max()), cells.keys[-1] - cells.keys[0] + 4)
        steps, nodes = np.arange(-reach, reach + 1), proxies.nodes(NODES) / 2
        t = (steps[:, None] + nodes).ravel()
        weights = np.exp(-0.5 * ((t[:, None] - nodes) / bandwidths[:, None, None]) ** 2)
        series = weights @ proxies.to_coefficients(NODES).T
        t_powers = powers(t, 2 * self.degree + 1)

        coefficients = np.empty((len(targets), 3 * self.degree + 2, len(series), NODES))
        counts = np.empty((len(targets), len(steps)))
        for part in slices(len(targets), 32):
            wanted = targets[part, None] + steps
            found = np.searchsorted(cells.keys[:-1], wanted)
            masses = cells.masses.take(found, axis=1)
            masses[:, cells.keys[found] != wanted] = 0
            counts[part] = np.einsum("csn->cs", masses[0])
            ones, ys = masses.reshape(2, len(wanted), 1, -1)
            moments = np.empty((len(wanted), coefficients.shape[1], len(t)))
            np.multiply(ones, t_powers, out=moments[:, : len(t_powers)])
            np.multiply(ys, t_powers[: self.degree + 1], out=moments[:, len(t_powers) :])
            for number, bandwidth in enumerate(bandwidths):
                skipped = NODES * int(max(reach - np.ceil(REACH * bandwidth), 0))
                near = slice(skipped, len(t) - skipped)
                sums = moments.reshape(-1, len(t))[:, near] @ series[number, near]
                coefficients[part, :, number] = sums.reshape(len(wanted), -1, NODES)

        # By Cramér's bound on Hermite functions, the error of interpolation falls as exp(−u²/4).
        envelope = np.exp(-0.25 * (np.maximum(np.abs(steps) - 1, 0) / bandwidths[:, None]) ** 2)
        sizes = powers((np.abs(steps) + 0.5) ** 2, self.degree + 1)[:, None]
        beyond_reach = 1e-11 * cells.masses[0].sum() * sizes[..., :1]
        noise = (sizes * envelope) @ counts.T + beyond_reach
        return coefficients.reshape(len(targets), -1, NODES), noise


def _doubled(cells: Cells) -> Cells:
    keys = np.floor(cells.keys / 2)
    halves = (proxies.nodes(NODES) + np.array([[-1], [1]])) / 2
    lower, upper = np.moveaxis(proxies.chebyshev(halves, NODES), 0, -1) @ proxies.to_coefficients(
        NODES
    )
    moved = (cells.masses.reshape(-1, NODES) @ np.c_[lower, upper]).reshape(2, -1, 2, NODES)
    moved = moved[:, np.arange(len(keys)), (cells.keys - 2 * keys).astype(np.intp)]
    starts = run_starts(keys)
    return Cells(keys[starts], np.add.reduceat(moved, starts, axis=1))


def _interpolate(coefficients: Floats, u: Floats, lengths: Rows) -> Floats:
    """(series, queries), from (cells, series, nodes) and the number of queries in each cell.

    Each cell's queries are padded to whole pieces, so that one batched product does them all.
    """
    size = min(len(u) // len(lengths), CACHE // 256)
    pieces = -(-lengths // size)
    padding = pieces * size - lengths
    places = np.arange(len(u)) + (np.cumsum(padding) - padding).repeat(lengths)
    padded = np.zeros((pieces.sum(), size))
    padded.ravel()[places] = u
    values = np.empty((coefficients.shape[1], *padded.shape))
    basis = proxies.chebyshev(padded, NODES).swapaxes(0, 1)
    np.matmul(coefficients.repeat(pieces, axis=0), basis, out=values.swapaxes(0, 1))
    return values.reshape(len(values), -1).take(places, axis=1)
