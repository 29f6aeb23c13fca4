"""Local fits in several variables.

Wide neighbourhoods get their moments from one matrix product, weights @ (row·rowᵀ). Narrow ones,
and those that lost digits that way, gather their own rows and measure them from the nearest.
"""

from collections.abc import Iterator

import numpy as np

from regress_core.batches import CACHE, MEMORY, padded_runs, slices
from regress_core.checks import Floats, Rows
from regress_core.local_fit import Problem
from regress_core.local_fit.neighbourhoods import Neighbourhoods, Space
from regress_core.local_fit.planes import (
    Planes,
    centred,
    planes_from_few_rows,
    planes_from_moments,
    solve,
    weighted_moments,
)
from regress_core.local_fit.terms import Terms

MAX_PRODUCT_TERMS = 70  # beyond this, a table of all the products costs more than it saves
TILE = 2048  # training rows in one matrix product


class ManyVariables:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.space = Space(problem)
        self.terms = Terms(problem)
        self.count = len(problem.y)
        self.by_product = self.terms.size <= min(MAX_PRODUCT_TERMS, self.count)
        if self.by_product:
            self.first, self.second, self.places = self.terms.distinct_products()

    def blocking(self, n_queries: int, n_values: int) -> tuple[int, bool]:
        """How many queries to fit at once, and whether threads would help."""
        size, columns = self.terms.size, self.problem.X.shape[1]
        kept = n_values * max((size + 2) ** 2 * self.by_product, size, columns)
        return MEMORY // 2 // kept, n_queries * (n_values * self.count + 20 * kept) > MEMORY

    def fit(self, queries: Floats, taus: Floats, left_out: Rows | None) -> tuple[Floats, Floats]:
        """Predictions (taus, queries) and slopes (taus, queries, columns)."""
        predictions = np.empty((len(taus), len(queries)))
        slopes = np.empty((len(taus), *queries.shape))
        for block, around in self.space.blocks(queries, taus, left_out):
            planes = self._planes(around, self.terms.of(queries[block]))
            predictions[:, block], slopes[:, block] = self.terms.tangents(planes, queries[block])
        return predictions, slopes

    def kernel_weights(self, queries: Floats, tau: Floats) -> Floats:
        weights = np.zeros((len(queries), self.count))
        for block, around in self.space.blocks(queries, tau, None) if len(queries) else ():
            weights[np.ix_(block, around.rows)] = around.weights(around.remoteness, 0, slice(None))
        return self._discounted(weights, slice(None))

    def influence(self, queries: Floats, tau: Floats) -> Floats:
        """wᵢ·(1 + (rowᵢ − mean)·C⁻¹·(query − mean)), for weights that sum to 1."""
        influence = self.kernel_weights(queries, tau)
        influence /= influence.sum(axis=1, keepdims=True)
        if np.isnan(influence).any():
            return influence
        width = self.terms.size + 2
        for block in slices(len(queries), 8 * CACHE // (width * max(self.count, width))):
            weights = influence[block]
            origins = self._origins(weights.argmax(axis=1))
            rows = np.broadcast_to(np.arange(self.count), weights.shape)
            means, covariances = centred(self._moments(rows, weights, origins))
            offsets = self.terms.of(queries[block]) - origins[:, 0, 1:-1] - means[:, :-1]
            pull, _ = solve(covariances[:, :-1, :-1], offsets, self.problem.ridge)
            for tile in slices(self.count, MEMORY // width):
                spread = (self.terms.rows(tile) - origins)[..., 1:-1] - means[:, None, :-1]
                weights[:, tile] *= 1 + np.einsum("bnp,bp->bn", spread, pull)
        return influence

    def _planes(self, around: Neighbourhoods, asked: Floats) -> Planes:
        """A plane for each (value, query), or NaN in an empty kernel. `asked` has their terms."""
        shape, size = around.limits.shape, self.terms.size
        planes = Planes(np.zeros((*shape, size)), np.full(shape, np.nan), np.zeros((*shape, size)))

        def store(values: Rows, queries: Rows, found: Planes) -> None:
            for whole, part in zip(planes, found, strict=True):
                whole[values, queries] = part

        sample = np.ascontiguousarray(around.remoteness[:, :: 1 + len(around.rows) // 128])
        shares = np.array([(sample < limits[:, None]).mean(axis=1) for limits in around.limits])
        is_wide = (shares.mean(axis=1) > 0.1) & self.by_product
        done = (shares > 0) & is_wide[:, None]
        if done.any():
            moments = self._moments_by_product(around, np.flatnonzero(is_wide))[done[is_wide]]
            values, queries = np.nonzero(done)
            moments = moments.take(self.places, axis=1)
            found, accurate = planes_from_moments(moments, self.problem.ridge, asked[queries])
            store(values, queries, found)
            done[values, queries] = accurate

        values, queries = np.nonzero(~done)
        for part in slices(len(values), MEMORY // len(around.rows)):
            for result in self._planes_by_gathering(around, values[part], queries[part]):
                store(*result)
        return planes

    def _moments_by_product(self, around: Neighbourhoods, values: Rows) -> Floats:
        """(values, queries, distinct products)"""
        weigh, n_queries = around.weigher(values), len(around.nearest)
        moments = np.zeros((len(values), n_queries, len(self.first)))
        for tile in slices(len(around.rows), TILE):
            rows = around.rows[tile]
            columns = np.ascontiguousarray(self.terms.rows(rows).T)
            products = columns[self.first]
            products *= self._discounted(columns, rows)[self.second]
            for some in slices(n_queries, 64 * TILE // len(rows) // len(values)):
                sums = weigh(some, tile).reshape(-1, len(rows)) @ products.T
                moments[:, some] += sums.reshape(len(values), -1, len(products))
        return moments

    def _planes_by_gathering(
        self, around: Neighbourhoods, values: Rows, queries: Rows
    ) -> Iterator[tuple[Rows, Rows, Planes]]:
        inside = around.remoteness[queries] < around.limits[values, queries, None]
        members = np.flatnonzero(inside)
        bounds = np.searchsorted(members, np.arange(len(values) + 1) * len(around.rows))
        budget = 2 * CACHE if self.by_product else 8 * CACHE // (self.terms.size + 2)
        for pairs, places, real in padded_runs(bounds[:-1], np.diff(bounds), budget):
            value, query = values[pairs], queries[pairs]
            near = members[places] - pairs[:, None] * len(around.rows)
            weights = around.weights(around.remoteness[query[:, None], near], value, query) * real
            rows = around.rows[near]
            weights = self._discounted(weights, rows)
            origins = self._origins(around.nearest[query])
            if rows.shape[1] <= self.terms.size:
                shifted = self.terms.rows(rows) - origins
                found = planes_from_few_rows(shifted, weights, self.problem.ridge)
            else:
                moments = self._moments(rows, weights, origins)
                found, _ = planes_from_moments(moments, self.problem.ridge)
            centres, levels = found.centres + origins[:, 0, 1:-1], found.levels + origins[:, 0, -1]
            yield value, query, Planes(centres, levels, found.slopes)

    def _discounted(self, weights: Floats, rows: Rows | slice) -> Floats:
        return weights if self.problem.weights is None else weights * self.problem.weights[rows]

    def _origins(self, rows: Rows) -> Floats:
        origins = self.terms.rows(rows[:, None])
        origins[..., 0] = 0  # the column of ones stays
        return origins

    def _moments(self, rows: Rows, weights: Floats, origins: Floats) -> Floats:
        width = origins.shape[-1]
        moments = np.zeros((len(rows), width, width))
        for tile in slices(rows.shape[1], max(4 * CACHE // (width * len(rows)), 2 * width)):
            shifted = self.terms.rows(rows[:, tile])
            shifted -= origins
            moments += weighted_moments(shifted, weights[:, tile])
        return moments
