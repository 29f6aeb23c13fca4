"""What a lesson can find out about the data in hand, from the same studies as its charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt

from regress_core import ErrorCurve
from regress_core.engine import Floats
from regress_lab.lessons.at_query import QueryAnswers, answers_at
from regress_lab.lessons.checking import Exact, Measure, Pick
from regress_lab.studies.columns import most_promising, opening_variable, opens_on_promising
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import (
    STEMS_A_PAGE,
    baselines,
    including,
    score_mean,
    score_values,
    sweep,
    tune,
)
from regress_lab.wording import figures

T = TypeVar("T")
Loss = Literal["squared", "absolute", "target_weighted"]
Weights = Literal["uniform", "distance"]

_TOO_FEW_ROWS = "This needs more training rows. Choose a larger dataset in the sidebar."


class Unavailable(Exception):
    """This data cannot give the value. The message tells a student what to do."""


class Case(BaseModel):
    """Which fit a quantity is about. Without k or τ, it is the one that validation chooses."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    variable: Literal["first", "two", "all", "best"] = "first"
    method: Literal["knn", "lwr"] = "knn"
    weights: Weights = "uniform"
    robust: bool = False
    loss: Loss = "squared"
    k: PositiveInt | None = None
    tau: PositiveFloat | None = None
    among: tuple[PositiveFloat, ...] = ()
    query: float = 0
    distance: NonNegativeFloat = 1
    dimensions: PositiveInt = 1


@dataclass(frozen=True, eq=False)
class Solver:
    study: Study

    @property
    def first_two(self) -> list[str]:
        """The usual variable and one more. Categories come last, since they give no curve."""
        usual = opening_variable(self.study)
        ranked = sorted(
            self.study.dataset.variables,
            key=lambda each: (each.kind == "category", each.name != usual),
        )
        return [variable.name for variable in ranked[:2]]

    def setup(self, case: Case) -> Setup:
        if case.variable == "best":
            return self._method(case).on([self.best_variable(case).value])
        names = {"first": self.first_two[:1], "two": self.first_two, "all": self.study.names}
        return self._method(case).on(names[case.variable])

    def _method(self, case: Case) -> Setup:
        setup = replace(self.study.usual("lwr" if case.tau else case.method), loss=case.loss)
        if setup.method == "knn":
            return setup.changed(weights=case.weights)
        return setup.changed(robust=case.robust)

    def errors(self, case: Case) -> ErrorCurve:
        setup = self.setup(case)
        return score_values(setup, np.array(case.among)) if case.among else tune(setup)

    def best_variable(self, case: Case) -> Pick:
        """Among those that the stem plots open on."""
        names = self.study.names[:STEMS_A_PAGE]
        if opens_on_promising(self.study):
            names = [self.study.names[at] for at in most_promising(self.study, STEMS_A_PAGE)]
        return _lowest(names, [each.least for each in sweep(self._method(case).on(names), True)])

    def better_weights(self, case: Case) -> Pick:
        options = ["uniform", "distance"]
        cases = [case.model_copy(update={"weights": weights}) for weights in options]
        return _lowest(options, [self.error(each, "validation").value for each in cases])

    def best(self, case: Case, part: str, method: str) -> Exact:
        curve = self.errors(case.model_copy(update={"method": method}))
        errors = self._tested(getattr(curve, part))
        best = curve.best_index if part == "validation" else np.nanargmin(errors)
        return Exact(curve.values[best].item(), tuple(curve.values[_tied(errors)].tolist()))

    def error(self, case: Case, part: str) -> Measure:
        value = self._knob(case, left_out=part == "validation")
        curve = including(self.setup(case), self.errors(case), value)
        error = self._tested(getattr(curve, part))[curve.values == value].item()
        if math.isnan(error):
            raise Unavailable(_TOO_FEW_ROWS)
        return Measure(error, noise=1e-12 * score_mean(self.study)[0])

    def baseline(self, part: int) -> Measure:
        return Measure(self._tested(score_mean(self.study)[part]))

    def line_error(self, case: Case) -> Measure:
        return Measure(baselines(self.setup(case)).line)

    def at_query(self, case: Case) -> QueryAnswers:
        setup = self.setup(case)
        if not setup.dataset.is_curve:
            raise Unavailable("This needs one numeric variable. Choose another dataset.")
        return answers_at(setup, self._knob(case), case.query)

    def _knob(self, case: Case, *, left_out: bool = False) -> float:
        if case.k and case.k > len(self.study.dataset.train) - left_out:
            raise Unavailable(_TOO_FEW_ROWS)
        return case.k or case.tau or self.errors(case).best

    def _tested(self, result: T | None) -> T:
        if result is not None:
            return result
        if self.study.hidden_test_rows:
            raise Unavailable(
                "The test error is hidden for now. When your lecturer says so, press "
                "“Reveal the test error” at the top."
            )
        raise Unavailable("This needs test rows. Keep some back under “Test split” in the sidebar.")


def _tied(errors: Sequence[float] | Floats) -> list[bool]:
    """Which errors the pages show as equal to the lowest."""
    least = figures(np.nanmin(errors))
    return [figures(error) == least for error in errors]


def _lowest(options: Sequence[str], errors: Sequence[float]) -> Pick:
    tied = [option for option, is_tied in zip(options, _tied(errors), strict=True) if is_tied]
    return Pick(options[int(np.nanargmin(errors))], tuple(options), tuple(tied))
