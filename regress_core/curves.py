"""Error against the knob, for all variables together or for each on its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import Floats, InputError, as_numbers
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.plan import Plan, Validation, make_plan
from regress_core.scoring import Prepare, Progress, score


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

    cv: a number of seeded folds, "loo", or (training rows, held-out rows) pairs.
    prepare: given a fold's training rows, returns the function that transforms any rows.
        Leave-one-out learns it once, on all the rows.
    sample: score at most this many training, held-out and test rows. Fits still use every row.
    progress: called now and then with the fraction done.

    >>> from regress_core import KNN
    >>> error_curve(KNN(), [0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], [1, 3, 5], cv="loo").best
    1
    """
    plan = make_plan(X, y, cv, test, loss, seed, sample)
    return _curve(model, values, plan, prepare, progress)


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
    plan = make_plan(X, y, cv, test, loss, seed, sample)
    width = plan.X.shape[1]
    steps = [None] * width if prepare is None else prepare
    if not isinstance(steps, Sequence) or len(steps) != width:
        raise InputError(f"prepare must be a list with one entry for each of the {width} columns.")
    curves: list[ErrorCurve] = []

    def report(fraction: float) -> None:
        if progress:
            progress((len(curves) + fraction) / width)

    for column, step in enumerate(steps):
        alone = replace(plan, X=plan.X[:, [column]], X_test=plan.X_test[:, [column]])
        curves.append(_curve(model, values, alone, step, report))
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
    plan = make_plan(X, y, cv, test, loss, seed, sample)
    train, validation, tested = score(model, None, plan, prepare, progress)
    return HeldOutError(
        train=train.mean.item(),
        validation=validation.mean.item(),
        test=tested.mean.item() if tested.rows else None,
        validation_se=validation.standard_error.item(),
        sampled=plan.sampled,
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


def _curve(
    model: LocalRegressor,
    values: ArrayLike,
    plan: Plan,
    prepare: Prepare | None,
    progress: Progress | None,
) -> ErrorCurve:
    model, values = at_values(model, values)
    train, validation, test = score(model, values, plan, prepare, progress)
    errors = validation.mean
    if np.isnan(errors).all():
        raise InputError(
            f"No {model.knob} from {values.min():g} to {values.max():g} can predict every "
            "held-out row. Try other values."
        )
    if not np.isfinite(errors).any():
        raise InputError(
            f"The errors overflow, with y as large as {np.abs(plan.y).max():g}. "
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
        sampled=plan.sampled,
    )
