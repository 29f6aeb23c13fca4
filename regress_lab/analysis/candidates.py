"""The models that Predict compares, and how each is tuned on no rows but those that it is given."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regress_core import KNN, LWR, AutoLocal, ErrorCurve, LeastSquares, Mean
from regress_core.engine import Fitted, Learn, Regressor, Rows, column_scales, curve_by_plan
from regress_lab.analysis.repeats import best_season, fit_repeat, season_lengths
from regress_lab.studies.knobs import affordable_queries, rough_values
from regress_lab.studies.study import Model, Setup, Study
from regress_lab.studies.tuning import tune
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import figures, named
from regress_lab.workload import FOLD_TUNING_ROWS, LOCAL_COLUMNS

# Simplest first, which is the order of preference among equals.
TITLES = {
    "mean": "The mean",
    "last": "The last value",
    "season": "The last season",
    "line": "The straight line",
    "knn": "Tuned k-NN",
    "lwr": "Tuned LWR",
    "auto": "AutoLocal",
}
BASELINES = ("mean", "last", "season", "line")
VARIANTS: dict[str, tuple[Model, ...]] = {
    "knn": (KNN(1, scale=True), KNN(1, weights="distance", scale=True)),
    "lwr": (LWR(scale=True),),
}


def titles_for(dataset: Dataset) -> dict[str, str]:
    is_offered = {"last": dataset.times is not None, "season": bool(season_lengths(dataset))}
    return {name: title for name, title in TITLES.items() if is_offered.get(name, True)}


def as_seen_by(dataset: Dataset, name: str) -> Dataset:
    return replace(dataset, most_columns=LOCAL_COLUMNS) if name == "lwr" else dataset


def learner(dataset: Dataset, name: str, tuning_rows: Rows) -> Learn:
    """Fits the model to any rows, with the tuning that `tuning_rows` give it."""
    dataset = as_seen_by(dataset, name)
    if name == "auto":
        return _with_one_tuning(dataset, tuning_rows)
    if name in ("last", "season"):
        season = best_season(dataset, tuning_rows) if name == "season" else None
        return partial(fit_repeat, dataset, season)
    model: Regressor = LeastSquares() if name == "line" else Mean()
    if name in VARIANTS and dataset.can_validate(tuning_rows):
        inner = _unit_free(dataset).trained_on(tuning_rows)
        scored = min(FOLD_TUNING_ROWS, affordable_queries(inner, VARIANTS[name][0]))
        plan = inner.plan.limited(scored, inner.settings.seed).only_validation()
        values = rough_values(inner, name)
        curves = [
            curve_by_plan(partial(inner.fit, each), inner.X, inner.y, plan, each.knob, values)
            for each in VARIANTS[name]
        ]
        model = _best(name, curves)[0]
    return partial(dataset.fit, model)


@dataclass(frozen=True, eq=False)
class Setting:
    """k-NN or LWR as its own page would set it, and that page's error there, as a root."""

    model: Model
    rmse: float
    at_edge: bool

    @property
    def value(self) -> float:
        return getattr(self.model, self.model.knob)

    def sentence(self, dataset: Dataset) -> str:
        is_knn = isinstance(self.model, KNN)
        edge = ", at the edge of the range tried" * self.at_edge
        page = "k-NN" if is_knn else "Locally weighted"
        uses = (
            f"It uses k = {self.value:g}, the number of neighbours{edge}."
            if is_knn
            else f"It uses τ = {self.value:g}, the bandwidth in standard deviations{edge}."
        )
        if any(each.cycles for each in dataset.variables) or np.isnan(dataset.X).any():
            return uses  # the page sees fewer columns
        logs = " on the log scale" * dataset.outcome.log
        return (
            f"{uses} On the {page} page its RMSE is {figures(self.rmse, 3)}{logs}. That page "
            "measures it on the same rows that chose the setting, so the test here is stricter."
        )


def as_on_its_page(study: Study, name: str) -> Setting:
    dataset = _unit_free(as_seen_by(study.dataset, name))
    unit_free = replace(study, dataset=dataset, key=(study.key, "for predicting", name))
    model, curve = _best(name, [tune(Setup(unit_free, each)) for each in VARIANTS[name]])
    at_edge = curve.best == curve.values[-1] or (name == "lwr" and curve.best_index == 0)
    return Setting(model, _target_unit(study.dataset) * math.sqrt(curve.least), bool(at_edge))


def _best(name: str, curves: Sequence[ErrorCurve]) -> tuple[Model, ErrorCurve]:
    model, curve = min(zip(VARIANTS[name], curves, strict=True), key=lambda pair: pair[1].least)
    return model.clone(**{model.knob: curve.best}), curve


def _target_unit(dataset: Dataset) -> float:
    """A power of two near the target's spread. Dividing by it is exact, and no square overflows."""
    return float(np.ldexp(0.5, np.frexp(column_scales(dataset.y[:, None])[0])[1]))


def _unit_free(dataset: Dataset) -> Dataset:
    return replace(dataset, y=dataset.y / _target_unit(dataset))


def _with_one_tuning(dataset: Dataset, tuning_rows: Rows) -> Learn:
    model = AutoLocal(seed=dataset.settings.seed)
    transform, X = dataset.learn(tuning_rows)
    columns, tuned = dataset.columns(transform), model.tuned_on(X, dataset.y[tuning_rows])

    def learn(rows: Rows) -> Fitted:
        transform, X = dataset.learn(rows)
        # More rows can bring a new level, and so columns that the tuning does not know.
        fit = tuned if dataset.columns(transform) == columns else model.clone().fit
        return Fitted(fit(X, dataset.y[rows]), transform)

    return learn


def with_stored_tuning(dataset: Dataset, rows: Rows, tuning: Mapping[str, list[float]]) -> Fitted:
    transform, X = dataset.learn(rows)
    return Fitted(
        AutoLocal(seed=dataset.settings.seed).fit_tuned(X, dataset.y[rows], tuning), transform
    )


def describe(dataset: Dataset, name: str, fitted: Fitted) -> str:
    if name in ("last", "season"):
        return f"It repeats the table's {'last value' if name == 'last' else 'last season'}."
    model, columns = fitted.model, dataset.columns(fitted.transform)
    if isinstance(model, Mean) or not (np.ptp(model.y_) and np.ptp(model.X_, axis=0).any()):
        return "It gives every row the same prediction."
    if isinstance(model, AutoLocal):
        logged = [name for name, log in zip(columns, model.logged_, strict=True) if log]
        logs = f", reading {named(logged)} on a log scale" if logged else ""
        return f"It follows an overall trend, and corrects it from nearby rows{logs}."
    if isinstance(model, KNN):
        weighted = ", weighted by distance" if model.weights == "distance" else ""
        return f"It averages the k = {model.k} nearest rows{weighted}."
    if isinstance(model, LWR):
        some = f" in the {LOCAL_COLUMNS} most promising columns" * (dataset.width > LOCAL_COLUMNS)
        return f"It fits a local line{some}, with τ = {model.tau:g} standard deviations."
    return "It fits one line through all the rows, by least squares."
