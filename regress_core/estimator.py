"""What every model shares: scikit-learn's protocol, without importing it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import Floats, InputError, Rows, as_matrix, as_numbers


@dataclass(eq=False)
class Regressor(ABC):
    """A model that predicts `influence(queries) @ y`. Its settings are dataclass fields."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.X_, self.y_ = as_matrix(X, "X"), as_numbers(y, "y")
        self.n_features_in_ = self.X_.shape[1]
        self._fit()
        return self

    @abstractmethod
    def _fit(self) -> None:
        """Check the settings, and learn from `X_` and `y_`."""

    @abstractmethod
    def predict(self, queries: ArrayLike) -> Floats:
        """One prediction a query."""

    @abstractmethod
    def predict_loo(self, rows: Rows | None = None) -> Floats:
        """Each training row (or each of `rows`), predicted without that row."""

    @abstractmethod
    def influence(self, queries: ArrayLike) -> Floats:
        """The weight of each training row in each prediction: (queries, training rows)."""

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R², as in scikit-learn."""
        actual = as_numbers(y, "y")
        return float(1 - np.mean((actual - self.predict(X)) ** 2) / actual.var())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(params)
        return self

    def clone(self, **params: Any) -> Self:
        """An unfitted copy, with `params` changed."""
        return replace(self, **params)

    def _as_queries(self, queries: ArrayLike) -> Floats:
        matrix = as_matrix(queries, "queries")
        if matrix.shape[1] != self.n_features_in_:
            raise InputError(f"{matrix.shape[1]} features given, {self.n_features_in_} expected.")
        return matrix


@dataclass(eq=False)
class LocalRegressor(Regressor):
    """A model with one knob, which it can evaluate at many values for the price of a few.

    Each `*_path` returns (values, queries), with NaN where a neighbourhood holds no row.
    """

    knob: ClassVar[str]

    @abstractmethod
    def predict_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        """`predict` at each value of the knob."""

    @abstractmethod
    def loo_path(self, values: ArrayLike, rows: Rows | None = None) -> Floats:
        """`predict_loo` at each value of the knob."""

    @abstractmethod
    def radius_path(self, queries: ArrayLike, values: ArrayLike) -> Floats:
        """The size of each neighbourhood: the k-th distance, or the bandwidth.

        With `scale=True` it is in standard deviations; `scales_` holds each column's unit.
        """
