"""k-NN in several variables: shortlist quickly, measure exactly, and redo what is in doubt."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from regress_core.batches import in_blocks
from regress_core.checks import Floats, Rows
from regress_core.neighbors.distinct_rows import DistinctRows
from regress_core.neighbors.ranking import Ranking
from regress_core.neighbors.shortlists import ByProduct, ByTree, tree_pays

Read = Callable[[Ranking, Rows], Floats]  # from a ranking, and which queries it is for

BLOCK_CELLS = 2**18
WORTH_THREADS = 4e6  # pairs of a query and a point


class ShortlistSearch:
    """Every method takes rising `ks`, and returns (ks, queries)."""

    def __init__(self, X: Floats, y: Floats, scales: Floats) -> None:
        self._X, self._y, self._points = X, y, DistinctRows(X, y, scales)

    def radii(self, queries: Floats, ks: Rows) -> Floats:
        radii = np.empty((len(queries), len(ks)))
        self._search(queries, ks[-1], radii, lambda ranking, _: ranking.radii(ks))
        return radii.T

    def means(self, queries: Floats, ks: Rows, by_distance: bool) -> Floats:
        means = np.empty((len(queries), len(ks)))
        self._search(queries, ks[-1], means, lambda ranking, _: ranking.means(ks, by_distance))
        return means.T

    def loo_means(self, rows: Rows, ks: Rows, by_distance: bool) -> Floats:
        return self.training_means(rows, ks, by_distance)[1]

    def training_means(self, rows: Rows, ks: Rows, by_distance: bool) -> tuple[Floats, Floats]:
        """Means with and without each row, from one search."""

        def read(ranking: Ranking, block: Rows) -> Floats:
            others = ranking.without(self._points.of_row[rows[block]], self._y[rows[block]])
            return np.stack([each.means(ks, by_distance) for each in (ranking, others)], axis=1)

        both = np.empty((len(rows), 2, len(ks)))
        self._search(self._X[rows], ks[-1] + 1, both, read)
        return both[:, 0].T, both[:, 1].T

    def _search(self, queries: Floats, k: int, results: Floats, read: Read) -> None:
        """Fill each query's result from a ranking that is exact up to `k`, ties included."""
        points, pending = self._points, np.arange(len(queries))
        n_points, d = points.X.shape

        def share(work: Callable[[Rows], Rows], width: int, least: int) -> Rows:
            """Each block reads every point, so it needs at `least` a few queries to pay."""
            cells = width * (d + 8)
            threaded = len(pending) * (n_points + 40 * cells) > WORTH_THREADS
            size = min(max(BLOCK_CELLS // cells, least), 1024)
            return np.concatenate(in_blocks(work, pending, size, threaded=threaded))

        def by_shortlist(finder: ByProduct | ByTree, width: int, block: Rows) -> Rows:
            shortlists, horizon = finder.shortlist(points.framed(queries[block]), width)
            ranking = points.rank(queries[block], shortlists)
            sure = ranking.reach(k) < horizon * points.unit
            if sure.any():
                results[block[sure]] = read(ranking.take(sure), block[sure])
            return block[~sure]

        def by_every_point(block: Rows) -> Rows:
            results[block] = read(points.rank(queries[block]), block)
            return block[:0]

        # The points beyond k show that the k-th is not tied, by more than the rounding.
        width, retry = int(1.01 * k) + 1, False
        while pending.size:
            if 2 * width >= n_points:
                pending = share(by_every_point, n_points, least=1)
            else:
                finder = self._finder(width, len(pending), retry)
                pending = pending[np.argsort(queries[pending, 0])]  # near queries share the cache
                pending = share(partial(by_shortlist, finder, width), width, least=256 // d)
            width, retry = 2 * width + 16, True

    def _finder(self, width: int, n_queries: int, retry: bool) -> ByProduct | ByTree:
        n_points, d = self._points.X.shape
        if tree_pays(n_points, d, width, n_queries) and self._tree:
            return self._tree
        return self._fine_product if retry else self._product

    @cached_property
    def _product(self) -> ByProduct:
        return ByProduct(self._points, np.float32)

    @cached_property
    def _fine_product(self) -> ByProduct:
        return ByProduct(self._points, np.float64)

    @cached_property
    def _tree(self) -> ByTree | None:
        try:
            return ByTree(self._points)
        except ImportError:
            return None
