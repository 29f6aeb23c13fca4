"""The values that a lesson can quote or ask for, computed from the data in hand.

Each calls the same study as its chart, with the same arguments, so the two share one result.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt

from regress_core import KNN, LWR, ErrorCurve
from regress_core.checks import Floats
from regress_core.estimator import LocalRegressor
from regress_core.kernels import KERNELS
from regress_lab.lessons.checking import Answer, Exact, Measure, Pick
from regress_lab.lessons.probe import Probe, probe_at
from regress_lab.notation import figures
from regress_lab.studies.dimensions import spread_of_distances
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.knobs import is_curve
from regress_lab.studies.tuning import (
    STEMS_A_PAGE,
    score_baselines,
    score_mean,
    score_values,
    sweep,
    tune,
)
from regress_lab.tables.dataset import Dataset

T = TypeVar("T")
Loss = Literal["squared", "absolute", "target_weighted"]
Weights = Literal["uniform", "distance"]


class Unavailable(Exception):
    """This data cannot give the value. The message tells a student what to do."""


class Study(Protocol):
    @property
    def dataset(self) -> Dataset: ...
    @property
    def hidden_test_rows(self) -> int: ...
    def select(self, names: Sequence[str]) -> "Study": ...
    def compute(self, function: Callable[..., T], *args: Any) -> T: ...


class Case(BaseModel):
    """Which fit a quantity is about. Without k or τ, it is the one that validation chooses."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    variable: Literal["first", "two", "all", "best"] = "first"
    method: Literal["knn", "lwr"] = "knn"
    weights: Weights = "uniform"
    loss: Loss = "squared"
    k: PositiveInt | None = None
    tau: PositiveFloat | None = None
    among: tuple[PositiveFloat, ...] = ()
    query: float = 0
    distance: NonNegativeFloat = 1
    dimensions: PositiveInt = 1


@dataclass(frozen=True, eq=False)
class Subject:
    """The data that a step is about, and how the pages treat it by default."""

    study: Study
    name: str
    about: str
    usual_variable: str
    scale: bool

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.dataset.variables]

    @property
    def first_two(self) -> list[str]:
        """The usual variable and one more. Categories come last, since they give no curve."""
        ranked = sorted(
            self.dataset.variables,
            key=lambda each: (each.kind == "category", each.name != self.usual_variable),
        )
        return [variable.name for variable in ranked[:2]]

    def on(self, case: Case) -> Study:
        if case.variable == "best":
            return self.study.select([self.best_variable(case).value])
        names = {"first": self.first_two[:1], "two": self.first_two, "all": self.names}
        return self.study.select(names[case.variable])

    def model(self, case: Case) -> LocalRegressor:
        if case.method == "lwr" or case.tau:
            return LWR(scale=True)
        return KNN(1, weights=case.weights, scale=self.scale)

    def errors(self, case: Case) -> ErrorCurve:
        if case.among:
            return self._scored(case, case.among)
        if case.variable == "best":
            return self._swept(case)[self.names.index(self.best_variable(case).value)]
        return self.on(case).compute(tune, self.model(case), case.loss, False)

    def _scored(self, case: Case, values: Sequence[float]) -> ErrorCurve:
        return self.on(case).compute(score_values, self.model(case), np.array(values), case.loss)

    def _swept(self, case: Case) -> list[ErrorCurve]:
        shown = self.study.select(self.names[:STEMS_A_PAGE])
        return shown.compute(sweep, self.model(case), case.loss, True)

    def best_variable(self, case: Case) -> Pick:
        least = [curve.least for curve in self._swept(case)]
        return _lowest(self.names[:STEMS_A_PAGE], least)

    def better_weights(self, case: Case) -> Pick:
        options = ["uniform", "distance"]
        cases = [case.model_copy(update={"weights": weights}) for weights in options]
        return _lowest(options, [self.error(each, "validation").value for each in cases])

    def best(self, case: Case, part: str, method: str) -> Exact:
        curve = self.errors(case.model_copy(update={"method": method}))
        errors = self._part(curve, part)
        best = curve.best_index if part == "validation" else np.nanargmin(errors)
        return Exact(curve.values[best].item(), tuple(curve.values[_tied(errors)].tolist()))

    def error(self, case: Case, part: str) -> Measure:
        curve = self.errors(case)
        value = self._knob(case)
        if value > len(self.dataset.train) - (part == "validation") and case.k:
            raise Unavailable(_TOO_FEW_ROWS)
        if value not in curve.values:
            curve = self._scored(case, np.union1d(curve.values, [value]).tolist())
        error = self._part(curve, part)[curve.values == value].item()
        if math.isnan(error):
            raise Unavailable(_TOO_FEW_ROWS)
        return Measure(error, noise=1e-12 * self.study.compute(score_mean)[0])

    def _knob(self, case: Case) -> float:
        return case.k or case.tau or self.errors(case).best

    def _part(self, curve: ErrorCurve, part: str) -> Floats:
        return self._tested(getattr(curve, part))

    def baseline(self, part: int) -> Measure:
        return Measure(self._tested(self.study.compute(score_mean)[part]))

    def line_error(self, case: Case) -> Measure:
        return Measure(self.on(case).compute(score_baselines, case.loss).line.validation)

    def _tested(self, result: T | None) -> T:
        if result is not None:
            return result
        if self.study.hidden_test_rows:
            raise Unavailable(
                "The test error is hidden for now. When your lecturer says so, press "
                "“Reveal the test error” at the top."
            )
        raise Unavailable("This needs test rows. Keep some back under “Test split” in the sidebar.")

    def probe(self, case: Case) -> Probe:
        study = self.on(case)
        if not is_curve(study.dataset):
            raise Unavailable("This needs one numeric variable. Choose another dataset.")
        if case.k and case.k > len(self.dataset.train):
            raise Unavailable(_TOO_FEW_ROWS)
        return study.compute(probe_at, self.model(case), self._knob(case), case.query)


_TOO_FEW_ROWS = "This needs more training rows. Choose a larger dataset in the sidebar."


def _tied(errors: Sequence[float] | Floats) -> list[bool]:
    """Which errors the pages show as equal to the lowest."""
    least = figures(np.nanmin(errors))
    return [figures(error) == least for error in errors]


def _lowest(options: Sequence[str], errors: Sequence[float]) -> Pick:
    tied = [option for option, is_tied in zip(options, _tied(errors), strict=True) if is_tied]
    return Pick(options[int(np.nanargmin(errors))], tuple(options), tuple(tied))


# For quoting only.
WORDS: dict[str, Callable[[Subject, Case], str]] = {
    "dataset": lambda s, c: s.name,
    "about": lambda s, c: s.about,
    "target": lambda s, c: s.dataset.target,
    "variable": lambda s, c: " and ".join(each.name for each in s.on(c).dataset.variables),
    "folds": lambda s, c: describe_folds(s.dataset),
    "query": lambda s, c: s.probe(c).label,
}
ANSWERS: dict[str, Callable[[Subject, Case], Answer]] = {
    "rows": lambda s, c: Exact(len(s.dataset.y)),
    "training_rows": lambda s, c: Exact(len(s.dataset.train)),
    "test_rows": lambda s, c: Exact(s.study.hidden_test_rows or len(s.dataset.test)),
    "variables": lambda s, c: Exact(len(s.names)),
    "baseline_train_error": lambda s, c: s.baseline(0),
    "baseline_test_error": lambda s, c: s.baseline(1),
    "line_validation_error": Subject.line_error,
    "train_error": lambda s, c: s.error(c, "train"),
    "validation_error": lambda s, c: s.error(c, "validation"),
    "test_error": lambda s, c: s.error(c, "test"),
    "best_k": lambda s, c: s.best(c, "validation", "knn"),
    "best_k_on_train": lambda s, c: s.best(c, "train", "knn"),
    "best_k_on_test": lambda s, c: s.best(c, "test", "knn"),
    "best_tau": lambda s, c: s.best(c, "validation", "lwr"),
    "largest_k": lambda s, c: Exact(s.errors(c).values[-1].item()),
    "best_variable": Subject.best_variable,
    "better_weights": Subject.better_weights,
    "prediction": lambda s, c: s.probe(c).prediction,
    "slope": lambda s, c: s.probe(c).slope,
    "intercept": lambda s, c: s.probe(c).intercept,
    "line_slope": lambda s, c: s.probe(c).line_slope,
    "line_intercept": lambda s, c: s.probe(c).line_intercept,
    "weight": lambda s, c: Measure(float(KERNELS["gaussian"].weight(c.distance / (c.tau or 1)))),
    "nearness": lambda s, c: Measure(spread_of_distances(c.dimensions).nearness),
}
