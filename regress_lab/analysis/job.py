"""The whole job, from one record of settings.

The page, the command line, the report and the script all read an `Analysis`, so they agree.
"""

import contextlib
import copy
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import pandas as pd

from regress_core import InputError
from regress_core.engine import Learn, Rows, one_blas_thread
from regress_lab.analysis import candidates, questions
from regress_lab.analysis.candidates import VARIANTS, Setting
from regress_lab.analysis.cautions import Caution, find_cautions
from regress_lab.analysis.effects import Effects, find_effects
from regress_lab.analysis.errors import Error
from regress_lab.analysis.future import next_rows
from regress_lab.analysis.importance import error_rises
from regress_lab.analysis.predictions import Outlook, Predictions
from regress_lab.analysis.predictor import Predictor
from regress_lab.analysis.questions import Question
from regress_lab.analysis.routing import predict_rows
from regress_lab.analysis.scores import Score, cross_validate, score_test_rows
from regress_lab.analysis.sentences import about_the_question, about_the_verdict
from regress_lab.analysis.verdict import Verdict, in_sentence, judge, looking_ahead, with_unit
from regress_lab.settings import ModelChoice, Reading, Settings
from regress_lab.studies.explanation import Explanation, explain
from regress_lab.studies.progress import Watcher, unwatched
from regress_lab.studies.study import Source, Study
from regress_lab.tables.build import structure_of
from regress_lab.tables.frames import as_table
from regress_lab.tables.new_rows import NewRows, read_new_rows
from regress_lab.tables.structure.find import Structure
from regress_lab.tables.table import Table
from regress_lab.wording import counted, named

T = TypeVar("T")
MOST_EFFECTS = 9


class Analysis:
    """The answer to one question. Each part is computed when first read."""

    def __init__(
        self, study: Study, model: ModelChoice, structure: Structure | None = None
    ) -> None:
        self.study, self.table = study, study.source.table
        self.dataset = replace(study.dataset, settings=replace(study.dataset.settings, model=model))
        self.question = questions.question_of(self.dataset.settings)
        self.scores: dict[str, Score] = {}  # those computed so far
        self._in_full: dict[str, Score] = {}  # held here too, as the cache may let one go
        self._outlook: Outlook | None = None  # of the later rows in hand, if there are any
        self._known = study.source.known.get(self.dataset.task, {})
        work = partial(structure_of, self.table, study.dataset)
        self.structure = structure or self._step(("structure",), "Looking at the rows", work)
        self.clock = self.structure.timeline.clock if self.structure.timeline else None
        self.seen = questions.as_models_see(study.dataset, self.table, self.clock)
        self._blind = self.seen.trained_on(self.seen.train)

    @cached_property
    def titles(self) -> dict[str, str]:
        """The models that are compared, simplest first."""
        return candidates.titles_for(self.seen)

    def score(self, name: str) -> Score:
        """One model, cross-validated on the training rows."""
        if name not in self.scores:
            work = partial(cross_validate, self._blind, name)
            self.scores[name] = self._step(("score", name), f"Scoring {in_sentence(name)}", work)
        return self.scores[name]

    def in_full(self, name: str) -> Score:
        """The error to quote. Subjects and periods are few, so theirs is measured on every row."""
        if self.question == "like" or len(self.seen.train) == len(self.seen.fitted_rows):
            return self.score(name)
        if name not in self._in_full:
            work = partial(cross_validate, self.seen.trained_on(self.seen.fitted_rows), name)
            doing = f"Scoring {in_sentence(name)} on every row"
            self._in_full[name] = self._step(("in full", name), doing, work)
        return self._in_full[name]

    def quoted(self, name: str) -> Error:
        return self.in_full(name).error.times(self._outlook.spread if self._outlook else 1)

    def off_by(self, name: str) -> str:
        """The error to quote, in words. A forecast's depends on how far ahead it looks."""
        horizon = self._outlook.horizon if self._outlook else self.in_full(name).horizon
        return with_unit(self.dataset, self.quoted(name)) + looking_ahead(self.dataset, horizon)

    @property
    def error(self) -> Error:
        """The error to quote for the model that predicts."""
        return self.quoted(self.model)

    @property
    def verdict(self) -> Verdict:
        name = self._comparison.recommended
        headline = f"Use {in_sentence(name)}: it is typically off by {self.off_by(name)}."
        return replace(self._comparison, headline=headline)

    @cached_property
    def _comparison(self) -> Verdict:
        work = partial(judge, self._blind, [self.score(name) for name in self.titles])
        return self._step(("verdict",), "Comparing the models", work)

    @property
    def model(self) -> str:
        """The model that predicts: the recommended one, unless the settings name another."""
        wanted = self.dataset.settings.model
        return wanted if wanted in self.titles else self._comparison.recommended

    @cached_property
    def test(self) -> Score | None:
        if len(self.dataset.test) == 0:
            return None

        def work() -> Score:
            score = self.score(self.model)
            is_tuned = score.serves_all and not self.setting
            learn = score.learners[-1] if is_tuned else self._learner(self.seen.train)
            return score_test_rows(self.seen, self.model, learn)

        return self._step(("test", self.model), "Scoring the test rows", work)

    @cached_property
    def setting(self) -> Setting | None:
        """The k or τ of the model that predicts, if it has one."""
        if self.model not in VARIANTS or not self._blind.can_validate(self._blind.train):
            return None
        study = replace(self.study.without_test_rows(), dataset=self._blind)
        work = partial(candidates.as_on_its_page, study, self.model)
        return self._step(("setting", self.model), "Choosing the setting", work)

    @cached_property
    def cautions(self) -> list[Caution]:
        work = partial(find_cautions, self._blind, self.score(self.model))
        return self._step(("cautions", self.model), "Looking for giveaways", work)

    @cached_property
    def predictor(self) -> Predictor:
        rows, score = self.seen.fitted_rows, self.in_full(self.model)

        def work() -> Predictor:
            if tuning := self._known.get(("tuning", self.model)):
                fitted = candidates.with_stored_tuning(self.seen, rows, tuning)
            else:
                fitted = self._learner(rows)(rows)
            about = candidates.describe(self.seen, self.model, fitted)
            return Predictor(self.seen.trained_on(rows), fitted, score, about)

        return self._step(("predictor", self.model), f"Fitting {counted(len(rows), 'row')}", work)

    @cached_property
    def importances(self) -> pd.Series:
        """How much the error grows when each variable is shuffled; largest first."""
        work = partial(error_rises, self._blind, self.score(self.model))
        return self._step(("importances", self.model), "Weighing the variables", work)

    @cached_property
    def effects(self) -> Effects:
        """Those of the most important variables."""
        names = (
            self.importances.index[:MOST_EFFECTS] if len(self.seen.names) > 1 else self.seen.names
        )
        predictor = self.predictor
        work = partial(find_effects, predictor.dataset, predictor.predict, list(names))
        return self._step(("effects", self.model), "Finding the effects", work)

    @cached_property
    def others(self) -> list["Analysis"]:
        """The analyses of the other questions that this table can be asked."""
        found, every = [], questions.settings_by_question(self.structure, self.dataset.settings)
        for question, settings in every.items():
            if question != self.question:
                with contextlib.suppress(InputError):  # such as too few subjects to hold some out
                    study = self.study.source.study(replace(settings, model="recommended"))
                    study = study.without_test_rows() if self.study.hidden_test_rows else study
                    found.append(Analysis(study, self.dataset.settings.model, self.structure))
        return found

    @property
    def choices(self) -> dict[Question, Settings]:
        """The questions that this table can be asked, and the settings that ask each."""
        return {
            question: self.asking(question).dataset.settings
            for question in questions.QUESTIONS
            if self.asking(question).question == question
        }

    def asking(self, question: Question) -> "Analysis":
        """The same table's analysis for another question, if it can be asked that."""
        return next((each for each in self.others if each.question == question), self)

    def led_by(self, predictions: Predictions) -> "Analysis":
        """The analysis that speaks for these rows, with the error that they are likely to have."""
        lead = copy.copy(self.asking(predictions.leading_question))
        lead.others = [each for each in (self, *self.others) if each.question != lead.question]
        lead._outlook = predictions.outlook if lead.question == "later" else None
        return lead

    def sentences(self) -> list[str]:
        """What follows the headline: its reasons, its question, and other errors."""
        return about_the_verdict(self) + about_the_question(self)

    @property
    def summary(self) -> str:
        """The model that predicts, and its error, in a sentence."""
        rows, model = questions.in_words(self.structure, self.question), in_sentence(self.model)
        return f"For {rows}, {model} is typically off by {self.off_by(self.model)}."

    def next_rows(self, count: int) -> pd.DataFrame:
        """The next `count` times of a series, for `predict`. Fill in any other variables."""
        later = self.asking("later").dataset
        if later.timeline is None:
            raise InputError(
                "These rows do not seem to follow each other in time, so none comes next. "
                "Split them by time to forecast all the same."
            )
        return next_rows(self.table, later, later.timeline, count)

    def needed_in(self, rows: pd.DataFrame) -> list[str]:
        """The variables that are empty in some next rows, though the forecast depends on them."""
        if self.asking("later").model in ("mean", "last", "season"):
            return []
        return [name for name in rows if rows[name].isna().any()]

    def forecast(self, count: int) -> Predictions:
        """The next `count` steps of a series that needs no other variable."""
        if needed := self.needed_in(rows := self.next_rows(count)):
            raise InputError(
                f"This forecast needs future values of {named(needed)}. Give them as new rows to "
                "predict, or leave those columns out."
            )
        return self.asking("later").predict(rows)

    def read(self, data: bytes, reading: Reading | None = None) -> Table:
        """A file of rows to predict, with doubtful numbers and dates read as in the table."""
        return read_new_rows(self.table, data, reading)

    def predict(self, rows: NewRows) -> Predictions:
        """Each row gets the model and the interval that were validated for its own kind."""
        with one_blas_thread():
            return predict_rows(self, read_new_rows(self.table, rows))

    def explain(self, predictions: Predictions, position: int) -> Explanation:
        """The rows of the table that weigh most in one prediction."""
        predictor = self.asking(predictions.questions[position].item()).predictor
        return explain(predictor.fit.model, predictor.dataset.train, predictions.queries[position])

    def _learner(self, rows: Rows) -> Learn:
        """How the model that predicts is fitted to `rows`."""
        if self.setting:
            return partial(candidates.as_seen_by(self._blind, self.model).fit, self.setting.model)
        return candidates.learner(self._blind, self.model, rows)

    def _step(self, key: tuple[Hashable, ...], doing: str, work: Callable[[], T]) -> T:
        """Hiding or revealing the test rows changes no step, so both share one result."""
        if key in self._known:
            return self._known[key]
        with one_blas_thread():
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
    return Analysis(Source.of_table(as_table(table), settings, watcher).study(), settings.model)
