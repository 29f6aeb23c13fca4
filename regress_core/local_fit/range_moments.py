"""Sums for a kernel that ends, in constant time a fit, whatever its bandwidth.

On each side of the query such a kernel is a polynomial Σ cⱼ·(x − a)ʲ, so its sums follow from the
moments Σ (x − a)ᵏ·[1, y] of the rows on that side. Prefix sums would lose every digit of a
thirteenth power. A disjoint sparse table loses none: it sums outwards from the middle of each
aligned block of leaves, so that any range is two entries, measured from a point a inside it.
"""

from math import comb

import numpy as np

from regress_core.batches import CACHE, slices
from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel
from regress_core.local_fit.polynomial import PowerSums, powers
from regress_core.local_fit.windows import PooledRows, Windows

MOST_LEAVES = 2**14  # a table of at most 52 MB


class RangeMoments:
    def __init__(self, points: PooledRows, kernel: Kernel, degree: int) -> None:
        self.kernel, self.degree, self.x = kernel, degree, points.x
        self.unit = points.x[-1] - points.x[0]
        self.leaf_size = -(-len(points.x) // MOST_LEAVES)
        height = ((len(points.x) - 1) // self.leaf_size).bit_length()
        leaves, self.masses = points.in_rows(self.leaf_size, 2**height)
        self.leaves = leaves

        # taylor @ [1, u, u², …] are the kernel's coefficients around u.
        terms = kernel.coefficients
        self.taylor = np.zeros((len(terms), len(terms)))
        for j, power in zip(*np.triu_indices(len(terms)), strict=True):
            self.taylor[j, power - j] = terms[power] * comb(power, j)

        orders = len(terms) + 2 * degree
        centres = (leaves[:, 0] + leaves[:, -1]) / 2
        moments = np.empty((orders, 2, len(leaves)))
        for part in slices(len(leaves), CACHE // 4 // self.leaf_size):
            t = (leaves[part] - centres[part, None]) / self.unit
            moments[..., part] = np.vecdot(powers(t, orders)[:, None], self.masses[:, part])
        # table[level, i] covers the leaves between leaf i's start and the middle of i's block.
        self.table = np.zeros((height, len(leaves), orders, 2))
        for level, entries in enumerate(self.table):
            middles = leaves[2**level :: 2 * 2**level, 0].repeat(2 * 2**level)
            moved = _shifted(moments.copy(), (centres - middles) / self.unit)
            halves = np.moveaxis(moved, -1, 0).reshape(-1, 2, 2**level, orders, 2)
            out = entries.reshape(halves.shape)
            np.cumsum(halves[:, 0, ::-1], axis=1, out=out[:, 0, ::-1])
            np.cumsum(halves[:, 1, :-1], axis=1, out=out[:, 1, 1:])

    def sums(self, windows: Windows) -> PowerSums:
        """Sums around the median point of each window. No window may be empty."""
        origin = self.x[(windows.start + windows.stop) // 2]
        first, last = windows.start // self.leaf_size, (windows.stop - 1) // self.leaf_size
        middle = np.clip(np.searchsorted(self.leaves[:, -1], windows.queries), first, last)
        sums, noise = self._broken_leaves(windows, origin, np.c_[first, middle, last])
        for side, start, stop in ((-1, first + 1, middle), (1, middle + 1, last)):
            more_sums, more_noise = self._whole_leaves(windows, origin, side, start, stop)
            sums += more_sums
            noise += more_noise
        noise[:, windows.bandwidths < 1e-15 * self.unit] = np.inf  # high moments underflow
        query = (windows.queries - origin) / self.unit
        return PowerSums(sums[:, 0], sums[: self.degree + 1, 1], noise, query, self.unit)

    def _broken_leaves(
        self, windows: Windows, origin: Floats, which: Rows
    ) -> tuple[Floats, Floats]:
        """Point by point, in the leaves that hold the query and the kernel's two ends."""
        sums = np.empty((2 * self.degree + 1, 2, len(which)))
        for part in slices(len(which), CACHE // (3 * self.leaf_size)):
            leaves, some = which[part], windows[part]
            x = self.leaves.take(leaves, axis=0).reshape(len(leaves), -1)
            masses = self.masses.take(leaves, axis=1)
            masses[:, :, 1:][:, leaves[:, 1:] == leaves[:, :-1]] = 0
            terms = masses.reshape(2, *x.shape)
            terms *= some.weights(self.kernel, x - some.origin[:, None])
            x -= origin[part, None]
            x /= self.unit
            for power in sums:
                power[:, part] = np.einsum("cfp->cf", terms)
                terms *= x
        return sums, sums[::2, 0].copy()

    def _whole_leaves(
        self, windows: Windows, origin: Floats, side: int, start: Rows, stop: Rows
    ) -> tuple[Floats, Floats]:
        empty = start >= stop
        start, stop = np.where(empty, 0, start), np.where(empty, 1, stop)
        level = np.frexp(start ^ stop)[1] - 1
        anchor = np.where(empty, origin, self.leaves[stop >> level << level, 0])
        entries = self.table.reshape(-1, *self.table.shape[2:])
        row = level * len(self.leaves)
        moments = entries.take(row + start, axis=0) + entries.take(row + stop, axis=0)
        moments = np.ascontiguousarray(np.moveaxis(moments, 0, -1))

        size, count = len(self.taylor), 2 * self.degree + 1
        terms = self.taylor @ powers(side * (anchor - windows.queries) / windows.bandwidths, size)
        terms *= powers(side * self.unit / windows.bandwidths, size) * ~empty
        sums = np.array(
            [np.einsum("jf,jcf->cf", terms, moments[k : k + size]) for k in range(count)]
        )

        step = (anchor - origin) / self.unit
        rows = moments[0, 0]
        cancellation = ~empty + np.abs(terms * moments[:size, 0]).sum(axis=0) / rows
        noise = cancellation * (moments[:count:2, 0] + rows * powers(step**2, self.degree + 1))
        return _shifted(sums, step), noise


def _shifted(moments: Floats, step: Floats) -> Floats:
    """Turn Σ tᵏ into Σ (t + step)ᵏ, in place, by Pascal's rule."""
    for k in range(len(moments) - 1):
        moments[k + 1 :] += step * moments[k:-1]
    return moments
