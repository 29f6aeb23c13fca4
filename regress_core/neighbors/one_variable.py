"""k-NN in one variable: sort once, find each window, and settle the ties by distinct value."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from regress_core.batches import slices, starts_of_runs
from regress_core.checks import Floats, Rows
from regress_core.neighbors import windows
from regress_core.neighbors.distinct_values import DistinctValues, Span
from regress_core.neighbors.metric import ROUNDING, tolerance

AddUp = Callable[[Span, Rows], np.ndarray]  # over spans of values, each for one of the queries

WALK_BLOCK = 12_000  # queries at a time, so that each step stays in the cache
BISECT_BLOCK = 1536
BLOCK_CELLS = 2**19


class SortedSearch:
    """A method that takes rising `ks` returns (ks, queries)."""

    def __init__(self, x: Floats, y: Floats, scale: float) -> None:
        self._x, self._y, self._scale = x, y, scale
        order = np.argsort(x)
        self._sorted_x, self._sorted_y = np.zeros((2, len(x) + 2))
        self._sorted_x[[0, -1]] = -np.inf, np.inf
        for column, padded in (x, self._sorted_x), (y, self._sorted_y):
            column.take(order, out=padded[1:-1], mode="wrap")
        self._extent = max(-self._sorted_x[1], self._sorted_x[-2])

    def radii(self, queries: Floats, ks: Rows) -> Floats:
        def find(block: Floats, ks: Rows) -> Floats:
            return windows.bisect(self._sorted_x, block, ks)[1] / self._scale

        return _in_order(find, queries[:, 0], ks)

    def rows_within(self, queries: Floats, radii: Floats) -> Rows:
        """How many rows are nearer than each radius, in x's own units, or tied at it."""
        limits = radii + self._slack(queries, radii)
        return self._distinct.counts(self._distinct.within(queries, limits))

    def means(self, queries: Floats, ks: Rows, by_distance: bool) -> Floats:
        if by_distance:
            return _in_order(self._weighted_means, queries[:, 0], ks)
        sums = _in_order(self._sums, queries[:, 0], ks)
        return np.divide(sums, ks[:, None].astype(float), out=sums)

    def loo_means(self, rows: Rows, ks: Rows, by_distance: bool) -> Floats:
        if not by_distance:
            return self.training_means(rows, ks, by_distance)[1]
        means = _in_order(partial(self._weighted_means, own=1), self._x[rows], ks + 1)
        return self._mend_copies(means, rows, np.ones_like(ks))

    def training_means(self, rows: Rows, ks: Rows, by_distance: bool) -> tuple[Floats, Floats]:
        """Means with and without each row: its k nearest others are its k + 1 nearest, less it."""
        if by_distance:  # with itself at distance zero, a row needs no search
            return self.means(self._x[rows, None], ks, True), self.loo_means(rows, ks, True)
        both = np.union1d(ks, ks + 1)
        sums, places = _in_order(self._sums, self._x[rows], both), np.searchsorted(both, ks) + 1
        left_out, included = _at(sums, places + 1) - self._y[rows], _at(sums, places)
        for means in left_out, included:
            means *= 1 / ks[:, None]
        return included, self._mend_copies(left_out, rows, ks)

    def _mend_copies(self, means: Floats, rows: Rows, least: Rows) -> Floats:
        """A row with at `least` so many copies is predicted by their mean."""
        if self._has_copies:
            span = self._at_zero(self._x[rows])
            copies = self._distinct.counts(span) - 1
            of_copies = (self._distinct.sums(span) - self._y[rows]) / np.maximum(copies, 1)
            few = np.searchsorted(least, copies.max(initial=0), side="right")
            np.copyto(means[:few], of_copies, where=least[:few, None] <= copies)
        return means

    def _sums(self, queries: Floats, ks: Rows) -> Floats:
        """Σ share · y"""
        if _is_dense(ks):
            distances, targets = windows.walk(self._sorted_x, self._sorted_y, queries, ks[-1] + 1)
            pairs, tied = self._pairs_and_ties(queries, distances)
            sums = windows.running_sums(targets, pairs)
            sums, radii, tied = _at(sums, ks), _at(distances, ks), _at(tied, ks)
        else:
            before, radii, beyond = windows.bisect(self._sorted_x, queries, ks)
            sums = self._distinct.row_sums(before, before + ks[:, None])
            tied = beyond <= radii + self._slack(queries, radii[-1])
        if tied.any():
            self._settle(tied, sums, queries, radii, ks, lambda span, _: self._distinct.sums(span))
        return sums

    def _weighted_means(self, queries: Floats, ks: Rows, own: int = 0) -> Floats:
        """Weights 1/d. With `own=1` each query is a training row: it has a place but no weight."""
        span = self._at_zero(queries)
        counts = self._distinct.counts(span)
        apart = counts == own
        if apart.all():
            return self._weighted_apart(queries, ks, own)
        means = np.tile(self._distinct.sums(span) / np.maximum(counts, 1), (len(ks), 1))
        if apart.any():
            means[:, apart] = self._weighted_apart(queries[apart], ks, own)
        return means

    def _weighted_apart(self, queries: Floats, ks: Rows, own: int) -> Floats:
        steps = ks[-1] + 1 if _is_dense(ks) else own + 1
        walked = windows.walk(self._sorted_x, self._sorted_y, queries, steps)
        distances, targets = (part[own:] for part in walked)
        nearest = distances[0]  # as the unit of distance, it keeps 1/d in range
        if _is_dense(ks):
            weights = nearest / distances
            targets *= weights
            pairs, tied = self._pairs_and_ties(queries, distances)
            means = windows.running_sums(targets, pairs) / windows.running_sums(weights, pairs)
            means, radii, unsettled = (_at(part, ks - own) for part in (means, distances, tied))
        else:
            radii = windows.bisect(self._sorted_x, queries, ks)[1]
            means, unsettled = np.empty_like(radii), np.ones(radii.shape, bool)
        if unsettled.any():
            sums = np.empty(means.shape, complex)
            add_up = partial(self._distinct.inverse_sums, queries, nearest)
            self._settle(unsettled, sums, queries, radii, ks, add_up)
            means[unsettled] = sums.real[unsettled] / sums.imag[unsettled]
        return means

    def _pairs_and_ties(
        self, queries: Floats, distances: Floats
    ) -> tuple[np.ndarray | None, np.ndarray]:
        """Where a walk's k-th row ties with just the next one, and where it may tie with more.

        On evenly spaced rows, as in any series, every other k ends in such a pair.
        """
        radii, beyond = distances[:-1], distances[1:]
        tied = beyond <= radii + self._slack(queries, radii[-1])
        if not tied.any():
            return None, tied
        pairs = beyond <= radii + self._slack(queries, radii[0])
        pairs[1:] &= ~tied[:-1]
        pairs[:-1] &= ~tied[1:]
        pairs[-1] = False
        return pairs, tied & ~pairs

    def _settle(
        self,
        tied: np.ndarray,
        sums: np.ndarray,
        queries: Floats,
        radii: Floats,
        ks: Rows,
        add_up: AddUp,
    ) -> None:
        """Where `tied`, write the sum over the nearer rows, and a share of that over the tie."""
        query, k = np.nonzero(tied.T)
        radii = radii[k, query]
        new = starts_of_runs(radii) | starts_of_runs(query)  # many k can fall within one tie
        tie, owner, radii = np.cumsum(new) - 1, query[new], radii[new]
        slack, owner = self._slack(queries[owner], radii), np.tile(owner, 2)
        spans = self._distinct.within(queries[owner], np.append(radii - slack, radii + slack))
        nearer, with_tie = np.split(self._distinct.counts(spans), 2)
        inner, outer = np.split(add_up(spans, owner), 2)
        each = (outer - inner) / (with_tie - nearer)
        sums[k, query] = inner.take(tie) + (ks.take(k) - nearer.take(tie)) * each.take(tie)

    def _at_zero(self, queries: Floats) -> Span:
        return self._distinct.within(queries, self._slack(queries, 0))

    def _slack(self, queries: Floats, radii: Floats | float) -> Floats:
        return tolerance(self._extent, np.abs(queries), radii)

    @cached_property
    def _distinct(self) -> DistinctValues:
        return DistinctValues(self._sorted_x[1:-1], self._sorted_y[1:-1])

    @cached_property
    def _has_copies(self) -> bool:
        return bool(np.diff(self._sorted_x).min() <= 2 * ROUNDING * self._extent)


def _in_order(compute: Callable[[Floats, Rows], Floats], queries: Floats, ks: Rows) -> Floats:
    """Call `compute` on blocks of the distinct queries, sorted, and arrange its columns."""
    if not (queries[1:] > queries[:-1]).all():
        distinct, places = np.unique(queries, return_inverse=True)
        return _in_order(compute, distinct, ks).take(places, axis=1)
    size = min(WALK_BLOCK if _is_dense(ks) else BISECT_BLOCK, BLOCK_CELLS // len(ks))
    if 0 < len(queries) <= size:
        return compute(queries, ks)
    result = np.empty((len(ks), len(queries)))
    for block in slices(len(queries), size):
        result[:, block] = compute(queries[block], ks)
    return result


def _is_dense(ks: Rows) -> bool:
    """Whether visiting every k up to the largest costs less than bisecting for each."""
    return bool(ks[-1] <= min(4 * len(ks) + 8, 2000))


def _at(steps: np.ndarray, ks: Rows) -> np.ndarray:
    """Rows k − 1; a view when they are consecutive."""
    return steps[ks[0] - 1 : ks[-1]] if ks[-1] - ks[0] < len(ks) else steps[ks - 1]
