"""Errors that flatter: beside the usual estimate, a stricter one, each with its question."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.analysis.errors import Error
from regress_lab.analysis.scores import Score, cross_validate
from regress_lab.analysis.structure import Pattern, find_giveaways, find_groups, find_time_order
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
_USELESS = "By the stricter test, it does no better than the mean."
_AFRESH = "The models are then tuned and compared for that job, and may do better than here."


@dataclass(frozen=True)
class Suspicion:
    kind: str  # "time", "groups" or "giveaway"
    finding: str
    questions: tuple[str, str]  # what the usual error answers, and what the strict one does
    advice: str
    remedy: Settings | None  # the settings that follow the advice


@dataclass(frozen=True)
class Caution(Suspicion):
    usual: Score = field(repr=False)
    strict: Score = field(repr=False)

    @property
    def answers(self) -> dict[str, Error]:
        return dict(zip(self.questions, (self.usual.error, self.strict.error), strict=True))

    def beyond(self, table: Table, rows: pd.DataFrame) -> NDArray[np.bool_]:
        """Which new rows say that they are later than the table's, or of a new group."""
        name = self.remedy.split_column if self.remedy and self.kind != "giveaway" else None
        if name is None or (given := find_column(name, rows.columns)) is None:
            return np.zeros(len(rows), dtype=bool)
        if self.kind == "groups":
            return ~rows[given].isin(table.frame[name]).to_numpy()
        return Variable(name, "date").from_user(rows[given]) > np.nanmax(read_times(table, name))


def find_cautions(table: Table, dataset: Dataset, usual: Score) -> list[Caution]:
    """Score the model again under each suspicion, and keep those that make a difference."""
    cautions = []
    for suspicion, stricter in _suspicions(table, dataset):
        strict = cross_validate(stricter, usual.name)
        if strict.error.rmse > NOTABLE * usual.error.rmse:
            if strict.error.rmse >= cross_validate(stricter, "mean").error.rmse:
                suspicion = replace(suspicion, advice=f"{_USELESS} {suspicion.advice}")
            cautions.append(Caution(**vars(suspicion), usual=usual, strict=strict))
    return cautions


def _suspicions(table: Table, dataset: Dataset) -> Iterator[tuple[Suspicion, Dataset]]:
    """Each with the dataset that would test it."""
    split = dataset.settings.split
    groups = find_groups(table, dataset) if split in ("random", "given") else None
    order = find_time_order(table, dataset) if split != "time" else None
    in_batches = groups or split == "group"
    if order and (order.column or order.likeness > DRIFTING or not in_batches):
        yield _in_time(dataset, order)
    if groups:
        yield _in_groups(dataset, groups)
    if giveaways := find_giveaways(dataset):
        yield _given_away(dataset, giveaways)


def _in_time(dataset: Dataset, order: Pattern) -> tuple[Suspicion, Dataset]:
    remedy = replace(dataset.settings, split="time", split_column=order.column)
    suspicion = Suspicion(
        "time",
        f"The rows seem to be in time order: each resembles {order.words}.",
        ("How well does it fill a gap among known rows?", "How well does it forecast later rows?"),
        f"To forecast, split by time. {_AFRESH}",
        remedy,
    )
    times = _for_all_rows(dataset, order.labels)
    return suspicion, replace(dataset, times=times, settings=replace(remedy, folds=STRICT_FOLDS))


def _in_groups(dataset: Dataset, groups: Pattern) -> tuple[Suspicion, Dataset]:
    remedy = replace(dataset.settings, split="group", split_column=groups.column)
    way = (
        f"split by {quoted(groups.column)}. {_AFRESH}"
        if groups.column
        else "quote the stricter error."
    )
    suspicion = Suspicion(
        "groups",
        f"The rows repeat in groups: many {groups.words}.",
        (
            "How well does it predict more of a known group?",
            "How well does it predict a new group?",
        ),
        f"For new groups, {way}",
        remedy if groups.column else None,
    )
    labels = _for_all_rows(dataset, groups.labels)
    return suspicion, replace(dataset, groups=labels, settings=replace(remedy, folds=STRICT_FOLDS))


def _given_away(dataset: Dataset, columns: list[str]) -> tuple[Suspicion, Dataset]:
    names, settings = named(columns), dataset.settings
    suspicion = Suspicion(
        "giveaway",
        f"The target follows almost exactly from {names}.",
        (f"How well does it predict with {names}?", f"How well does it predict without {names}?"),
        "Leave out any column that is not known until the target is.",
        replace(settings, roles=(*settings.roles, *((name, "ignore") for name in columns))),
    )
    return suspicion, dataset.select([name for name in dataset.names if name not in columns])


def _for_all_rows(dataset: Dataset, labels: np.ndarray) -> np.ndarray:
    spread = np.zeros(len(dataset.y), labels.dtype)
    spread[dataset.train] = labels
    return spread
