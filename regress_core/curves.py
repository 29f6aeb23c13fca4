"""Error against the knob, for all variables together or for each on its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regress_core.batches import Progress
from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_count,
    as_examples,
    as_matrix,
    as_numbers,
    as_target,
    check_choice,
    column_names,
    in_column_order,
)
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.plan import Plan, Validation, as_folds
from regress_core.scoring import LOSSES, Fitted, Learn, Prepare, score


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Mean losses, one for each of `values`; NaN where a value leaves a row with no prediction."""

    values: np.ndarray
    train: Floats
    validation: Floats
    test: Floats | None
    best: float  # the first value with the least validation error; an int for k
    validation_se: Floats
    sampled: int | None  # how many held-out rows were scored, if the errors come from samples

    @property
    def best_index(self) -> int:
        return int(np.argmax(self.values == self.best))

    @property
    def least(self) -> float:
        """The validation error at the best value."""
        return float(self.validation[self.best_index])


@dataclass(frozen=True)
class HeldOutError:
    """The mean losses of one model."""

    train: float
    validation: float
    test: float | None
    validation_se: float
    sampled: int | None


def error_curve(
    model: LocalRegressor,
    X: ArrayLike,
    y: ArrayLike,
    values: ArrayLike,
    *,
    cv: Validation = 10,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    loss: str = "squared",
    seed: int = 0,
    prepare: Prepare | None = None,
    sample: int | None = None,
    progress: Progress | None = None,
) -> ErrorCurve:
    """Score `model` at each of `values` of its knob.

    cv: a number of seeded folds, "loo", (training rows, held-out rows) pairs, or a splitter.
    prepare: given a fold's training rows, returns the function that transforms any rows.
        Leave-one-out learns it once, on all the rows.
    sample: score at most this many training, held-out and test rows. Fits still use every row.
    progress: called now and then with the fraction done.

    >>> from regress_core import KNN
    >>> error_curve(KNN(), [0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], [1, 3, 5], cv="loo").best
    1
    """
    X, y, plan = _planned(X, y, cv, test, loss, seed, sample, prepare)
    model, values = at_values(model, values)
    learn = partial(_fit, model, X, y, prepare)
    return curve_by_plan(learn, X, y, plan, model.knob, values, loss, progress)


def variable_sweep(
    model: LocalRegressor,
    X: ArrayLike,
    y: ArrayLike,
    values: ArrayLike,
    *,
    cv: Validation = 10,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    loss: str = "squared",
    seed: int = 0,
    prepare: Sequence[Prepare | None] | None = None,
    sample: int | None = None,
    progress: Progress | None = None,
) -> list[ErrorCurve]:
    """An `error_curve` for each column alone, on the same folds; `prepare` has one a column."""
    X, y, plan = _planned(X, y, cv, test, loss, seed, sample, prepare)
    model, values = at_values(model, values)
    width = X.shape[1]
    steps = [None] * width if prepare is None else prepare
    if not isinstance(steps, Sequence) or len(steps) != width:
        raise InputError(f"prepare must be a list with one entry for each of the {width} columns.")
    curves: list[ErrorCurve] = []

    def report(fraction: float) -> None:
        if progress:
            progress((len(curves) + fraction) / width)

    for column, step in enumerate(steps):
        alone = X[:, [column]]
        learn = partial(_fit, model, alone, y, step)
        curves.append(curve_by_plan(learn, alone, y, plan, model.knob, values, loss, report))
    return curves


def held_out_error(
    model: Regressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: Validation = 10,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    loss: str = "squared",
    seed: int = 0,
    prepare: Prepare | None = None,
    sample: int | None = None,
    progress: Progress | None = None,
) -> HeldOutError:
    """Score any model as it is set, on the rows that `error_curve` uses with the same options."""
    X, y, plan = _planned(X, y, cv, test, loss, seed, sample, prepare)
    learn = partial(_fit, model, X, y, prepare)
    train, validation, tested = score(learn, X, y, plan, LOSSES[loss], None, progress)
    return HeldOutError(
        train=train.mean.item(),
        validation=validation.mean.item(),
        test=tested.mean.item() if tested.rows else None,
        validation_se=validation.standard_error.item(),
        sampled=plan.size if plan.is_sample else None,
    )


def at_values(model: LocalRegressor, values: ArrayLike) -> tuple[LocalRegressor, np.ndarray]:
    """A copy of `model` whose own knob cannot refuse a fit, and `values` in the knob's type."""
    if not isinstance(model, LocalRegressor):
        raise InputError(f"{type(model).__name__} has no knob to vary. Use KNN or LWR.")
    checked = as_numbers(values, f"the values of {model.knob}")
    if checked.ndim != 1 or checked.size == 0:
        raise InputError(f"Give a list of at least one value of {model.knob}, not {values!r}.")
    counts = isinstance(getattr(type(model), model.knob), int)  # as the knob's default is
    whole = (checked % 1 == 0).all() and np.abs(checked).max() < 2**53
    typed = checked.astype(int if counts and whole else float)
    return model.clone(**{model.knob: typed.min().item()}), typed


def curve_by_plan(
    learn: Learn,
    X: Floats,
    y: Floats,
    plan: Plan,
    knob: str,
    values: np.ndarray,
    loss: str = "squared",
    progress: Progress | None = None,
) -> ErrorCurve:
    """The one tuner: every choice of k or τ is this curve's `best`."""
    train, validation, test = score(learn, X, y, plan, LOSSES[loss], values, progress)
    errors = validation.mean
    if np.isnan(errors).all():
        raise InputError(
            f"No {knob} from {values.min():g} to {values.max():g} can predict every "
            "held-out row. Try other values."
        )
    if not np.isfinite(errors).any():
        raise InputError(
            f"The errors overflow, with y as large as {np.abs(y).max():g}. "
            "Give the target a larger unit."
        )
    # Errors that differ by rounding alone are equal, so the order of rows cannot choose.
    best = np.argmax(errors <= np.nanmin(errors) * (1 + 1e-12))
    return ErrorCurve(
        values=values,
        train=train.mean,
        validation=errors,
        test=test.mean if test.rows else None,
        best=values[best].item(),
        validation_se=validation.standard_error,
        sampled=plan.size if plan.is_sample else None,
    )


def _fit(model: Regressor, X: Floats, y: Floats, prepare: Prepare | None, rows: Rows) -> Fitted:
    own = X.take(rows, axis=0)
    transform = prepare(own) if prepare else np.asarray
    return Fitted(model.clone().fit(transform(own), y.take(rows)), transform)


def _planned(
    X: ArrayLike,
    y: ArrayLike,
    cv: Validation,
    test: tuple[ArrayLike, ArrayLike] | None,
    loss: str,
    seed: int,
    sample: int | None,
    prepare: object,
) -> tuple[Floats, Floats, Plan]:
    """One table, with any test rows below the training rows, and its plan."""
    check_choice(loss, "loss", LOSSES)
    matrix, target = as_examples(X, y, allow_missing=prepare is not None)
    n_rows, folds = len(target), as_folds(cv, matrix, target, seed)
    if test is not None:
        if not isinstance(test, tuple | list) or len(test) != 2:
            raise InputError(f"test must be a pair (X, y), not this {type(test).__name__}.")
        ordered = in_column_order(test[0], column_names(X))
        more = as_matrix(ordered, "the test X", allow_missing=prepare is not None)
        if more.shape[1] != matrix.shape[1]:
            raise InputError(
                f"The test X has {more.shape[1]} columns, but X has {matrix.shape[1]}. "
                "Give the same ones."
            )
        matrix, target = np.r_[matrix, more], np.r_[target, as_target(test[1], len(more))]
    plan = Plan.of(np.arange(n_rows), np.arange(n_rows, len(target)), folds)
    return (
        matrix,
        target,
        plan if sample is None else plan.limited(as_count(sample, "sample"), seed),
    )
