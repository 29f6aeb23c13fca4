"""Error against the knob on a dataset, beside the baselines that a local model must beat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regress_core import (
    KNN,
    ErrorCurve,
    HeldOutError,
    LeastSquares,
    Mean,
    error_curve,
    held_out_error,
    variable_sweep,
)
from regress_core.estimator import LocalRegressor
from regress_core.scoring import Progress
from regress_lab.studies.knobs import (
    SMALL,
    affordable_queries,
    is_curve,
    k_values,
    round_up,
    tau_values,
)
from regress_lab.tables.dataset import Dataset

USUAL_K = 40
SWEEP_K = 20
STEMS_A_PAGE = 16


@dataclass(frozen=True)
class Baselines:
    mean: HeldOutError
    line: HeldOutError


def _task(dataset: Dataset, loss: str, sample: int | None) -> dict[str, Any]:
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
    }


def score_mean(dataset: Dataset) -> tuple[float, float | None]:
    """The mean baseline's squared error on every training row, and on every test row."""
    train, test = dataset.y[dataset.train], dataset.y[dataset.test]
    mean = Mean().fit(train, train).intercept_
    with np.errstate(over="ignore"):  # a target beyond 1e154 has no finite squared error
        errors = [float(np.mean((y - mean) ** 2)) for y in (train, test) if len(y)]
    return errors[0], errors[1] if len(test) else None


def score_baselines(dataset: Dataset, loss: str = "squared") -> Baselines:
    task = _task(dataset, loss, 50_000)
    return Baselines(held_out_error(Mean(), **task), held_out_error(LeastSquares(), **task))


def score_values(
    dataset: Dataset,
    model: LocalRegressor,
    values: ArrayLike,
    loss: str = "squared",
    progress: Progress | None = None,
) -> ErrorCurve:
    sample = affordable_queries(dataset, model, curve=is_curve(dataset))
    return error_curve(model, values=values, progress=progress, **_task(dataset, loss, sample))


def tune(
    dataset: Dataset,
    model: LocalRegressor,
    loss: str = "squared",
    every_k: bool = False,
    progress: Progress | None = None,
) -> ErrorCurve:
    """The errors over the knob's usual range, which for k grows to hold the best value."""
    rows, curve = len(dataset.train), is_curve(dataset)
    if not isinstance(model, KNN):
        return score_values(dataset, model, tau_values(dataset, curve=curve), loss, progress)
    searched = rows if every_k or curve or rows <= SMALL else 200
    errors = score_values(
        dataset, model, k_values(searched, rows, for_slider=every_k), loss, progress
    )
    top = USUAL_K if errors.best <= 0.8 * USUAL_K else int(round_up(1.5 * errors.best))
    if every_k:
        return errors
    if len(errors.values) == searched:
        return _first(errors, top)
    return score_values(
        dataset, model, k_values(min(top, rows), rows, for_slider=True), loss, progress
    )


def _first(errors: ErrorCurve, count: int) -> ErrorCurve:
    parts = {k: v[:count] if isinstance(v, np.ndarray) else v for k, v in vars(errors).items()}
    return ErrorCurve(**parts)  # type: ignore[arg-type]


def sweep(
    dataset: Dataset,
    model: LocalRegressor,
    loss: str = "squared",
    every_k: bool = False,
    progress: Progress | None = None,
) -> list[ErrorCurve]:
    """One error curve for each variable alone."""
    rows = len(dataset.train)
    values = (
        k_values(rows if every_k else min(rows, SWEEP_K), rows)
        if isinstance(model, KNN)
        else tau_values(dataset, curve=True)
    )
    alone = {each.name: dataset.select([each.name]) for each in dataset.variables}
    numeric = [name for name, part in alone.items() if is_curve(part)]
    curves = {}
    if numeric:
        task = _task(dataset.select(numeric), loss, affordable_queries(dataset, model, curve=True))
        task["prepare"] = [alone[name].prepare for name in numeric]
        swept = variable_sweep(model, values=values, progress=progress, **task)
        curves = dict(zip(numeric, swept, strict=True))
    for name, part in alone.items():
        if name not in curves:  # a category is several columns, which afford fewer values of τ
            own = values if isinstance(model, KNN) else tau_values(part, curve=False)
            curves[name] = score_values(part, model, own, loss, progress)
    return [curves[name] for name in alone]


def opening_variable(dataset: Dataset, is_sample: bool) -> str:
    """Samples open on their first variable, as the lessons do."""
    return dataset.variables[0].name if is_sample else most_correlated(dataset)


def most_correlated(dataset: Dataset) -> str:
    """The variable to open on: the one most in line with the target on some training rows."""
    rows = dataset.train[:: 1 + len(dataset.train) // SMALL]
    table = np.column_stack([dataset.X[rows], dataset.y[rows]])
    # Ranks, with ties in a random order, are safe from outliers, gaps and huge values.
    shuffled = np.random.default_rng(0).permuted(np.indices(table.shape)[0], axis=0)
    ranks = np.lexsort((shuffled, table), axis=0).argsort(axis=0) - (len(rows) - 1) / 2
    strength = np.abs(ranks[:, -1] @ ranks[:, :-1])
    strength[[variable.kind == "category" for variable in dataset.variables]] = -1
    return dataset.variables[int(strength.argmax())].name
