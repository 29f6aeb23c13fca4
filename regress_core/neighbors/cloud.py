"""k-NN in several variables."""

from collections.abc import Callable

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.neighbors.metric import Metric
from regress_core.neighbors.ranking import Ranking


class Cloud:
    def __init__(self, X: Floats, y: Floats, scales: Floats) -> None:
        self.X, self.y, self.metric = X, y, Metric(X, scales)

    def means(self, queries: Floats, ks: Rows, by_distance: bool) -> Floats:
        return self._each(queries, None, ks, lambda ranking: ranking.means(ks, by_distance))

    def loo_means(self, rows: Rows, ks: Rows, by_distance: bool) -> Floats:
        return self._each(self.X[rows], rows, ks, lambda ranking: ranking.means(ks, by_distance))

    def radii(self, queries: Floats, ks: Rows) -> Floats:
        return self._each(queries, None, ks, lambda ranking: ranking.radii(ks))

    def _each(
        self, queries: Floats, own: Rows | None, ks: Rows, read: Callable[[Ranking], Floats]
    ) -> Floats:
        result = np.empty((len(ks), len(queries)))
        step = max(2**18 // self.X.size, 1)
        for start in range(0, len(queries), step):
            block = slice(start, start + step)
            distances = self.metric.distances(self.X, queries[block, None])
            order = np.argsort(distances)
            counts = np.ones_like(order) if own is None else 1 * (order != own[block, None])
            ranking = Ranking(
                np.take_along_axis(distances, order, 1),
                counts,
                self.y[order] * counts,
                self.metric.sizes(queries[block])[:, None],
                self.metric,
            )
            result[:, block] = read(ranking).T
        return result
