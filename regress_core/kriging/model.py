"""Kriging under settled settings: predictions, their weights, and exact leave-one-out."""

from collections.abc import Iterator

import numpy as np

from regress_core.batches import slices
from regress_core.checks import Floats, Rows
from regress_core.kriging.covariance import ROUNDING, Covariance, Observations, Sites
from regress_core.kriging.patches import Patches
from regress_core.kriging.solution import Trend, precision

MOST_PATCH_ROWS = 2048
WORK = 1e11  # rows × (rows a patch)², to which the time of a fit is proportional
TREND_CELLS = 8e6  # rows × terms; beyond it, the trend rests on evenly spread patches
BLOCK_ROWS = 1024


class Kriging:
    """A trend shared by all rows, plus the departures from it in the query's own patch."""

    def __init__(self, covariance: Covariance, X: Floats, observed: Observations) -> None:
        self.covariance, self.X, self.observed = covariance, X, observed
        patch_rows = int(np.clip(np.sqrt(WORK / len(X)), 128, MOST_PATCH_ROWS))
        self.patches = Patches(self._points(X), patch_rows)
        # With C the covariance of the targets y, these are C⁻¹y and the diagonal of C⁻¹.
        self._pulls, self._precisions = np.empty((2, len(X)))

        patches = self.patches.rows
        stride = int(np.ceil(len(X) * len(covariance.penalties) / TREND_CELLS))
        self._trend_patches: list[tuple[Rows, Floats]] = []
        self.trend = Trend(covariance, map(self._add_to_trend, patches[::stride]))
        for rows, weighted_basis in self._trend_patches:
            self._pulls[rows] -= weighted_basis @ self.trend.coefficients
            leverage = weighted_basis @ self.trend.uncertainty
            self._precisions[rows] -= np.einsum("ij,ij->i", leverage, weighted_basis)
        for place, rows in enumerate(patches):
            if place % stride:
                sites, inverse = self._solve(rows)
                departures = observed.means[rows] - sites.basis @ self.trend.coefficients
                self._pulls[rows], self._precisions[rows] = inverse @ departures, np.diag(inverse)

    def predict(self, queries: Floats) -> Floats:
        predicted = np.empty(len(queries))
        for rows, members in self._visits(queries):
            sites = self.sites(self.X[rows])
            for part in slices(len(members), BLOCK_ROWS):
                block = members[part]
                asked = self.sites(queries[block])
                links = self.covariance.between(asked, sites, self.observed[rows])
                predicted[block] = asked.basis @ self.trend.coefficients + links @ self._pulls[rows]
        return predicted

    def influence(self, queries: Floats) -> Floats:
        """(queries, distinct rows)"""
        weights = np.zeros((len(queries), len(self.X)))
        left_to_trend = np.empty((len(queries), len(self.trend.coefficients)))
        for rows, members in self._visits(queries):
            sites, inverse = self._solve(rows)
            asked = self.sites(queries[members])
            local = self.covariance.between(asked, sites, self.observed[rows]) @ inverse
            weights[np.ix_(members, rows)] = local
            left_to_trend[members] = asked.basis - local @ sites.basis
        left_to_trend = left_to_trend @ self.trend.uncertainty
        for rows, weighted_basis in self._trend_patches:
            weights[:, rows] += left_to_trend @ weighted_basis.T
        return weights

    def predict_without(self, rows: Rows, targets: Floats) -> Floats:
        """Each of the distinct `rows`, predicted without one of its targets."""
        predicted = self.observed.means[rows] - self._pulls[rows] / self._precisions[rows]
        (twinned,) = np.nonzero(self.observed.counts[rows] > 1)
        for part in slices(len(twinned), BLOCK_ROWS):
            # So far the row's twins were left out too: bring their mean back in.
            block = twinned[part]
            own = rows[block]
            sites, observed = self.sites(self.X[own]), self.observed[own]
            counts, deviations = observed.counts, targets[block] - observed.means
            twins = observed.means - deviations / (counts - 1)
            remeasured = observed.scatter - deviations**2 * counts / (counts - 1) > ROUNDING
            doubt = np.maximum(1 / self._precisions[own] - sites.noise(counts), 0)
            trust = (doubt + remeasured * sites.shared_noise) / (doubt + sites.noise(counts - 1))
            predicted[block] += trust * (twins - predicted[block])
        return predicted

    def effects(self, rows: Rows) -> Floats:
        """The variance, over `rows`, that each column brings to the predictions."""
        columns, sites = self.covariance.columns, self.sites(self.X[rows])
        terms = sites.basis * self.trend.coefficients
        owner = np.concatenate([np.arange(len(columns.used)), columns.owner[columns.bends]])
        by_trend = np.var(terms[:, 1:] @ np.eye(len(columns.used))[owner], axis=0)
        local = np.var(self.predict(self.X[rows]) - terms.sum(axis=1))
        *own_spreads, level_spread = sites.points.var(axis=0)
        in_level = columns.pilot.slopes**2 + np.finfo(float).tiny
        spreads = own_spreads + level_spread * in_level / in_level.sum()
        return np.asarray(by_trend + local * spreads / spreads.sum())

    def sites(self, X: Floats) -> Sites:
        return self.covariance.sites(self.covariance.columns.features(X))

    def _points(self, X: Floats) -> Floats:
        columns = self.covariance.columns
        points = np.empty((len(X), len(columns.used) + 1))
        for block in slices(len(X), BLOCK_ROWS):
            points[block] = self.covariance.points(columns.features(X[block]))
        return points

    def _solve(self, rows: Rows) -> tuple[Sites, Floats]:
        sites = self.sites(self.X[rows])
        return sites, precision(self.covariance.among(sites), sites, self.observed[rows])

    def _add_to_trend(self, rows: Rows) -> tuple[Floats, Floats, Floats]:
        sites, inverse = self._solve(rows)
        targets, weighted_basis = self.observed.means[rows], inverse @ sites.basis
        self._pulls[rows], self._precisions[rows] = inverse @ targets, np.diag(inverse)
        self._trend_patches.append((rows, weighted_basis))
        return sites.basis, weighted_basis, targets

    def _visits(self, queries: Floats) -> Iterator[tuple[Rows, Rows]]:
        """Each patch that holds a query: its rows, and its queries."""
        located = self.patches.locate(self._points(queries))
        return (pair for pair in zip(self.patches.rows, located, strict=True) if len(pair[1]))
