"""The chosen model, refitted on every row, and what it says for new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from regress_core import AutoLocal, FarFromData, Intervals
from regress_core.auto import TUNING_ROWS
from regress_core.checks import Floats
from regress_core.intervals import conformal_quantile
from regress_core.scoring import Fitted
from regress_lab.analysis.candidates import describe, learner
from regress_lab.analysis.gaps import gap_spreads
from regress_lab.analysis.new_rows import encode
from regress_lab.analysis.remarks import against_the_target, far_note, row_numbers
from regress_lab.analysis.scores import Score
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import distinct_names
from regress_lab.tables.new_rows import Written, with_columns, write_rows
from regress_lab.tables.prepare import Transform
from regress_lab.tables.table import Table

LEVEL = 0.9
ADDED = ("prediction", "low", "high", "far_from_data")
MANY_ROWS = 100  # if none of so many targets is negative, a new one hardly will be


@dataclass(frozen=True, eq=False)
class Predictor:
    grows: ClassVar[bool] = True

    fit: Fitted
    description: str
    intervals: Intervals
    strict_reach: float  # the least half-width for a later row, or one of a new group
    far: FarFromData


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: Table
    added: pd.DataFrame  # the four columns of ADDED
    queries: Floats  # the rows as the model saw them
    notes: tuple[str, ...]
    check: str | None  # how they compare with the target, where the rows hold it

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The user's columns, then the added ones."""
        return with_columns(self.rows, self.added)

    def file(self, suffix: str | None = None) -> Written:
        return write_rows(self.rows, self.added, suffix)


def on_every_row(dataset: Dataset) -> Dataset:
    return replace(dataset, train=np.arange(len(dataset.y)), test=dataset.test[:0])


def fit_predictor(
    dataset: Dataset, fit: Fitted, score: Score, stricter: Sequence[Score]
) -> Predictor:
    """The intervals rest on the errors in `score`, so they follow the rule of the split.

    `stricter` are the same model's scores on later rows or new groups, where those are worse.
    """
    held_out = fit.transform(dataset.X[score.rows])
    intervals = Intervals(held_out, dataset.y[score.rows], score.raw)
    # One width for all: a few periods or groups are too little to learn where errors are larger.
    reaches = (conformal_quantile(np.abs(dataset.y[s.rows] - s.raw), LEVEL) for s in stricter)
    return Predictor(
        fit,
        describe(dataset, fit),
        intervals,
        max(reaches, default=0),
        FarFromData().fit(fit.model.X_),
    )


def predict_rows(
    dataset: Dataset, predictor: Predictor, rows: Table, beyond: ArrayLike
) -> Predictions:
    """`beyond` marks rows that are later than the table's, or of a new group; far ones may be."""
    dataset = on_every_row(dataset)
    new = encode(dataset, rows.frame)
    X, blank = new.X, new.blank
    queries = predictor.fit.transform(dataset.filled(X))
    predicted = predictor.fit.model.predict(queries)
    far = predictor.far.flag(queries)
    reach = (
        predictor.intervals.around(
            queries, predicted, min(LEVEL, predictor.intervals.highest_level)
        )[1]
        - predicted
    )
    strict = (far | np.asarray(beyond)) & (reach < predictor.strict_reach)
    reach[strict] = predictor.strict_reach
    reach = np.hypot(reach, ndtri((1 + LEVEL) / 2) * gap_spreads(dataset, predictor.fit, X))
    predicted, low, high = (
        dataset.outcome.to_user(predicted + side * reach) for side in (0, -1, 1)
    )
    if len(dataset.y) >= MANY_ROWS and dataset.y.min() >= 0:
        low[(low < 0) & (predicted >= 0) & ~far] = 0

    added = [np.where(blank, np.nan, values) for values in (predicted, low, high)]
    faults = new.faults | {
        "The interval follows the caution's stricter error.": strict & ~blank,
    }
    if far.any():
        faults[far_note(dataset, X[far])] = far
    notes = [
        *rows.notes,
        *(f"{row_numbers(at)}: {note}" for note, at in faults.items() if at.any()),
    ]

    names = distinct_names([*rows.frame.columns, *ADDED], notes)[-len(ADDED) :]
    results = pd.DataFrame(dict(zip(names, [*added, far], strict=True)))
    return Predictions(
        rows, results, queries, tuple(notes), against_the_target(dataset, rows.frame, *added)
    )


def column_shares(dataset: Dataset, fit: Fitted | None) -> pd.Series:
    """Each variable's share in AutoLocal's predictions, largest first. `fit` saves a new one."""
    if fit is None:
        rows = dataset.sample(on_every_row(dataset).train, TUNING_ROWS)
        fit = learner(dataset, "auto", rows)(rows)
    assert isinstance(fit.model, AutoLocal)
    shares = fit.model.importances_
    if isinstance(fit.transform, Transform):
        shares = np.bincount(fit.transform.sources, shares).astype(float)
    return pd.Series(shares, dataset.names).sort_values(ascending=False, kind="stable")
