"""Locally weighted regression."""

from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from regress_core.batches import in_blocks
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
from regress_core.kernels import KERNELS
from regress_core.local_fit import Problem
from regress_core.local_fit.many_variables import ManyVariables
from regress_core.local_fit.one_variable import OneVariable
from regress_core.local_fit.outliers import COMPANY, lowess_weights, outlying
from regress_core.neighbors import search_among
from regress_core.scaling import column_scales

MAX_QUADRATIC_COLUMNS = 20  # 230 terms; a solve costs their cube, for each query and each τ

Fitter = OneVariable | ManyVariables

# Tiny bandwidths and far queries saturate to 0 or inf by design; only finite results get out.
_saturating = np.errstate(all="ignore")


@dataclass(eq=False)
class LWR(LocalRegressor):
    """Weighted least squares of degree 0, 1 or 2 around each query.

    A row at distance d has the weight `KERNELS[kernel].weight(d / bandwidth)`. The bandwidth is
    `tau` or, with `neighbors=m`, `tau` times the distance to the m-th nearest row. `scale`
    measures distances in training standard deviations. `ridge` is added to the weighted variance
    of each term, measured in those too, so it shrinks the slopes and leaves the level alone.

    `robust=True` gives no weight to rows that lie far outside the noise around them, whatever
    `tau` is, and leaves clean rows alone. `robust="lowess"` uses Cleveland's three rounds of
    bisquare weights, as R and statsmodels do. Leave-one-out keeps either kind of weight fixed.

    >>> LWR(tau=0.01).fit([0, 1, 2], [0, 10, 0]).predict([0.25, 1.5]).round(9).tolist()
    [2.5, 5.0]
    """

    knob: ClassVar[str] = "tau"

    tau: float = 1.0
    _: KW_ONLY
    degree: int = 1
    kernel: str = "gaussian"
    neighbors: int | None = None
    ridge: float = 0.0
    scale: bool = False
    robust: bool | str = False

    @_saturating
    def _fit(self) -> None:
        self._check_settings()
        columns = self.n_features_in_
        deviations = column_scales(self.X_) if self.scale or self.ridge or columns > 1 else None
        self.scales_ = deviations if deviations is not None and self.scale else np.ones(columns)
        # The fits see y within ±4, so that no sum overflows and a constant comes back unchanged.
        self._y_unit = np.ldexp(0.5, np.frexp(max(self.y_.max(), -self.y_.min()))[1])
        self._y_centre = np.median(self.y_[:: 1 + len(self.y_) // 256] / self._y_unit)
        problem = Problem(
            X=self.X_,
            y=self.y_ / self._y_unit - self._y_centre,
            scales=self.scales_,
            deviations=self.scales_ if deviations is None else deviations,
            kernel=KERNELS[self.kernel],
            degree=int(self.degree),
            neighbors=self.neighbors and int(self.neighbors),
            ridge=float(self.ridge),
        )
        if self.robust and self.robust != "lowess":
            problem = replace(
                problem, weights=(~outlying(_one_axis(problem), self.y_)).astype(float)
            )
        self._fitter = _fitter_for(problem)
        self._reweighted = np.nan, self._fitter

    def row_weights(self) -> Floats:
        """How much each training row counts, from 0 to 1. Without `robust`, all count fully."""
        weights = self._fitter_at(self.tau).problem.weights
        return np.ones(len(self.y_)) if weights is None else weights.copy()

    def _fitter_at(self, tau: float) -> Fitter:
        """Cleveland's weights come from the residuals, so each τ has its own."""
        if self.robust != "lowess":
            return self._fitter
        known, fitter = self._reweighted
        if known != tau:
            problem, taus = self._fitter.problem, _as_taus([tau])

            def residuals(weights: Floats | None) -> Floats:
                weighted = _fitter_for(replace(problem, weights=weights))
                return self.y_ - self._path_by(weighted, self.X_, taus, None, False)[0][0]

            fitter = _fitter_for(replace(problem, weights=lowess_weights(residuals)))
            self._reweighted = tau, fitter
        return fitter

    def _predict(self, queries: ArrayLike) -> Floats:
        return self._complete(self.predict_path(queries, [self.tau])[0], "query")

    def predict_loo(self, rows: Rows | None = None) -> Floats:
        """Each training row (or each of `rows`), predicted without it. The scaling stays fixed."""
        return self._complete(self.loo_path([self.tau], rows)[0], "left-out row")

    @_saturating
    def local_line(self, queries: ArrayLike) -> tuple[Floats, Floats]:
        """Each fit's tangent at its query: intercepts at x = 0 (m,), and slopes (m, d)."""
        (predictions,), (slopes,) = self.line_path(queries, [self.tau])
        intercepts = predictions - (slopes * self._as_queries(queries)).sum(axis=1)
        return self._complete(intercepts, "query"), slopes

    @_saturating
    def influence(self, queries: ArrayLike) -> Floats:
        weights = self._fitter_at(self.tau).influence(
            self._as_queries(queries), _as_taus([self.tau])
        )
        self._complete(weights.sum(axis=1), "query")
        return weights

    @_saturating
    def kernel_weights(self, queries: ArrayLike) -> Floats:
        """(queries, training rows). The largest in a row is 1, unless the kernel holds no row."""
        weights = self._fitter_at(self.tau).kernel_weights(
            self._as_queries(queries), _as_taus([self.tau])
        )
        largest = weights.max(axis=1, keepdims=True)
        return np.divide(weights, largest, out=weights, where=largest > 0)

    def predict_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        return self._path(self._as_queries(queries), values)[0]

    def line_path(self, queries: ArrayLike, values: ArrayLike) -> tuple[Floats, Floats]:
        """Predictions (values, m) and slopes (values, m, d); NaN where the kernel holds no row."""
        return self._path(self._as_queries(queries), values, with_slopes=True)

    def loo_path(self, values: ArrayLike, rows: Rows | None = None) -> Floats:
        count = len(self.y_)
        if count < 2:
            raise InputError("Leave-one-out needs at least 2 rows, but there is 1. Add rows.")
        self._check_neighbors(count - 1, "other rows")
        left_out = as_rows(rows, count)
        return self._path(self.X_[left_out], values, left_out)[0]

    @_saturating
    def radius_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        matrix, taus = self._as_queries(queries), _as_taus(values)
        radii = np.ones(len(matrix))
        if self.neighbors is not None:
            search = search_among(self.X_, self.y_, self.scales_)
            radii = search.radii(matrix, np.array([int(self.neighbors)]))[0]
        return np.minimum(np.outer(taus, radii), np.finfo(float).max)

    def _path(
        self,
        queries: Floats,
        values: ArrayLike,
        left_out: Rows | None = None,
        *,
        with_slopes: bool = False,
    ) -> tuple[Floats, Floats]:
        taus = _as_taus(values)
        if self.robust != "lowess" or len(taus) == 0:
            return self._path_by(self._fitter, queries, taus, left_out, with_slopes)
        each = (
            self._path_by(self._fitter_at(tau[0]), queries, tau, left_out, with_slopes)
            for tau in taus[:, None]
        )
        predictions, slopes = map(np.concatenate, zip(*each, strict=True))
        return predictions, slopes

    def _path_by(
        self,
        fitter: Fitter,
        queries: Floats,
        taus: Floats,
        left_out: Rows | None,
        with_slopes: bool,
    ) -> tuple[Floats, Floats]:
        predictions = np.empty((len(taus), len(queries)))
        slopes = np.empty((*predictions.shape, self.n_features_in_ if with_slopes else 0))

        @_saturating
        def fit(block: Rows) -> None:
            own = None if left_out is None else left_out[block]
            levels, gradients = fitter.fit(queries[block], taus, own)
            for row, level in zip(predictions, levels, strict=True):
                row[block] = (level + self._y_centre) * self._y_unit
            if with_slopes:
                slopes[:, block] = gradients * self._y_unit

        if predictions.size:
            size, threaded = fitter.blocking(len(queries), len(taus))
            in_blocks(fit, np.argsort(queries[:, 0]), size, threaded=threaded)
        slopes[np.isnan(predictions)] = np.nan
        return _finite(predictions), _finite(slopes)

    def _complete(self, results: Floats, subject: str) -> Floats:
        missing = np.flatnonzero(~np.isfinite(results))
        if len(missing) == 0:
            return results
        if KERNELS[self.kernel].ends:
            raise InputError(
                f"With tau = {self.tau:g}, the {self.kernel} kernel holds no training row around "
                f"{subject} {missing[0]} ({len(missing)} of {len(results)} are affected). "
                "Raise tau, or use the gaussian kernel."
            )
        raise InputError(
            f"The fit at {subject} {missing[0]} is beyond the largest number, about 1e308. "
            "Use a query nearer the data, a lower degree or other units."
        )

    def _check_settings(self) -> None:
        if len(_as_taus([self.tau])) != 1:
            raise InputError(f"tau is {self.tau!r}. Give one number, or use predict_path.")
        check_choice(self.degree, "degree", (0, 1, 2))
        check_choice(self.kernel, "kernel", KERNELS)
        check_choice(self.scale, "scale", (False, True))
        check_choice(self.robust, "robust", (False, True, "lowess"))
        if not isinstance(self.ridge, Real) or not 0 <= self.ridge < np.inf:
            raise InputError(f"ridge is {self.ridge!r}. Choose a finite number, 0 or more.")
        self._check_neighbors(len(self.y_), "training rows")
        if self.degree == 2 and (columns := self.n_features_in_) > MAX_QUADRATIC_COLUMNS:
            raise InputError(
                f"degree 2 on {columns} variables has {columns * (columns + 3) // 2:,} terms, too "
                f"many to fit locally. Use degree 1, or at most {MAX_QUADRATIC_COLUMNS} variables."
            )

    def _check_neighbors(self, available: int, noun: str) -> None:
        if self.neighbors is not None and as_count(self.neighbors, "neighbors") > available:
            raise InputError(
                f"neighbors is {self.neighbors}, but there are only {available} {noun}. "
                f"Choose a whole number between 1 and {available}, or None."
            )


def _fitter_for(problem: Problem) -> Fitter:
    return OneVariable(problem) if problem.X.shape[1] == 1 else ManyVariables(problem)


def _one_axis(problem: Problem) -> Floats:
    """An axis along which y changes smoothly: x itself, or the mean rank of y among neighbours."""
    X, y = problem.X, problem.y
    if X.shape[1] == 1 or len(y) <= COMPANY:
        return X[:, 0]
    ranks = np.searchsorted(np.sort(y), y).astype(float)
    search = search_among(X, ranks, problem.deviations)
    return search.loo_means(np.arange(len(y)), np.array([COMPANY]), False)[0]


def _as_taus(values: ArrayLike) -> Floats:
    taus = as_numbers(values, "tau").ravel()
    if (taus <= 0).any():
        raise InputError(f"tau must be positive, but it is {taus.min():g}. Choose one above 0.")
    return taus


def _finite(results: Floats) -> Floats:
    results[np.isinf(results)] = np.nan
    return results
