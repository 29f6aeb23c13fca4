"""Local fits in one variable."""

from collections.abc import Iterator

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.local_fit import polynomial
from regress_core.local_fit.batches import CACHE, padded_runs, run_starts, slices
from regress_core.local_fit.problem import Block, Problem
from regress_core.local_fit.windows import Points, Windows, gaussian_windows, kernel_windows


class OneVariable:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        order = np.argsort(problem.X[:, 0])
        self.sorted_x = problem.X[order, 0]
        starts = run_starts(self.sorted_x)
        masses = np.add.reduceat([np.ones(len(order)), problem.y[order]], starts, axis=1)
        self.points = Points(self.sorted_x[starts], masses)

    def fit(self, queries: Floats, taus: Floats, left_out: Rows | None) -> Iterator[Block]:
        order = np.argsort(queries[:, 0])
        for part in slices(len(order), 8 * CACHE // len(taus)):
            block = order[part]
            own_y = (
                None if left_out is None else np.tile(self.problem.y[left_out[block]], len(taus))
            )
            at = queries[block, 0]
            bandwidths = self._bandwidths(at, taus, own_y is not None)
            values, slopes = self._fit_carefully(np.tile(at, len(taus)), bandwidths.ravel(), own_y)
            yield block, values.reshape(len(taus), -1), slopes.reshape(len(taus), -1, 1)

    def radii(self, queries: Floats) -> Floats:
        return self._radii(queries[:, 0], False) / self.problem.scales

    def kernel_weights(self, queries: Floats, tau: Floats) -> Floats:
        return self._row_weights(queries, tau, 0)

    def influence(self, queries: Floats, tau: Floats) -> Floats:
        return self._row_weights(queries, tau, self.problem.degree)

    def _row_weights(self, queries: Floats, tau: Floats, degree: int) -> Floats:
        """The fit with each row's indicator in place of y."""
        x, at = self.problem.X[:, 0], queries[:, 0]
        every = self._windows(at, self._bandwidths(at, tau, False)[0], degree, False)
        result = np.empty((len(at), len(x)))
        for part in slices(len(at), CACHE // len(x)):
            windows = every[part]
            low = self.points.x.take(windows.start, mode="clip")[:, None]
            high = self.points.x.take(windows.stop - 1, mode="clip")[:, None]
            inside = (low <= x) & (x <= high) & (windows.start < windows.stop)[:, None]
            offsets = np.clip(x, low, high) - windows.origin[:, None]
            weights = windows.weights(self.problem.kernel, offsets) * inside
            result[part] = self._solve(windows, offsets, weights, None, degree)[0].T
        return result

    def _radii(self, queries: Floats, leave_out: bool) -> Floats:
        x, count = self.sorted_x, (self.problem.neighbors or 1) + leave_out
        first = np.searchsorted(x[:-count] + x[count:], 2 * queries)
        return np.maximum(queries - x[first], x[first + count - 1] - queries)

    def _bandwidths(self, queries: Floats, taus: Floats, leave_out: bool) -> Floats:
        if self.problem.neighbors is None:
            radii = np.full(len(queries), self.problem.scales[0])
        else:
            radii = self._radii(queries, leave_out)
        return np.clip(np.outer(taus, radii), 1e-320, np.finfo(float).max / 4)

    def _windows(self, queries: Floats, bandwidths: Floats, degree: int, leave: bool) -> Windows:
        x, masses = self.points
        if self.problem.kernel.ends:
            return kernel_windows(x, queries, bandwidths)
        skip = np.zeros(len(queries), dtype=np.intp)
        if leave:
            skip += masses[0, np.searchsorted(x, queries)] == 1
        # A ridge outweighs every point that is negligible beside the nearest.
        needed = 1 if self.problem.ridge else degree + 1
        return gaussian_windows(self.points, queries, bandwidths, needed, skip, len(self.sorted_x))

    def _fit_carefully(self, queries: Floats, bandwidths: Floats, own_y: Floats | None) -> Floats:
        degree = self.problem.degree
        every = self._windows(queries, bandwidths, degree, own_y is not None)
        results = np.full((2, len(queries)), np.nan)
        for which, offsets, masses in self._gather(every):
            windows = every[which]
            if own_y is not None:
                own = (offsets == (windows.queries - windows.origin)[:, None]) & (masses[0] > 0)
                masses[0] -= own
                masses[1] -= own * own_y[which, None]
            weights, weighted_y = masses * windows.weights(self.problem.kernel, offsets)
            results[:, which] = self._solve(windows, offsets, weights, weighted_y, degree)
        return results

    def _gather(self, windows: Windows) -> Iterator[tuple[Rows, Floats, Floats]]:
        for which, places, real in padded_runs(windows.start, windows.stop - windows.start, CACHE):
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
