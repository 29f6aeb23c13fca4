"""Training, validation and test error of any model, with everything learned inside each fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_count,
    as_examples,
    as_matrix,
    as_numbers,
    as_rows,
    as_target,
    check_choice,
    column_names,
    in_column_order,
)
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.losses import LOSSES, Loss
from regress_core.splits import Fold, Folds, random_folds, seeded

Validation = int | Literal["loo"] | Iterable[Fold]
Transform = Callable[[Floats], Floats]
Prepare = Callable[[Floats], Transform]
Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Plan:
    """The checked data, and which of its rows are scored."""

    X: Floats
    y: Floats
    X_test: Floats
    y_test: Floats
    train_rows: Rows
    folds: Sequence[Fold] | None  # None for leave-one-out
    loss: Loss
    sampled: int | None


def make_plan(
    X: ArrayLike,
    y: ArrayLike,
    cv: Validation,
    test: tuple[ArrayLike, ArrayLike] | None,
    loss: str,
    seed: int,
    sample: int | None,
) -> Plan:
    check_choice(loss, "loss", LOSSES)
    matrix, target = as_examples(X, y, allow_missing=True)
    X_test, y_test = _as_test(test, matrix, column_names(X))
    n_rows, folds = len(target), _as_folds(cv, len(target), seed)
    if sample is None or as_count(sample, "sample") >= max(n_rows, len(y_test)):
        return Plan(matrix, target, X_test, y_test, np.arange(n_rows), folds, LOSSES[loss], None)

    rng, most = seeded(seed), int(sample)

    def draw(available: int, wanted: int) -> Rows:
        return np.sort(rng.choice(available, min(wanted, available), replace=False))

    train_rows = draw(n_rows, most)
    sampled = len(train_rows)
    if folds is not None:
        chosen, sampled = [], 0
        for training, held_out in reversed(folds):  # the last forward fold has the longest past
            chosen.append((training, held_out[draw(len(held_out), most - sampled)]))
            sampled += len(chosen[-1][1])
            if sampled == most:
                break
        folds = chosen
    kept = draw(len(y_test), most)  # drawn last, so that test rows cannot move the other samples
    return Plan(
        matrix, target, X_test[kept], y_test[kept], train_rows, folds, LOSSES[loss], sampled
    )


def _as_test(
    test: tuple[ArrayLike, ArrayLike] | None, X: Floats, names: list[object] | None
) -> tuple[Floats, Floats]:
    if test is None:
        return X[:0], np.empty(0)
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise InputError(f"test must be a pair (X, y), not this {type(test).__name__}.")
    X_test = as_matrix(in_column_order(test[0], names), "the test X", allow_missing=True)
    if X_test.shape[1] != X.shape[1]:
        raise InputError(
            f"The test X has {X_test.shape[1]} columns, but X has {X.shape[1]}. Give the same ones."
        )
    return X_test, as_target(test[1], len(X_test))


def _as_folds(cv: Validation, n_rows: int, seed: int) -> Sequence[Fold] | None:
    if n_rows < 2:
        raise InputError("Validation needs at least 2 rows, but there is 1. Add data.")
    if isinstance(cv, str):
        if cv != "loo":
            raise InputError(f"cv is {cv!r}. Give a number of folds, 'loo', or a list of folds.")
        return None
    if not isinstance(cv, Iterable):
        return random_folds(n_rows, cv, seed=seed)
    if isinstance(cv, Folds) and len(cv.labels) == n_rows:
        return cv
    given = list(cv)
    if not given or not all(isinstance(fold, Sized) and len(fold) == 2 for fold in given):
        raise InputError("cv must list at least one fold, each (training rows, held-out rows).")
    return [(as_rows(training, n_rows), as_rows(held_out, n_rows)) for training, held_out in given]


class Tally:
    """The mean loss at each value of a knob, and its standard error, a block of rows at a time."""

    def __init__(self, loss: Loss, n_values: int, *, with_spread: bool = False) -> None:
        self.loss, self.with_spread, self.rows = loss, with_spread, 0
        self.sums, self.squares = np.zeros(n_values), np.zeros(n_values)

    def add(self, actual: Floats, predicted: Floats) -> None:
        self.rows += len(actual)
        step = max(2**15 // len(actual), 1)  # values at a time, so the losses stay in the cache
        with np.errstate(over="ignore"):  # a wild fit has an infinite error
            for part in (slice(start, start + step) for start in range(0, len(predicted), step)):
                losses = self.loss(actual, predicted[part])
                self.sums[part] += np.einsum("ij->i", losses)
                if self.with_spread:
                    self.squares[part] += np.einsum("ij,ij->i", losses, losses)

    @property
    def mean(self) -> Floats:
        return self.sums / self.rows

    @property
    def standard_error(self) -> Floats:
        with np.errstate(all="ignore"):  # NaN when there is one row, or the squares overflow
            return np.sqrt(np.maximum(self.squares / self.rows - self.mean**2, 0) / (self.rows - 1))


def score(
    model: Regressor,
    values: Floats | None,
    plan: Plan,
    prepare: Prepare | None,
    progress: Progress | None,
) -> tuple[Tally, Tally, Tally]:
    """Tally the training, validation and test losses at `values`, or of the model as it is."""
    n_values = 1 if values is None else len(values)
    train, test = Tally(plan.loss, n_values), Tally(plan.loss, n_values)
    validation = Tally(plan.loss, n_values, with_spread=True)
    block_size = max(getattr(model, "block_cells", 2**22) // n_values, 1)
    n_passes = 1 + bool(len(plan.y_test)) + len(plan.folds or ())
    passes_done = 0

    def fit(X: Floats, y: Floats) -> tuple[Regressor, Transform]:
        transform = prepare(X) if prepare else np.asarray
        return model.clone().fit(transform(X), y), transform

    def blocks(X: Floats, rows: Rows) -> Iterator[Rows]:
        nonlocal passes_done
        if X.shape[1] == 1:  # queries in order read the training rows in order
            rows = rows[np.argsort(X[rows, 0])]
        for start in range(0, len(rows), block_size):
            yield rows[start : start + block_size]
            if progress:
                progress((passes_done + min((start + block_size) / len(rows), 1)) / n_passes)
        passes_done += 1

    def predict(fitted: Regressor, queries: Floats) -> Floats:
        if values is not None and isinstance(fitted, LocalRegressor):
            return fitted.predict_path(queries, values)
        return fitted.predict(queries)[None]

    def add_training(fitted: Regressor, rows: Rows) -> None:
        if plan.folds is not None:
            included = predict(fitted, fitted.X_[rows])
        elif values is not None and isinstance(fitted, LocalRegressor):
            included, left_out = fitted.training_paths(values, rows)
        else:
            included, left_out = predict(fitted, fitted.X_[rows]), fitted.predict_loo(rows)[None]
        train.add(fitted.y_[rows], included)
        if plan.folds is None:
            validation.add(fitted.y_[rows], left_out)

    X, y = plan.X, plan.y
    if prepare is None:
        as_numbers(plan.X_test, "the test X")
    fitted, transform = fit(X, y)
    for rows in blocks(X, plan.train_rows):
        add_training(fitted, rows)
    if len(plan.y_test):
        for rows in blocks(plan.X_test, np.arange(len(plan.y_test))):
            test.add(plan.y_test[rows], predict(fitted, transform(plan.X_test[rows])))
    for training, held_out in plan.folds or ():
        fitted, transform = fit(X.take(training, axis=0), y.take(training))
        for rows in blocks(X, held_out):
            validation.add(y[rows], predict(fitted, transform(X[rows])))
    if validation.rows == 0:
        raise InputError("The folds hold out no row. Give folds with at least one held-out row.")
    return train, validation, test
