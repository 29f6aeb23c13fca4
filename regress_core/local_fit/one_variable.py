"""Local fits in one variable.

Each fit is first tried from fast power sums. One that those cannot give to about ten digits (in a
gap, a tail or a sparse stretch) is redone from the points of its window, in a Newton basis.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from regress_core.batches import CACHE, padded_runs, run_starts, slices
from regress_core.checks import Floats, Rows
from regress_core.local_fit import Problem, polynomial
from regress_core.local_fit.gauss_transform import GaussTransform
from regress_core.local_fit.proxy_tree import ProxyTree
from regress_core.local_fit.range_moments import RangeMoments
from regress_core.local_fit.windows import PooledRows, Windows, gaussian_windows, kernel_windows

FEW_POINTS = 24  # so few are summed faster one by one
MANY_POINTS = 128  # a window of more is smaller as proxies


class OneVariable:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        order = np.argsort(problem.X[:, 0])
        self.sorted_x = x = problem.X[:, 0].take(order)
        masses = np.ones((2, len(x)))
        problem.y.take(order, out=masses[1], mode="clip")
        if problem.weights is not None:
            masses *= problem.weights[order]
            x, masses = x[masses[0] > 0], masses.compress(masses[0] > 0, axis=1)
        if (x[1:] == x[:-1]).any():
            starts = run_starts(x)
            x, masses = x[starts], np.add.reduceat(masses, starts, axis=1)
        self.points = PooledRows(x, masses)
        self.transform = GaussTransform(self.points, problem.degree)

    @cached_property
    def ranges(self) -> RangeMoments:
        return RangeMoments(self.points, self.problem.kernel, self.problem.degree)

    @cached_property
    def tree(self) -> ProxyTree:
        return ProxyTree(self.points, self.problem.kernel, self.problem.degree)

    def blocking(self, n_queries: int, n_values: int) -> tuple[int, bool]:
        """How many queries to fit at once, and whether threads would help."""
        return min(16 * CACHE // n_values, CACHE), False

    def fit(self, block: Floats, taus: Floats, left_out: Rows | None) -> tuple[Floats, Floats]:
        """Predictions (taus, queries) and slopes (taus, queries, 1) at sorted queries."""
        problem, queries = self.problem, block[:, 0]
        own = None if left_out is None else self._masses_of(left_out)
        bandwidths = self._bandwidths(queries, taus, own is not None)
        results = np.full((2, len(taus), len(queries)), np.nan)
        if not problem.kernel.ends and not problem.neighbors and len(self.points.x) > FEW_POINTS:
            for which, sums in self.transform.sums(queries, bandwidths[:, 0]):
                results[:, which] = self._fit_sums(sums, own)
        values, at = np.divmod(np.flatnonzero(np.isnan(results[0])), len(queries))
        if len(at):
            own = None if own is None else own[:, at]
            radii = np.broadcast_to(bandwidths, results[0].shape)[values, at]
            windows = self._windows(queries[at], radii, problem.degree, own)
            results[:, values, at] = self._fit_windows(windows, own)
        return results[0], results[1, ..., None]

    def _masses_of(self, rows: Rows) -> Floats:
        masses = np.array([np.ones(len(rows)), self.problem.y[rows]])
        return masses if self.problem.weights is None else masses * self.problem.weights[rows]

    def _fit_sums(self, sums: polynomial.PowerSums, own: Floats | None) -> tuple[Floats, Floats]:
        """Values and slopes; the value is NaN where too many digits cancel."""
        of_ones, of_y, noise, query, unit = sums
        if own is not None:
            for k, power in enumerate(polynomial.powers(query, len(of_ones))):
                of_ones[k] -= power * own[0]
                if k < len(of_y):
                    of_y[k] -= power * own[1]
        factors = [query] * self.problem.degree
        fit = polynomial.solve(
            polynomial.gram_of_powers(of_ones), of_y, factors, self._ridges(unit)
        )
        for norm, level in zip(fit.norms, noise, strict=True):
            fit.value[~(norm > 1e-4 * level)] = np.nan
        return fit.value, fit.slope / unit

    def kernel_weights(self, queries: Floats, tau: Floats) -> Floats:
        weights = self._row_weights(queries, tau, 0)
        return np.nan_to_num(weights, copy=False)  # 0/0 where the kernel holds no row

    def influence(self, queries: Floats, tau: Floats) -> Floats:
        return self._row_weights(queries, tau, self.problem.degree)

    def _row_weights(self, queries: Floats, tau: Floats, degree: int) -> Floats:
        """The fit with each row's indicator in place of y."""
        x, at = self.problem.X[:, 0], queries[:, 0]
        bandwidths = np.broadcast_to(self._bandwidths(at, tau, False)[0], len(at))
        every = self._windows(at, bandwidths, degree, None)
        result = np.empty((len(at), len(x)))
        for part in slices(len(at), CACHE // len(x)):
            windows = every[part]
            low = self.points.x.take(windows.start, mode="clip")[:, None]
            high = self.points.x.take(windows.stop - 1, mode="clip")[:, None]
            inside = (low <= x) & (x <= high) & (windows.start < windows.stop)[:, None]
            offsets = np.clip(x, low, high) - windows.origin[:, None]
            weights = windows.weights(self.problem.kernel, offsets) * inside
            if self.problem.weights is not None:
                weights *= self.problem.weights
            result[part] = self._solve(windows, offsets, weights, None, degree)[0].T
        return result

    def _bandwidths(self, queries: Floats, taus: Floats, leave_out: bool) -> Floats:
        radii = self.problem.scales
        if self.problem.neighbors:
            x, count = self.sorted_x, self.problem.neighbors + leave_out
            first = np.searchsorted(x[:-count] + x[count:], 2 * queries)
            radii = np.maximum(queries - x[first], x[first + count - 1] - queries)
        return np.clip(np.outer(taus, radii), 1e-320, np.finfo(float).max / 4)

    def _windows(
        self, queries: Floats, bandwidths: Floats, degree: int, own: Floats | None
    ) -> Windows:
        x, masses = self.points
        if self.problem.kernel.ends:
            return kernel_windows(x, queries, bandwidths)
        skip = np.zeros(len(queries), dtype=np.intp)
        if own is not None:
            skip += masses[0].take(np.searchsorted(x, queries), mode="clip") == own[0]
        # A ridge outweighs every point that is negligible beside the nearest.
        needed = 1 if self.problem.ridge else degree + 1
        return gaussian_windows(self.points, queries, bandwidths, needed, skip, len(self.sorted_x))

    def _fit_windows(self, every: Windows, own: Floats | None) -> Floats:
        degree, lengths = self.problem.degree, every.stop - every.start
        results = np.full((2, len(lengths)), np.nan)
        if self.problem.kernel.ends and lengths[lengths > FEW_POINTS].sum() > len(self.points.x):
            (long,) = np.nonzero(lengths > FEW_POINTS + 3 * self.ranges.leaf_size)
            for part in slices(len(long), CACHE // 8):
                which = long[part]
                sums = self.ranges.sums(every[which])
                results[:, which] = self._fit_sums(sums, None if own is None else own[:, which])
            lengths[~np.isnan(results[0])] = 0
        for which, offsets, masses in self._gather(every, lengths, own is not None):
            windows = every[which]
            if own is not None:
                is_own = (offsets == (windows.queries - windows.origin)[:, None]) & (masses[0] > 0)
                masses -= is_own * own[:, which, None]
            weights, weighted_y = masses * windows.weights(self.problem.kernel, offsets)
            results[:, which] = self._solve(windows, offsets, weights, weighted_y, degree)
        return results

    def _gather(
        self, windows: Windows, lengths: Rows, leave_out: bool
    ) -> Iterator[tuple[Rows, Floats, Floats]]:
        (long,) = np.nonzero(lengths > MANY_POINTS)
        if lengths[long].sum() > 4 * len(self.points.x):  # enough to repay building the tree
            for which, offsets, masses in self.tree.gather(windows[long], leave_out):
                yield long[which], offsets, masses
            lengths[long] = 0
        for which, places, real in padded_runs(windows.start, lengths, CACHE):
            offsets = self.points.x.take(places) - windows.origin[which, None]
            yield which, offsets, self.points.masses.take(places, axis=1) * real

    def _solve(
        self,
        windows: Windows,
        offsets: Floats,
        weights: Floats,
        weighted_y: Floats | None,
        degree: int,
    ) -> tuple[Floats, Floats]:
        x = self.points.x
        unit = x.take(windows.stop - 1, mode="clip") - x.take(windows.start, mode="clip")
        unit = np.where(unit > 0, unit, np.inf)
        t = offsets / unit[:, None]
        weighted, roots = polynomial.newton_basis(t, weights, degree)
        if weighted_y is None:
            targets = [each.T for each in weighted]
        else:
            targets = [np.einsum("fp->f", weighted_y)]
            for root in roots:
                weighted_y = weighted_y * (t - root[:, None])
                targets.append(np.einsum("fp->f", weighted_y))
        query = (windows.queries - windows.origin) / unit
        gram = polynomial.gram_of_newton(t, weighted, roots)
        fit = polynomial.solve(gram, targets, [query - root for root in roots], self._ridges(unit))
        return fit.value, fit.slope / unit

    def _ridges(self, unit: Floats | float) -> list[Floats | float]:
        ridge, deviation = self.problem.ridge, self.problem.deviations[0]
        return [ridge * (deviation / unit) ** power for power in (2, 4)] if ridge else []
