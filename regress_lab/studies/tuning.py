"""Error against the knob on a dataset, beside the baselines that a local model must beat."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regress_core import ErrorCurve, LeastSquares, Mean
from regress_core.engine import (
    LOSSES,
    Fitted,
    Floats,
    Rows,
    at_values,
    column_scales,
    curve_by_plan,
    score,
)
from regress_core.splits import sample_rows
from regress_lab.studies.fits import GRID_POINTS, RememberingFit, fitted_model
from regress_lab.studies.knobs import (
    is_costly,
    k_values,
    largest_k,
    rough_values,
    round_up,
    tau_values,
)
from regress_lab.studies.progress import in_shares, report
from regress_lab.studies.study import Setup, Study, remembered

USUAL_K = 40
SWEEP_K = 20
STEMS_A_PAGE = 16
MOST_SWEPT = 12  # beyond this, the best single variable is left to the Variables page
WILD_SWING = 0.5


@dataclass(frozen=True)
class Baselines:
    """Validation errors."""

    mean: float
    line: float


@remembered("Scoring the baseline")
def score_mean(study: Study) -> tuple[float, float | None]:
    """The mean baseline's squared error on every training row, and on every test row."""
    train, test = (study.dataset.y[rows] for rows in (study.dataset.train, study.dataset.test))
    mean = Mean().fit(train, train).intercept_
    with np.errstate(over="ignore"):  # a target beyond 1e154 has no finite squared error
        errors = [float(np.mean((y - mean) ** 2)) for y in (train, test) if len(y)]
    return errors[0], errors[1] if len(test) else None


def baselines(setup: Setup) -> Baselines:
    """On the rows of the setup's own curve."""
    return _baselines(setup.study, setup.loss, setup.scored_rows)


@remembered("Scoring the baselines")
def _baselines(study: Study, loss: str, rows: int) -> Baselines:
    dataset = study.dataset
    plan = dataset.plan.limited(rows, dataset.settings.seed).only_validation()
    learners = (partial(dataset.fit, model) for model in (Mean(), LeastSquares()))
    tallies = (score(each, dataset.X, dataset.y, plan, LOSSES[loss])[1] for each in learners)
    return Baselines(*(tally.mean.item() for tally in tallies))


def references(setup: Setup, everything: Study) -> dict[str, float]:
    """The validation errors that the method has to beat, on the rows of its own curve."""
    own = baselines(setup)
    levels = {"Mean baseline": own.mean, "Straight line": own.line}
    if len(setup.study.names) > 1 and len(everything.names) <= MOST_SWEPT:
        alike = replace(setup, study=everything, most=setup.scored_rows)
        if alone(alike)[0].scored_rows == setup.scored_rows:
            levels["Best single variable"] = min(curve.least for curve in sweep(alike, True))
    return levels


@remembered("Scoring")
def score_values(setup: Setup, values: np.ndarray) -> ErrorCurve:
    dataset, (model, values) = setup.dataset, at_values(setup.model, values)
    plan = dataset.plan.limited(setup.scored_rows, dataset.settings.seed)
    if shares := is_costly(dataset, model):  # so score the rows that will be drawn
        train, test = (sample_rows(rows, setup.scored_rows) for rows in (plan.train, dataset.test))
        plan = replace(plan, scored_train=train, scored_test=test)

    def learn(rows: Rows) -> Fitted:
        is_shared = shares and rows is plan.train
        return RememberingFit.of(setup) if is_shared else dataset.fit(model, rows)

    return curve_by_plan(learn, dataset.X, dataset.y, plan, model.knob, values, setup.loss, report)


def steadied(setup: Setup, errors: ErrorCurve) -> ErrorCurve:
    """With the best of the curves that are not wild between the rows, where validation is blind.

    This is for pages that draw a curve and let a query go anywhere. It can cost much accuracy at
    the rows, so rankings and verdicts keep to validation's own choice.
    """
    wild = wild_between_rows(setup, errors)
    if not wild[errors.best_index]:
        return errors
    best = np.nanargmin(np.where(wild, np.nan, errors.validation))
    return replace(errors, best=errors.values[best].item())


def wild_between_rows(setup: Setup, errors: ErrorCurve) -> np.ndarray:
    """What even the calmest curve swings is the data's shape, so only the excess counts."""
    if setup.method == "knn" or not setup.dataset.is_curve:  # k-NN stays among its rows' targets
        return np.zeros(len(errors.values), bool)
    swings = _swings(setup, errors.values)
    return swings > swings[np.isfinite(errors.validation)].min() + WILD_SWING


@remembered("Checking the curves")
def _swings(setup: Setup, values: np.ndarray) -> Floats:
    """How far each curve goes, between two training rows, above or below its heights at both.

    It is in standard deviations of the target, and infinite for a curve that breaks off.
    """
    model = fitted_model(setup)
    x = np.unique(model.X_[:, 0])
    grid, step = np.linspace(x[0], x[-1], GRID_POINTS, retstep=True)
    after = np.searchsorted(x, grid)
    places = np.c_[grid, x[np.maximum(after - 1, 0)], x[after]]
    places = places[places[:, 2] - places[:, 1] > step]  # no chart could show a narrower gap
    distinct, at = np.unique(places, return_inverse=True)
    between, left, right = model.predict_path(distinct, values).T[at.T]
    steady = np.clip(between, np.minimum(left, right), np.maximum(left, right))
    swings = np.abs(between - steady) / column_scales(model.y_[:, None])[0]
    return np.where(np.isnan(swings), np.inf, swings).max(axis=0, initial=0)


def score_every_k(setup: Setup) -> ErrorCurve:
    rows = len(setup.dataset.train)
    return score_values(setup, k_values(rows, rows, for_slider=True))


def including(setup: Setup, errors: ErrorCurve, value: float) -> ErrorCurve:
    """The curve, with one more value if it lacks that."""
    if value in errors.values:
        return errors
    return score_values(setup, np.union1d(errors.values, [value]))


@remembered("Scoring every setting")
def tune(setup: Setup) -> ErrorCurve:
    """The errors over the knob's usual range, which for k grows to hold the best value."""
    dataset, rows = setup.dataset, len(setup.dataset.train)
    if setup.method == "lwr":
        costly = is_costly(dataset, setup.model)
        return score_values(setup, rough_values(dataset, "lwr") if costly else tau_values(dataset))
    errors = score_values(setup, k_values(largest_k(dataset), rows))
    top = USUAL_K if errors.best <= 0.8 * USUAL_K else int(round_up(1.5 * errors.best))
    if len(errors.values) < errors.values[-1]:  # the search skipped some k
        return score_values(setup, k_values(min(top, rows), rows, for_slider=True))
    first: dict[str, Any] = {
        name: part[:top] for name, part in vars(errors).items() if isinstance(part, np.ndarray)
    }
    return replace(errors, **first)


def alone(setup: Setup) -> list[Setup]:
    """Each variable on its own. All are scored on the same rows."""
    singles = [setup.on([name]) for name in setup.study.names]
    most = min(each.scored_rows for each in singles)
    return [each if each.scored_rows == most else replace(each, most=most) for each in singles]


@remembered("Trying each variable")
def sweep(setup: Setup, every_k: bool) -> list[ErrorCurve]:
    """Each variable alone, over its own page's range or, without `every_k`, to `SWEEP_K`."""
    if setup.method == "knn" and not every_k:
        ks = np.arange(1, min(len(setup.dataset.train), SWEEP_K) + 1)
        return in_shares(lambda each: score_values(each, ks), alone(setup))
    return in_shares(tune, alone(setup))
