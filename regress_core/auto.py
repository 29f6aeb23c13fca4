"""A local model that tunes itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regress_core.baselines import Mean
from regress_core.batches import unique_rows
from regress_core.checks import Floats, Rows, as_count, as_rows
from regress_core.estimator import Regressor
from regress_core.kriging.columns import ColumnEncoding
from regress_core.kriging.covariance import Covariance, Observations
from regress_core.kriging.model import Kriging
from regress_core.kriging.onward import onward
from regress_core.kriging.tuning import restored, tune
from regress_core.scaling import column_scales
from regress_core.splits import random_folds, sample_rows

TUNING_ROWS = 4096
CALIBRATION_FOLDS = 5
# With fewer rows than either of these, the tuning flatters leave-one-out errors.
AMPLE_ROWS, AMPLE_ROWS_A_COLUMN = 600, 20


@dataclass(eq=False, kw_only=True)
class AutoLocal(Regressor):
    """A gentle trend, corrected by nearby rows under a learned distance: local kriging.

    Each prediction is `influence(queries) @ y`; the weights add up to 1, and some are negative.
    `importances_` holds each column's share in the predictions, and `logged_` marks the columns
    read on a log scale. `seed` draws the rows on which a large table is tuned.

    >>> x = np.linspace(0, 6, 40)
    >>> AutoLocal().fit(x, np.sin(x)).predict([np.pi / 2]).round(2).tolist()
    [1.0]
    """

    seed: int = 0

    def _fit(self) -> None:
        X, observed = self._start()
        covariance = self._tune(X, observed)
        self._kriging = None if covariance is None else Kriging(covariance, X, observed)

    def tuned_on(self, X: ArrayLike, y: ArrayLike) -> Callable[[Floats, Floats], "AutoLocal"]:
        """A function that fits any rows with the tuning of these, which saves most of each fit."""
        tuned = self.clone()
        tuned._take(X, y)
        covariance = tuned._tune(*tuned._start())
        centre, unit = tuned._centre, tuned._unit

        def fit(X: Floats, y: Floats) -> AutoLocal:
            model = self.clone()
            if covariance is None:
                return model.fit(X, y)
            model._take(X, y)
            model._centre, model._unit = centre, unit
            model._kriging = Kriging(covariance, *model._distinct_rows())
            return model

        return fit

    @property
    def tuning_(self) -> dict[str, list[float]] | None:
        """What tuning has learned, as plain numbers for `fit_tuned`."""
        learned = self._kriging.covariance.parameters._asdict() if self._kriging else {}
        return {name: values.tolist() for name, values in learned.items()} or None

    def fit_tuned(self, X: ArrayLike, y: ArrayLike, tuning: Mapping[str, list[float]]) -> Self:
        """Repeat an earlier fit to the same rows, from its `tuning_`."""
        self._take(X, y)
        distinct, observed = self._start()
        columns = ColumnEncoding(distinct, observed.means, self._sample(len(distinct)))
        self._kriging = Kriging(restored(columns, tuning), distinct, observed)
        return self

    def _start(self) -> tuple[Floats, Observations]:
        as_count(self.seed, "seed", least=0)
        self._centre = self._mean.intercept_
        self._unit = float(column_scales(self.y_[:, None])[0])
        return self._distinct_rows()

    def _tune(self, X: Floats, observed: Observations) -> Covariance | None:
        if len(X) == 1 or np.ptp(self.y_) == 0:
            return None
        sample = self._sample(len(X))
        columns = ColumnEncoding(X, observed.means, sample)
        return tune(columns, columns.features(X[sample]), observed[sample])

    def _distinct_rows(self) -> tuple[Floats, Observations]:
        """Equal rows become one, or each would seem to predict its twins perfectly."""
        X, self._distinct_row = unique_rows(self.X_)
        return X, Observations.of(self._standardised(self.y_), self._distinct_row)

    def _sample(self, n_rows: int) -> Rows:
        return sample_rows(np.arange(n_rows), TUNING_ROWS, seed=int(self.seed))

    @property
    def _mean(self) -> Mean:
        return Mean().fit(self.X_, self.y_)

    @property
    def importances_(self) -> Floats:
        if self._kriging is None:
            return np.full(self.n_features_in_, 1 / self.n_features_in_)
        effects = self._kriging.effects(self._sample(len(self._kriging.X))) + np.finfo(float).tiny
        used = self._kriging.covariance.columns.used
        return np.bincount(used, effects / effects.sum(), self.n_features_in_).astype(float)

    @property
    def logged_(self) -> NDArray[np.bool_]:
        logged = np.zeros(self.n_features_in_, bool)
        if self._kriging:
            columns = self._kriging.covariance.columns
            logged[columns.used] = columns.axes.logged
        return logged

    def _predict(self, queries: ArrayLike) -> Floats:
        matrix = self._as_queries(queries)
        if self._kriging is None:
            return self._mean.predict(matrix)
        return self._in_target_units(self._going_on(self._kriging.predict, matrix))

    def predict_loo(self, rows: Rows | None = None) -> Floats:
        """Each training row (or each of `rows`), predicted without it. The tuning stays fixed."""
        rows = as_rows(rows, len(self.y_))
        if self._kriging is None:
            return self._mean.predict_loo(rows)
        own, targets = self._distinct_row[rows], self._standardised(self.y_[rows])
        return self._in_target_units(self._kriging.predict_without(own, targets))

    def influence(self, queries: ArrayLike) -> Floats:
        matrix = self._as_queries(queries)
        if self._kriging is None:
            return self._mean.influence(matrix)
        shares = self._going_on(self._kriging.influence, matrix) / self._kriging.observed.counts
        return shares[:, self._distinct_row]

    def _going_on(self, answer: Callable[[Floats], Floats], queries: Floats) -> Floats:
        """Predictions or their weights, with straight trends carried on beyond the data."""
        assert self._kriging
        answers = answer(queries)
        for rows, weights, others in onward(self._kriging.predict, self._kriging.X, queries):
            (some,) = np.nonzero(weights)
            answers[rows[some]] += (weights[some] * answer(others[some]).T).T
        return answers

    def _held_out(self, rows: Rows) -> Floats:
        X, y = self.X_, self.y_
        ample = max(AMPLE_ROWS, AMPLE_ROWS_A_COLUMN * int(np.sum(self.importances_ > 0)))
        if not CALIBRATION_FOLDS <= len(y) < ample:
            return self.predict_loo(rows)
        predicted = np.empty(len(y))
        for kept, held in random_folds(len(y), CALIBRATION_FOLDS, seed=self.seed):
            predicted[held] = self.clone().fit(X[kept], y[kept]).predict(X[held])
        return predicted[rows]

    def _standardised(self, y: Floats) -> Floats:
        return (y - self._centre) / self._unit

    def _in_target_units(self, standardised: Floats) -> Floats:
        return self._centre + standardised * self._unit
