"""A few hundred stand-ins for the points of any window, however many it holds.

A binary tree over the sorted points keeps proxy nodes for each branch. A window takes the largest
branches over which its kernel is smooth, and real points elsewhere, as a tree code does.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regress_core.batches import CACHE, padded_runs, slices
from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel
from regress_core.local_fit import polynomial, proxies
from regress_core.local_fit.windows import PooledRows, Windows


class Level(NamedTuple):
    low: Floats  # each branch's first x, from which its offsets are measured
    high: Floats
    sound: NDArray[np.bool_]  # whether its proxies may stand in for it
    first_row: int  # in the tree's tables


class ProxyTree:
    def __init__(self, points: PooledRows, kernel: Kernel, degree: int) -> None:
        self.kernel = kernel
        self.size = size = (
            max(len(kernel.coefficients) + 2 * degree, 8) if kernel.ends else proxies.GAUSSIAN_NODES
        )
        x, masses = points.in_rows(size, -(-len(points.x) // size))
        # A leaf keeps its x as given, since a subtraction could merge two close points.
        bases, offsets, all_masses = [np.zeros(len(x))], [x], [masses]
        self.levels = [Level(x[:, 0].copy(), x[:, -1].copy(), np.ones(len(x), dtype=bool), 0)]
        while (count := len((below := self.levels[-1]).low)) > 1:
            low, high = (
                below.low[::2],
                below.high[np.minimum(np.arange(1, count + 1, 2), count - 1)],
            )
            radius, parent = (high - low) / 2, np.arange(count) // 2
            u = offsets[-1] + (bases[-1] - low[parent])[:, None]
            u /= np.where(radius > 0, radius, 1)[parent, None]
            u -= 1
            starts = np.arange(0, u.size, 2 * size)
            masses = proxies.node_masses(u.ravel(), masses.reshape(2, -1), starts, size)
            self.levels.append(Level(low, high, _sound(masses[0], degree), below.first_row + count))
            bases.append(low)
            offsets.append(radius[:, None] * (1 + proxies.nodes(size)))
            all_masses.append(masses)
        self.bases, self.offsets = np.concatenate(bases), np.concatenate(offsets)
        self.masses = np.concatenate(all_masses, axis=1)

    def gather(self, windows: Windows, leave_out: bool) -> Iterator[tuple[Rows, Floats, Floats]]:
        """Which windows, their points' offsets from the origin, and those points' masses."""
        for part in slices(len(windows.queries), 4096):
            some = windows[part]
            owners, branches = self._cover(some, leave_out)
            lengths = np.bincount(owners, minlength=len(some.queries))
            branches = branches[np.argsort(owners.astype(np.uint16), kind="stable")]
            starts = np.cumsum(lengths) - lengths
            for which, places, real in padded_runs(starts, lengths, 2 * CACHE // self.size):
                rows, origin = branches[places], some.origin[which, None]
                offsets = self.offsets.take(rows, axis=0)
                offsets += (self.bases[rows] - origin)[..., None]
                offsets = offsets.reshape(len(which), -1)
                # A leaf can hold an outlier, which weighs nothing but whose powers would overflow.
                centre = some.queries[which, None] - origin
                limit = some.reach[which, None] + 3 * some.bandwidths[which, None]
                np.clip(offsets, centre - limit, centre + limit, out=offsets)
                masses = self.masses.take(rows, axis=1)
                masses[:, ~real] = 0
                yield part.start + which, offsets, masses.reshape(2, len(which), -1)

    def _cover(self, windows: Windows, leave_out: bool) -> tuple[Rows, Rows]:
        """Pairs of a window and a branch that it uses, found from the root down."""
        queries, bandwidths = windows.queries, windows.bandwidths
        # Far from its query, a Gaussian falls by a given factor over a shorter distance.
        widest = (
            2 * bandwidths * np.minimum(2 * bandwidths / np.abs(windows.reference - queries), 1)
        )
        owners, branches = np.arange(len(queries)), np.zeros(len(queries), dtype=np.intp)
        taken = []
        for height, level in reversed(list(enumerate(self.levels))):
            span = self.size << height
            first = branches * span
            overlaps = (first < windows.stop[owners]) & (first + span > windows.start[owners])
            owners, branches = owners[overlaps], branches[overlaps]
            usable = level.sound[branches]
            if height:
                low, high, query = level.low[branches], level.high[branches], queries[owners]
                if self.kernel.ends:
                    # Clear of the edge, or its light end would be lost beside its heavy one.
                    clearance = windows.reach[owners] - np.maximum(high - query, query - low)
                    usable &= clearance > (high - low) / 8
                else:
                    usable &= high - low <= widest[owners]
                if self.kernel.ends or leave_out:  # a kink, or a row to take away
                    usable &= (query < low) | (high < query)
            taken.append((owners[usable], branches[usable] + level.first_row))
            owners, branches = owners[~usable].repeat(2), 2 * branches[~usable].repeat(2)
            branches[1::2] += 1
        all_owners, all_branches = map(np.concatenate, zip(*taken, strict=True))
        return all_owners, all_branches


def _sound(masses: Floats, degree: int) -> NDArray[np.bool_]:
    """Whether the points spread over the branch. Beside an outlier, proxies blur the rest."""
    sums = polynomial.powers(proxies.nodes(masses.shape[1]), 5) @ masses.T
    norms = polynomial.solve(polynomial.gram_of_powers(sums), sums[:3], sums[:2]).norms
    return np.min(norms[: max(degree, 1) + 1], axis=0) > 1e-3 * sums[0]
