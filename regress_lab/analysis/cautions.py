"""Errors that flatter: beside the usual estimate, a stricter one, each with its question."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.analysis.errors import Error
from regress_lab.analysis.scores import Score, cross_validate
from regress_lab.analysis.structure import find_giveaways, find_groups, find_time_order
from regress_lab.settings import Settings
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import find_column
from regress_lab.tables.splitting import read_times
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable
from regress_lab.wording import named, quoted

NOTABLE = 1.1  # a stricter error must be this many times the usual one to deserve a warning
STRICT_FOLDS = 5
DRIFTING = 0.8  # a likeness of neighbours that groups written one after another seldom reach
_AFRESH = "The models are then tuned and compared for that job, and may do better than here."


@dataclass(frozen=True)
class Estimate:
    question: str
    score: Score

    @property
    def error(self) -> Error:
        return self.score.error


@dataclass(frozen=True)
class Caution:
    kind: str  # "time", "groups" or "giveaway"
    finding: str
    usual: Estimate
    strict: Estimate
    advice: str
    remedy: Settings | None  # the settings that follow the advice

    def beyond(self, table: Table, rows: pd.DataFrame) -> NDArray[np.bool_]:
        """Which new rows say that they are later than the table's, or of a new group."""
        name = self.remedy.split_column if self.remedy and self.kind != "giveaway" else None
        if name is None or (given := find_column(name, rows.columns)) is None:
            return np.zeros(len(rows), dtype=bool)
        if self.kind == "groups":
            return ~rows[given].isin(table.frame[name]).to_numpy()
        return Variable(name, "date").from_user(rows[given]) > np.nanmax(read_times(table, name))


@dataclass(frozen=True, eq=False)
class _Suspicion:
    kind: str
    finding: str
    questions: tuple[str, str]
    advice: str
    remedy: Settings | None
    stricter: Dataset


def find_cautions(table: Table, dataset: Dataset, usual: Score) -> list[Caution]:
    """Score the model again under each suspicion, and keep those that make a difference."""
    cautions = []
    for suspicion in _suspicions(table, dataset):
        # The question is how the model that predicts will fare, so it is tuned as that one is.
        tuned = suspicion.stricter if suspicion.kind == "giveaway" else dataset
        strict = cross_validate(tuned, usual.name, folded=suspicion.stricter)
        if strict.error.rmse > NOTABLE * usual.error.rmse:
            baseline = cross_validate(suspicion.stricter, "mean").error
            useless = "By the stricter test, it does no better than the mean. "
            cautions.append(
                Caution(
                    suspicion.kind,
                    suspicion.finding,
                    Estimate(suspicion.questions[0], usual),
                    Estimate(suspicion.questions[1], strict),
                    useless * (strict.error.rmse >= baseline.rmse) + suspicion.advice,
                    suspicion.remedy,
                )
            )
    return cautions


def _suspicions(table: Table, dataset: Dataset) -> Iterator[_Suspicion]:
    settings = dataset.settings
    groups = find_groups(table, dataset) if settings.split in ("random", "given") else None
    order = find_time_order(table, dataset) if settings.split != "time" else None
    in_batches = groups or settings.split == "group"
    if order and (order.column or order.likeness > DRIFTING or not in_batches):
        yield _Suspicion(
            "time",
            f"The rows seem to be in time order: each resembles {order.words}.",
            (
                "How well does it fill a gap among known rows?",
                "How well does it forecast later rows?",
            ),
            f"To forecast, split by time. {_AFRESH}",
            replace(settings, split="time", split_column=order.column),
            replace(
                dataset,
                times=_for_all_rows(dataset, order.labels),
                settings=replace(settings, split="time", folds=STRICT_FOLDS),
            ),
        )
    if groups:
        yield _Suspicion(
            "groups",
            f"The rows repeat in groups: many {groups.words}.",
            (
                "How well does it predict more of a known group?",
                "How well does it predict a new group?",
            ),
            f"For new groups, split by {quoted(groups.column)}. {_AFRESH}"
            if groups.column
            else "For new groups, quote the stricter error.",
            replace(settings, split="group", split_column=groups.column) if groups.column else None,
            replace(
                dataset,
                groups=_for_all_rows(dataset, groups.labels),
                settings=replace(settings, split="group", folds=STRICT_FOLDS),
            ),
        )
    if giveaways := find_giveaways(dataset):
        names = named(giveaways)
        yield _Suspicion(
            "giveaway",
            f"The target follows almost exactly from {names}.",
            (
                f"How well does it predict with {names}?",
                f"How well does it predict without {names}?",
            ),
            "Leave out any column that is not known until the target is.",
            replace(settings, roles=(*settings.roles, *((name, "ignore") for name in giveaways))),
            dataset.select([name for name in dataset.names if name not in giveaways]),
        )


def _for_all_rows(dataset: Dataset, labels: np.ndarray) -> np.ndarray:
    spread = np.zeros(len(dataset.y), labels.dtype)
    spread[dataset.train] = labels
    return spread
