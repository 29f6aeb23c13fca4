"""The whole job, from one record of settings.

The page, the command line, the report and the script all read an `Analysis`, so they agree.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from regress_core.checks import InputError, Rows
from regress_core.scoring import Learn
from regress_lab.analysis.candidates import (
    TITLES,
    VARIANTS,
    Setting,
    as_on_its_page,
    as_seen_by,
    learner,
)
from regress_lab.analysis.cautions import Caution, find_cautions
from regress_lab.analysis.predictions import (
    Predictions,
    Predictor,
    column_shares,
    fit_predictor,
    predict_rows,
)
from regress_lab.analysis.scores import Score, cross_validate, score_test_rows
from regress_lab.analysis.verdict import Verdict, in_sentence, judge, with_unit
from regress_lab.settings import ModelChoice, Reading, Settings
from regress_lab.studies.explanation import Explanation, explain
from regress_lab.studies.progress import Watcher, unwatched
from regress_lab.studies.study import Source, Study
from regress_lab.tables.frames import table_of_frame
from regress_lab.tables.new_rows import NewRows, read_new_rows
from regress_lab.tables.table import Table
from regress_lab.wording import counted

T = TypeVar("T")
# On a busy machine, the threads of BLAS wait for each other, and fits take ten times as long.
_one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


class Analysis:
    """Each part is computed when first read."""

    def __init__(self, study: Study, model: ModelChoice) -> None:
        self.study, self.table = study, study.source.table
        self.dataset = replace(study.dataset, settings=replace(study.dataset.settings, model=model))
        self.scores: dict[str, Score] = {}  # those computed so far
        self._blind = study.without_test_rows().dataset

    def score(self, name: str) -> Score:
        """One model, cross-validated on the training rows."""
        if name not in self.scores:
            work = partial(cross_validate, self._blind, name)
            self.scores[name] = self._step(("score", name), f"Scoring {in_sentence(name)}", work)
        return self.scores[name]

    def in_full(self, name: str) -> Score:
        """The error to quote."""
        return self.score(name)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self._blind, [self.score(name) for name in TITLES], self.in_full)

    @property
    def model(self) -> str:
        """The model that predicts: the recommended one, unless the settings name another."""
        named = self.dataset.settings.model
        return self.verdict.recommended if named == "recommended" else named

    @cached_property
    def test(self) -> Score | None:
        if len(self.dataset.test) == 0:
            return None

        def work() -> Score:
            tuned = None if self.setting else self.score(self.model).learn
            learn = tuned or self._learner(self.dataset.train)
            return score_test_rows(self.dataset, self.model, learn)

        return self._step(("test", self.model), "Scoring the test rows", work)

    @cached_property
    def setting(self) -> Setting | None:
        """The k or τ of the model that predicts, if it has one."""
        if self.model not in VARIANTS:
            return None
        work = partial(as_on_its_page, self.study.without_test_rows(), self.model)
        return self._step(("setting", self.model), "Choosing the setting", work)

    def _learner(self, rows: Rows) -> Learn:
        """How the model that predicts is fitted to `rows`."""
        if self.setting:
            return partial(as_seen_by(self._blind, self.model).fit, self.setting.model)
        return learner(self._blind, self.model, rows)

    @cached_property
    def cautions(self) -> list[Caution]:
        work = partial(find_cautions, self.table, self._blind, self.score(self.model))
        return self._step(("cautions", self.model), "Looking for errors that flatter", work)

    @cached_property
    def predictor(self) -> Predictor:
        score = self.in_full(self.model)
        doing = f"Fitting all {counted(len(self.dataset.y), 'row')}"
        stricter = [each.strict for each in self.cautions if each.kind != "giveaway"]
        everything = np.arange(len(self.dataset.y))

        def work() -> Predictor:
            fitted = self._learner(everything)(everything)
            return fit_predictor(self._blind, fitted, score, stricter)

        return self._step(("predictor", self.model), doing, work)

    @cached_property
    def importances(self) -> pd.Series:
        """Each variable's share in AutoLocal's predictions."""
        fit = self.predictor.fit if self.model == "auto" else None
        key = ("importances", fit is None)
        return self._step(key, "Weighing the columns", lambda: column_shares(self._blind, fit))

    def sentences(self) -> list[str]:
        """What follows the headline: the reasons for it, and the chosen model's test error."""
        sentences, chosen = list(self.verdict.reasons), in_sentence(self.model)
        if self.model != self.verdict.recommended:
            error = with_unit(self.dataset, self.in_full(self.model).error)
            sentences.append(f"You chose {chosen}, which is typically off by {error}.")
        if self.setting:
            sentences.append(self.setting.sentence(self.dataset))
        if self.test:
            rows, error = len(self.test.rows), with_unit(self.dataset, self.test.error)
            sentences.append(
                f"On {counted(rows, 'test row')}, which chose nothing, {chosen} is off by {error}."
            )
            if self.test.error.is_far_above(self.in_full(self.model).error):
                sentences.append("That is far more than in validation, so quote the test error.")
        return sentences

    def read(self, data: bytes, reading: Reading | None = None) -> Table:
        """A file of rows to predict, with doubtful numbers and dates read as in the table."""
        return read_new_rows(self.table, data, reading)

    def predict(self, rows: NewRows) -> Predictions:
        given = read_new_rows(self.table, rows)
        beyond = np.any([each.beyond(self.table, given.frame) for each in self.cautions], axis=0)
        with _one_thread():
            return predict_rows(self.dataset, self.predictor, given, beyond)

    def explain(self, predictions: Predictions, position: int) -> Explanation:
        """The rows of the table that weigh most in one prediction."""
        everything = np.arange(len(self.dataset.y))
        return explain(self.predictor.fit.model, everything, predictions.queries[position])

    def _step(self, key: tuple[Hashable, ...], doing: str, work: Callable[[], T]) -> T:
        """Hiding or revealing the test rows changes no step, so both share one result."""
        with _one_thread():
            return self.study.without_test_rows().remember(("analysis", *key), work, doing)


def analyse(
    table: Table | pd.DataFrame,
    settings: Settings | None = None,
    watcher: Watcher = unwatched,
    **changes: Any,
) -> Analysis:
    """`changes` are fields of `Settings`, as in `analyse(frame, target="price")`."""
    if unknown := sorted(changes.keys() - vars(Settings()).keys()):
        raise InputError(
            f"There is no setting {unknown[0]!r}. The settings are {', '.join(vars(Settings()))}."
        )
    settings = replace(settings or Settings(), **changes)
    if isinstance(table, pd.DataFrame):
        table = table_of_frame(table)
    elif not isinstance(table, Table):
        raise InputError(
            f"analyse needs a data frame, not this {type(table).__name__}. "
            "For a file, pass read_table(path)."
        )
    table = replace(table)  # its frame may have been edited since its roles were suggested
    return Analysis(Source.of_table(table, settings, watcher).study(), settings.model)
