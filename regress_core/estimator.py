"""What every model shares: scikit-learn's protocol, without importing it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_examples,
    as_matrix,
    as_target,
    column_names,
    in_column_order,
)
from regress_core.intervals import Intervals, calibration_rows


class NotFittedError(InputError, AttributeError):
    """Also an AttributeError, so that `hasattr(model, "X_")` is simply false."""


@dataclass(eq=False)
class Regressor(ABC):
    """A model that predicts `influence(queries) @ y`. Its settings are dataclass fields."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._take(X, y)
        try:
            self._fit()
        except InputError:
            # A refused fit must not leave new rows beside what an earlier fit learned.
            for name in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, name)
            raise
        return self

    def _take(self, X: ArrayLike, y: ArrayLike) -> None:
        matrix, target = as_examples(X, y)
        self.X_, self.y_ = matrix.copy(), target.copy()
        self.n_features_in_ = matrix.shape[1]
        self.columns_ = column_names(X)
        self._intervals: dict[str, Intervals] = {}

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """As in scikit-learn, only a data frame whose names are all text has them."""
        if not self.columns_ or not all(isinstance(name, str) for name in self.columns_):
            raise AttributeError("The model was fitted without names for its columns.")
        return np.array(self.columns_, dtype=object)

    @abstractmethod
    def _fit(self) -> None:
        """Check the settings, and learn from `X_` and `y_`."""

    def predict(self, X: ArrayLike | None = None, *, queries: ArrayLike | None = None) -> Floats:
        """One prediction a row. scikit-learn calls the rows `X`; the other methods, `queries`."""
        rows = queries if X is None else X
        if rows is None:
            raise InputError("There are no rows to predict. Pass them as X.")
        return self._predict(rows)

    @abstractmethod
    def _predict(self, queries: ArrayLike) -> Floats: ...

    @abstractmethod
    def predict_loo(self, rows: Rows | None = None) -> Floats:
        """Each training row (or each of `rows`), predicted without that row."""

    @abstractmethod
    def influence(self, queries: ArrayLike) -> Floats:
        """The weight of each training row in each prediction: (queries, training rows)."""

    def predict_interval(self, queries: ArrayLike, level: float = 0.9) -> tuple[Floats, Floats]:
        """(low, high), meant to hold a share `level` of new targets. The first call calibrates."""
        matrix, settings = self._as_queries(queries), repr(self)
        predictions = self.predict(matrix)
        if settings not in self._intervals:
            rows = calibration_rows(len(self.y_))
            self._intervals[settings] = Intervals(
                self.X_[rows], self.y_[rows], self._held_out(rows)
            )
        return self._intervals[settings].around(matrix, predictions, level)

    def _held_out(self, rows: Rows) -> Floats:
        """The predictions whose errors set the intervals; NaN where there is none."""
        return self.predict_loo(rows)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R². As in scikit-learn, a constant target scores 1 if it is hit and 0 if not."""
        predicted = self.predict(X)
        actual = as_target(y, len(predicted))
        if len(actual) == 0:
            raise InputError("X has 0 rows. Give at least one row to score.")
        if np.ptp(actual) == 0:
            return float(np.allclose(predicted, actual, rtol=1e-12, atol=0))
        # hypot sums squares without overflow.
        ratio = float(np.hypot.reduce(actual - predicted) / np.hypot.reduce(actual - actual.mean()))
        return 1 - ratio * ratio

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """A fitted model is fitted again on its rows or, if that is refused, stays as it was."""
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise InputError(
                f"{type(self).__name__} has no setting {unknown[0]!r}. "
                f"Its settings are: {', '.join(known) or 'none'}."
            )
        if "X_" in vars(self):
            changed = replace(self, **params).fit(self.X_, self.y_)
            params = vars(changed) | {"columns_": self.columns_}
        vars(self).update(params)
        return self

    def clone(self, **params: Any) -> Self:
        """An unfitted copy, with `params` changed."""
        return replace(self).set_params(**params)

    def _as_queries(self, queries: ArrayLike) -> Floats:
        matrix = as_matrix(in_column_order(queries, self.columns_), "queries")
        if matrix.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {matrix.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input. Reshape your data to one row a query."
            )
        return matrix

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    if not TYPE_CHECKING:  # or mypy would accept any misspelt attribute

        def __getattr__(self, name: str) -> Any:
            learned = name.endswith("_") != name.startswith("_")
            if learned and "X_" not in vars(self):
                raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit first.")
            return object.__getattribute__(self, name)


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

    def training_paths(self, values: ArrayLike, rows: Rows) -> tuple[Floats, Floats]:
        """Training rows predicted with and without themselves; a method may share the work."""
        return self.predict_path(self.X_[rows], values), self.loo_path(values, rows)

    def _held_out(self, rows: Rows) -> Floats:
        return np.asarray(self.loo_path([getattr(self, self.knob)], rows)[0])
