"""A local model that tunes itself."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regress_core.baselines import Mean
from regress_core.checks import Floats, Rows, as_count, as_rows
from regress_core.estimator import Regressor
from regress_core.kriging.columns import Columns
from regress_core.kriging.covariance import Observations
from regress_core.kriging.model import Kriging
from regress_core.kriging.tuning import tune
from regress_core.scaling import column_scales
from regress_core.splits import first_shuffled, random_folds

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
        seed, n_columns = as_count(self.seed, "seed", least=0), self.n_features_in_
        self._mean = Mean().fit(self.X_, self.y_)
        self._unit = float(column_scales(self.y_[:, None])[0])
        self.importances_ = np.full(n_columns, 1 / n_columns)
        self.logged_ = np.zeros(n_columns, bool)
        self._kriging: Kriging | None = None
        # Equal rows become one, or each would seem to predict its twins perfectly.
        X, self._distinct_row = np.unique(self.X_, axis=0, return_inverse=True)
        if len(X) == 1 or np.ptp(self.y_) == 0:
            return

        observed = Observations.of(self._standardised(self.y_), self._distinct_row)
        sample = first_shuffled(len(X), TUNING_ROWS, seed=seed)
        columns = Columns(X, observed.means, sample)
        covariance = tune(columns, columns.features(X[sample]), observed[sample])
        self._kriging = Kriging(covariance, X, observed)
        self.logged_[columns.used] = columns.axes.logged
        effects = self._kriging.effects(sample) + np.finfo(float).tiny
        self.importances_ = np.zeros(n_columns)
        self.importances_[columns.used] = effects / effects.sum()

    def predict(self, queries: ArrayLike) -> Floats:
        matrix = self._as_queries(queries)
        if self._kriging is None:
            return self._mean.predict(matrix)
        return self._in_target_units(self._kriging.predict(matrix))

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
        shares = self._kriging.influence(matrix) / self._kriging.observed.counts
        return shares[:, self._distinct_row]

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
        return (y - self._mean.intercept_) / self._unit

    def _in_target_units(self, standardised: Floats) -> Floats:
        return self._mean.intercept_ + standardised * self._unit
