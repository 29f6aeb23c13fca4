"""Kriging under tuned parameters: predictions, their weights, and exact leave-one-out."""

from collections.abc import Iterator

import numpy as np

from regress_core.batches import in_threads, slices
from regress_core.checks import Floats, Rows
from regress_core.kriging.covariance import ROUNDING, Covariance, Observations, Sites
from regress_core.kriging.patches import Patches
from regress_core.kriging.solution import Trend, solve_factored, with_noise

MOST_PATCH_ROWS = 1600
WORK = 1e11  # rows × (rows a patch)², to which the time of a fit is proportional
TREND_CELLS = 8e6  # rows × terms; beyond it, the trend rests on evenly spread patches
BLOCK_ROWS = 1024


class Kriging:
    """A trend shared by all rows, plus the departures from it in the query's own patch."""

    def __init__(self, covariance: Covariance, X: Floats, observed: Observations) -> None:
        self.covariance, self.X, self.observed = covariance, X, observed
        patch_rows = int(np.clip(np.sqrt(WORK / len(X)), 128, MOST_PATCH_ROWS))
        self.patches = Patches(self._points(X), patch_rows)
        self._pulls = np.empty(len(X))  # C⁻¹y, with C the covariance of the targets y

        patches = self.patches.rows
        stride = int(np.ceil(len(X) * len(covariance.penalties) / TREND_CELLS))
        self._trend_rows = np.concatenate(patches[::stride])
        solved = in_threads(self._with_basis, patches[::stride])
        self.trend = Trend(covariance, solved)
        self._weighted_basis = np.concatenate([weighted for _, weighted, _ in solved])
        self._pulls[self._trend_rows] -= self._weighted_basis @ self.trend.coefficients
        in_threads(self._around_trend, [rows for at, rows in enumerate(patches) if at % stride])

    def predict(self, queries: Floats) -> Floats:
        predicted = np.empty(len(queries))
        for rows, members in self._visits(queries):
            sites = self.sites(self.X[rows])
            for part in slices(len(members), 128):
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
            sites, lower = self._factor(rows)
            asked = self.sites(queries[members])
            links = self.covariance.between(asked, sites, self.observed[rows])
            local = solve_factored(lower, links.T).T
            weights[np.ix_(members, rows)] = local
            left_to_trend[members] = asked.basis - local @ sites.basis
        left_to_trend = left_to_trend @ self.trend.uncertainty
        weights[:, self._trend_rows] += left_to_trend @ self._weighted_basis.T
        return weights

    def predict_without(self, rows: Rows, targets: Floats) -> Floats:
        """Each of the distinct `rows`, predicted without one of its targets."""
        precisions = self._precisions(rows)
        predicted = self.observed.means[rows] - self._pulls[rows] / precisions
        (twinned,) = np.nonzero(self.observed.counts[rows] > 1)
        for part in slices(len(twinned), BLOCK_ROWS):
            # So far the row's twins were left out too: bring their mean back in.
            block = twinned[part]
            own = rows[block]
            sites, observed = self.sites(self.X[own]), self.observed[own]
            counts, deviations = observed.counts, targets[block] - observed.means
            twins = observed.means - deviations / (counts - 1)
            remeasured = observed.scatter - deviations**2 * counts / (counts - 1) > ROUNDING
            doubt = np.maximum(1 / precisions[block] - sites.noise(counts), 0)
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

    def _factor(self, rows: Rows) -> tuple[Sites, Floats]:
        sites = self.sites(self.X[rows])
        total = with_noise(self.covariance.among(sites), sites, self.observed[rows])
        return sites, np.asarray(np.linalg.cholesky(total), float)

    def _with_basis(self, rows: Rows) -> tuple[Floats, Floats, Floats]:
        (sites, lower), targets = self._factor(rows), self.observed.means[rows]
        solved = solve_factored(lower, np.column_stack([targets, sites.basis]))
        self._pulls[rows] = solved[:, 0]
        return sites.basis, solved[:, 1:], targets

    def _around_trend(self, rows: Rows) -> None:
        sites, lower = self._factor(rows)
        departures = self.observed.means[rows] - sites.basis @ self.trend.coefficients
        self._pulls[rows] = solve_factored(lower, departures)

    def _precisions(self, wanted: Rows) -> Floats:
        """The diagonal of C⁻¹ at the `wanted` rows."""
        is_wanted, diagonal = np.zeros(len(self.X), bool), np.zeros(len(self.X))
        is_wanted[wanted] = True
        for rows in self.patches.rows:
            if len(places := np.flatnonzero(is_wanted[rows])):
                units = np.equal.outer(np.arange(len(rows)), places).astype(float)
                columns = solve_factored(self._factor(rows)[1], units)
                diagonal[rows[places]] = np.diag(columns[places])
        in_trend = is_wanted[self._trend_rows]
        weighted = self._weighted_basis[in_trend]
        leverages = np.einsum("ij,ij->i", weighted @ self.trend.uncertainty, weighted)
        diagonal[self._trend_rows[in_trend]] -= leverages
        return diagonal[wanted]

    def _visits(self, queries: Floats) -> Iterator[tuple[Rows, Rows]]:
        """Each patch that holds a query: its rows, and its queries."""
        located = self.patches.locate(self._points(queries))
        return (pair for pair in zip(self.patches.rows, located, strict=True) if len(pair[1]))
