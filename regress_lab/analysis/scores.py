"""One model's predictions for the rows that a plan holds out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regress_core.engine import Floats, Learn, Round, Rows, held_out, in_threads
from regress_lab.analysis.candidates import TITLES, learner
from regress_lab.analysis.errors import Error, measure
from regress_lab.studies.progress import report
from regress_lab.tables.dataset import Dataset
from regress_lab.workload import FORECAST_TUNING_SHARE, TUNING_SHARE

_Block = tuple[Rows, Floats, Floats]  # rows, their predictions and their horizons


@dataclass(frozen=True, eq=False)
class Score:
    """`rows` are positions in the dataset. `actual` and `predicted` are in the user's units."""

    name: str
    rows: Rows
    actual: Floats
    predicted: Floats
    raw: Floats  # the predictions on the model's own scale, which may be a log
    clusters: Rows | None
    horizons: Floats | None  # of forecasts: how far each lay beyond its fit's last time
    learners: tuple[Learn, ...] = ()  # how each round was fitted, with its tuning
    serves_all: bool = False  # whether the last tuning can serve all the training rows

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        name: str,
        rows: Rows,
        raw: Floats,
        clusters: Rows | None,
        horizons: Floats | None,
    ) -> "Score":
        actual, predicted = map(dataset.outcome.to_user, (dataset.y[rows], raw))
        return cls(name, rows, actual, predicted, raw, clusters, horizons)

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def residuals(self) -> Floats:
        return self.actual - self.predicted

    @property
    def horizon(self) -> float | None:
        """The furthest that a forecast looked ahead."""
        return None if self.horizons is None else float(self.horizons.max())

    @property
    def r_squared(self) -> float:
        """The share of the target's variance, on these rows, that the predictions account for."""
        spread = measure(self.actual - self.actual.mean(), None).rmse
        return 1 - min(self.error.rmse / spread, 1e100) ** 2 if spread else np.nan

    @cached_property
    def error(self) -> Error:
        return measure(self.residuals, self.clusters)


def cross_validate(dataset: Dataset, name: str) -> Score:
    """No scored row helps to tune what scores it."""

    def predict(part: tuple[Rows, list[Round]]) -> tuple[Learn, list[_Block]]:
        learn = learner(dataset, name, part[0])
        return learn, _predict(dataset, learn, part[1])

    share = TUNING_SHARE if dataset.times is None else FORECAST_TUNING_SHARE
    parts = _sharing_a_tuning(dataset.refitting_plan.rounds, share)
    learners, blocks = zip(*in_threads(predict, parts, report), strict=True)
    serves_all = len(parts[-1][0]) >= share * len(dataset.train)
    score = _score(dataset, name, [block for part in blocks for block in part])
    by_round = (learn for learn, part in zip(learners, parts, strict=True) for _ in part[1])
    return replace(score, learners=tuple(by_round), serves_all=serves_all)


def score_test_rows(dataset: Dataset, name: str, learn: Learn) -> Score:
    rounds = [Round.of(dataset.train, dataset.plan.scored_test)]
    return _score(dataset, name, _predict(dataset, learn, rounds))


def _sharing_a_tuning(rounds: Sequence[Round], share: float) -> list[tuple[Rows, list[Round]]]:
    """Runs of rounds, each with the rows that all of its rounds fit."""
    parts: list[tuple[Rows, list[Round]]] = []
    for each in rounds:
        fitted = each.fitted
        common = np.intersect1d(parts[-1][0], fitted, assume_unique=True) if parts else fitted[:0]
        if len(common) >= share * len(fitted):
            parts[-1] = common, [*parts[-1][1], each]
        else:
            parts.append((fitted, [each]))
    return parts


def _predict(dataset: Dataset, learn: Learn, rounds: Sequence[Round]) -> list[_Block]:
    times = np.zeros(len(dataset.y)) if dataset.times is None else dataset.times
    return [
        (rows, dataset.bounded(path[0]), times[rows] - times[each.fitted].max())
        for each in rounds
        for rows, path, _ in held_out(learn, dataset.X, [each])
    ]


def _score(dataset: Dataset, name: str, blocks: Sequence[_Block]) -> Score:
    rows, raw, horizons = map(np.concatenate, zip(*blocks, strict=True))
    clusters = None if dataset.plan.clusters is None else dataset.plan.clusters[rows]
    return Score.of(dataset, name, rows, raw, clusters, None if dataset.times is None else horizons)
