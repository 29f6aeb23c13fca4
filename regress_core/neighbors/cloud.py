"""k-NN in several variables: shortlist quickly, measure exactly, and redo what is in doubt."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.neighbors.metric import Metric
from regress_core.neighbors.ranking import Ranking
from regress_core.neighbors.screen import Screen
from regress_core.neighbors.sorting import sort_with_order, starts_of_runs
from regress_core.neighbors.threads import in_blocks
from regress_core.neighbors.tree import Tree, tree_pays

Reader = Callable[[Ranking, Rows], Floats]

BLOCK_CELLS = 2**18
FRAME_EDGE = 1e15  # squares of this fit float32


class Cloud:
    """Every method takes rising `ks`, and returns (ks, queries)."""

    def __init__(self, X: Floats, y: Floats, scales: Floats) -> None:
        self._X, self._y, self._metric = X, y, Metric(X, scales)
        self._points, self._point_of_row = _merge_copies(X)
        self._counts = np.bincount(self._point_of_row)
        self._totals = np.bincount(self._point_of_row, y)
        # The shortlists work on centred coordinates of about size 1, whatever the outliers.
        some = self._points[:: len(self._points) // 64 + 1]
        self._centre = np.sort(some, axis=0)[len(some) // 2]
        spreads = np.sort(self._metric.distances(some, self._centre))
        self._unit = spreads[len(some) // 2] or 1.0

    def radii(self, queries: Floats, ks: Rows) -> Floats:
        return self._read(lambda ranking, _: ranking.radii(ks), queries, ks[-1], len(ks))

    def means(self, queries: Floats, ks: Rows, by_distance: bool) -> Floats:
        def read(ranking: Ranking, _: Rows) -> Floats:
            return ranking.means(ks, by_distance)

        return self._read(read, queries, ks[-1], len(ks))

    def loo_means(self, rows: Rows, ks: Rows, by_distance: bool) -> Floats:
        def read(ranking: Ranking, block: Rows) -> Floats:
            return self._without(ranking, rows[block]).means(ks, by_distance)

        return self._read(read, self._X[rows], ks[-1] + 1, len(ks))

    def training_means(self, rows: Rows, ks: Rows, by_distance: bool) -> tuple[Floats, Floats]:
        """Means with and without each row, from one search."""

        def read(ranking: Ranking, block: Rows) -> Floats:
            both = ranking, self._without(ranking, rows[block])
            return np.hstack([each.means(ks, by_distance) for each in both])

        means = self._read(read, self._X[rows], ks[-1] + 1, 2 * len(ks))
        return means[: len(ks)], means[len(ks) :]

    def _without(self, ranking: Ranking, rows: Rows) -> Ranking:
        return ranking.without(self._point_of_row[rows], self._y[rows])

    def _read(self, read: Reader, queries: Floats, k: int, n_results: int) -> Floats:
        """Rank each query's k nearest rows and their ties, and `read` the rankings in blocks."""
        result = np.empty((len(queries), n_results))
        n_points, d = self._points.shape

        def settle(block: Rows) -> Rows:
            ranking, horizon = self._rank(queries[block], finder, width)
            sure = ranking.reach(k) <= horizon
            if sure.any():
                result[block[sure]] = read(ranking.take(sure), block[sure])
            return block[~sure]

        pending, width, retry = np.arange(len(queries)), int(k) + 1, False
        while pending.size:
            finder = self._finder(width, len(pending), retry)
            cells = (width if finder else n_points) * (d + 8)
            threaded = len(pending) * (n_points + 40 * cells) > 5e6
            size = min(BLOCK_CELLS // cells, 1024)
            pending = np.concatenate(in_blocks(settle, pending, size, threaded=threaded))
            width, retry = 2 * width + 16, True
        return result.T

    def _finder(self, width: int, n_queries: int, retry: bool) -> Screen | Tree | None:
        """The quickest way to a shortlist; None to rank every point."""
        n_points, d = self._points.shape
        if 2 * width > n_points:
            return None
        if tree_pays(n_points, d, width, n_queries) and self._tree:
            return self._tree
        return self._fine_screen if retry else self._screen

    def _rank(
        self, queries: Floats, finder: Screen | Tree | None, width: int
    ) -> tuple[Ranking, Floats | float]:
        """The shortlisted points in order, and a distance that all the others are beyond."""
        if finder:
            points, horizon = finder.shortlist(self._framed(queries), width)
            distances = self._metric.distances(self._points.take(points, axis=0), queries[:, None])
            order = np.argsort(distances)
            points, horizon = np.take_along_axis(points, order, axis=1), horizon * self._unit
        else:
            distances = self._metric.distances(self._points, queries[:, None])
            points = order = np.argsort(distances)
            horizon = np.inf
        counts, totals = self._counts.take(points), self._totals.take(points)
        sizes = self._metric.sizes(queries)[:, None]
        return Ranking(points, np.sort(distances), counts, totals, sizes, self._metric), horizon

    def _framed(self, points: Floats) -> Floats:
        """Clipping can only shorten a distance, so a horizon stays true."""
        framed = points - self._centre
        with np.errstate(over="ignore"):
            framed /= self._metric.scales * self._unit
        return np.clip(framed, -FRAME_EDGE, FRAME_EDGE, out=framed)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._framed(self._points), np.float32)

    @cached_property
    def _fine_screen(self) -> Screen:
        return Screen(self._framed(self._points), np.float64)

    @cached_property
    def _tree(self) -> Tree | None:
        try:
            return Tree(self._framed(self._points))
        except ImportError:
            return None


def _merge_copies(X: Floats) -> tuple[Floats, Rows]:
    """The distinct rows, and which of them each row is. A copy that is missed costs only time."""
    mixture = np.cos(np.arange(1, X.shape[1] + 1) ** 2) / X.shape[1]
    fingerprints = np.einsum("ij,j->i", X, mixture)
    if starts_of_runs(np.sort(fingerprints)).all():
        return X, np.arange(len(X))
    order = sort_with_order(fingerprints)[1]
    ordered = X.take(order, axis=0)
    new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    point_of_row = np.empty_like(order)
    point_of_row[order] = np.cumsum(new) - 1
    return ordered[new], point_of_row
