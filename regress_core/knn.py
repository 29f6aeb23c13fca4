"""k nearest neighbours, with ties shared so that the order of rows never matters."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from regress_core.batches import slices
from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_count,
    as_numbers,
    as_rows,
    check_choice,
)
from regress_core.estimator import LocalRegressor
from regress_core.neighbors import SortedSearch, search_among
from regress_core.neighbors.metric import Metric
from regress_core.scaling import column_scales


@dataclass(eq=False)
class KNN(LocalRegressor):
    """The mean target of the k rows nearest to a query, by Euclidean distance.

    Rows tied at the k-th distance share the remaining places equally. With `weights="distance"`
    the shares are multiplied by 1/d, and rows at distance zero split all the weight. `scale=True`
    measures distances in training standard deviations.

    >>> KNN(k=1).fit([2.1, 2.3, 3.0], [10, 30, 5]).predict([2.2, 2.9]).tolist()
    [20.0, 5.0]
    """

    knob: ClassVar[str] = "k"

    k: int = 5
    _: KW_ONLY
    weights: str = "uniform"
    scale: bool = False

    def _fit(self) -> None:
        X, y = self.X_, self.y_
        self._own_k()
        check_choice(self.weights, "weights", ("uniform", "distance"))
        check_choice(self.scale, "scale", (False, True))
        self.scales_ = column_scales(X) if self.scale else np.ones(X.shape[1])
        self.search_ = search_among(X, y, self.scales_)

    def _predict(self, queries: ArrayLike) -> Floats:
        return self.predict_path(queries, [self._own_k()])[0]

    def predict_loo(self, rows: Rows | None = None) -> Floats:
        return self.loo_path([self._own_k(left_out=1)], rows)[0]

    def predict_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        matrix = self._as_queries(queries)
        return _path(
            lambda ks: self.search_.means(matrix, ks, self._by_distance),
            values,
            len(self.y_),
            len(matrix),
        )

    def loo_path(self, values: ArrayLike, rows: Rows | None = None) -> Floats:
        own = as_rows(rows, len(self.y_))
        return _path(
            lambda ks: self.search_.loo_means(own, ks, self._by_distance),
            values,
            len(self.y_) - 1,
            len(own),
        )

    def training_paths(self, values: ArrayLike, rows: Rows) -> tuple[Floats, Floats]:
        own, ks = as_rows(rows, len(self.y_)), _as_ks(values)
        if not _is_ready(ks, len(self.y_) - 1):
            return super().training_paths(values, own)
        return self.search_.training_means(own, ks.astype(np.intp), self._by_distance)

    def radius_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        matrix = self._as_queries(queries)
        return _path(lambda ks: self.search_.radii(matrix, ks), values, len(self.y_), len(matrix))

    def count_path(self, queries: ArrayLike, values: ArrayLike) -> Rows:
        """How many rows have weight, in one variable: ties add some, and a hit may leave fewer."""
        if not isinstance(search := self.search_, SortedSearch):
            raise InputError("count_path needs one variable. With several, use influence.")
        x = self._as_queries(queries)[:, 0]
        radii = self.radius_path(x, values) * self.scales_[0]
        hits = search.rows_within(x, 0 * radii) * self._by_distance
        return np.where(hits, hits, search.rows_within(x, radii))

    def influence(self, queries: ArrayLike) -> Floats:
        matrix, k = self._as_queries(queries), self._own_k()
        metric = Metric(self.X_, self.scales_)
        weights = np.empty((len(matrix), len(self.X_)))
        for block in slices(len(matrix), 2**18 // self.X_.size):
            weights[block] = self._weights(matrix[block], k, metric)
        return weights

    def _weights(self, queries: Floats, k: int, metric: Metric) -> Floats:
        """The definition, applied to every row; the searches reach the same sums faster."""
        distances = metric.distances(self.X_, queries[:, None])
        sizes = metric.sizes(queries)
        radii = np.partition(distances, k - 1)[:, [k - 1]]
        slack = metric.tolerance(sizes, radii)
        nearer = distances <= radii - slack
        tied = ~nearer & (distances <= radii + slack)
        weights = nearer + tied * ((k - nearer.sum(axis=1)) / tied.sum(axis=1))[:, None]
        if self._by_distance:
            at_zero = distances <= metric.tolerance(sizes, 0)
            hit = at_zero.any(axis=1)
            weights[hit] = at_zero[hit]
            weights[~hit] *= distances[~hit].min(axis=1, keepdims=True) / distances[~hit]
        return weights / weights.sum(axis=1, keepdims=True)

    @property
    def _by_distance(self) -> bool:
        return self.weights == "distance"

    def _own_k(self, left_out: int = 0) -> int:
        k, available = as_count(self.k, "k"), len(self.y_) - left_out
        if k > available:
            raise InputError(
                f"k is {k}, but the number of training rows is {available}"
                f"{' once one is left out' if left_out else ''}. "
                + (f"Choose k between 1 and {available}." if available else "Add data.")
            )
        return k


def _as_ks(values: ArrayLike) -> Floats:
    ks = as_numbers(values, "k").reshape(-1)
    wrong = ks[(ks < 1) | (ks != np.floor(ks))]
    if wrong.size:
        raise InputError(f"k must be a whole number, at least 1, not {wrong[0]:g}.")
    return ks


def _is_ready(ks: Floats, available: int) -> bool:
    """Whether a search can take `ks` as they are: rising, and within the rows available."""
    return bool(ks.size and ks[-1] <= available and (ks[1:] > ks[:-1]).all())


def _path(
    compute: Callable[[Rows], Floats], values: ArrayLike, available: int, n_queries: int
) -> Floats:
    """Call `compute` on the possible k in rising order, and arrange its rows as `values`."""
    asked = _as_ks(values)
    if _is_ready(asked, available):
        return compute(asked.astype(np.intp))
    path, possible = np.full((len(asked), n_queries), np.nan), asked <= available
    if possible.any():
        ks, places = np.unique(asked[possible].astype(np.intp), return_inverse=True)
        path[possible] = compute(ks)[places]
    return path
