"""Error against the knob on a dataset, beside the baselines that a local model must beat."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regress_core import ErrorCurve, LeastSquares, Mean, error_curve, held_out_error
from regress_lab.studies.knobs import SMALL, affordable_queries, k_values, round_up, tau_values
from regress_lab.studies.progress import in_shares, report
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.tables.dataset import Dataset

USUAL_K = 40
SWEEP_K = 20
STEMS_A_PAGE = 16
MOST_REFINED = 200_000  # on more rows, a second pass for each variable would double the wait


@dataclass(frozen=True)
class Baselines:
    """Validation errors."""

    mean: float
    line: float


def _task(dataset: Dataset, loss: str, sample: int) -> dict[str, Any]:
    """The dataset, as the arguments that every scoring function of the core takes."""
    X, y, train, test = dataset.X, dataset.y, dataset.train, dataset.test
    return {
        "X": X[train],
        "y": y[train],
        "cv": dataset.cv(),
        "test": (X[test], y[test]) if len(test) else None,
        "loss": loss,
        "seed": dataset.settings.seed,
        "prepare": dataset.prepare,
        "sample": sample,
        "progress": report,
    }


@remembered("Scoring the baseline")
def score_mean(study: Study) -> tuple[float, float | None]:
    """The mean baseline's squared error on every training row, and on every test row."""
    train, test = (study.dataset.y[rows] for rows in (study.dataset.train, study.dataset.test))
    mean = Mean().fit(train, train).intercept_
    with np.errstate(over="ignore"):  # a target beyond 1e154 has no finite squared error
        errors = [float(np.mean((y - mean) ** 2)) for y in (train, test) if len(y)]
    return errors[0], errors[1] if len(test) else None


@remembered("Scoring the baselines")
def score_baselines(study: Study, loss: str) -> Baselines:
    task = _task(study.dataset, loss, 50_000)
    return Baselines(*(held_out_error(m, **task).validation for m in (Mean(), LeastSquares())))


@remembered("Scoring")
def score_values(setup: Setup, values: np.ndarray) -> ErrorCurve:
    task = _task(setup.dataset, setup.loss, affordable_queries(setup.dataset, setup.model))
    return error_curve(setup.model, values=values, **task)


def score_every_k(setup: Setup) -> ErrorCurve:
    rows = len(setup.dataset.train)
    return score_values(setup, k_values(rows, rows, for_slider=True))


def including(setup: Setup, errors: ErrorCurve, value: float) -> ErrorCurve:
    """The curve, with one more value if it lacks that."""
    if value in errors.values:
        return errors
    return score_values(setup, np.union1d(errors.values, [value]))


def _search_k(setup: Setup) -> ErrorCurve:
    rows = len(setup.dataset.train)
    most = rows if setup.dataset.is_curve or rows <= SMALL else 200
    return score_values(setup, k_values(most, rows))


@remembered("Scoring every setting")
def tune(setup: Setup) -> ErrorCurve:
    """The errors over the knob's usual range, which for k grows to hold the best value."""
    if setup.method == "lwr":
        return score_values(setup, tau_values(setup.dataset))
    errors, rows = _search_k(setup), len(setup.dataset.train)
    top = USUAL_K if errors.best <= 0.8 * USUAL_K else int(round_up(1.5 * errors.best))
    if len(errors.values) < errors.values[-1]:  # the search skipped some k
        return score_values(setup, k_values(min(top, rows), rows, for_slider=True))
    first: dict[str, Any] = {
        name: part[:top] for name, part in vars(errors).items() if isinstance(part, np.ndarray)
    }
    return replace(errors, **first)


@remembered("Trying each variable")
def sweep(setup: Setup, every_k: bool) -> list[ErrorCurve]:
    """Each variable alone, as its own page has it or, without `every_k`, to `SWEEP_K`."""
    alone, rows = [setup.on([name]) for name in setup.study.names], len(setup.dataset.train)
    if setup.method == "knn" and not every_k:
        ks = np.arange(1, min(rows, SWEEP_K) + 1)
        return in_shares(lambda each: score_values(each, ks), alone)
    return in_shares(_search_k if setup.method == "knn" and rows > MOST_REFINED else tune, alone)
