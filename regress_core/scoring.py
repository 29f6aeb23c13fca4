"""Training, validation and test error of any model, with everything learned inside each fold."""

from collections.abc import Callable, Iterator

import numpy as np

from regress_core.batches import CACHE, slices
from regress_core.checks import (
    Floats,
    InputError,
    Rows,
    as_numbers,
)
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.losses import Loss
from regress_core.plan import Plan

Transform = Callable[[Floats], Floats]
Prepare = Callable[[Floats], Transform]
Progress = Callable[[float], object]


class Tally:
    """The mean loss at each value of a knob, and its standard error, a block of rows at a time."""

    def __init__(self, loss: Loss, n_values: int, *, with_spread: bool = False) -> None:
        self.loss, self.with_spread, self.rows = loss, with_spread, 0
        self.sums, self.squares = np.zeros(n_values), np.zeros(n_values)

    def add(self, actual: Floats, predicted: Floats) -> None:
        self.rows += len(actual)
        with np.errstate(over="ignore"):  # a wild fit has an infinite error
            for part in slices(len(predicted), CACHE // len(actual)):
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
    block_size = model.block_cells // n_values
    n_passes = 1 + bool(len(plan.y_test)) + len(plan.folds or ())
    passes_done = 0

    def fit(X: Floats, y: Floats) -> tuple[Regressor, Transform]:
        transform = prepare(X) if prepare else np.asarray
        return model.clone().fit(transform(X), y), transform

    def blocks(X: Floats, rows: Rows) -> Iterator[Rows]:
        nonlocal passes_done
        if X.shape[1] == 1:  # queries in order read the training rows in order
            rows = rows[np.argsort(X[rows, 0])]
        for block in slices(len(rows), block_size):
            yield rows[block]
            if progress:
                progress((passes_done + block.stop / len(rows)) / n_passes)
        passes_done += 1

    def predict(fitted: Regressor, queries: Floats) -> Floats:
        if values is not None and isinstance(fitted, LocalRegressor):
            return fitted.predict_path(queries, values)
        return fitted.predict(queries)[None]

    def add_training(fitted: Regressor, rows: Rows) -> None:
        if plan.folds is not None:
            return train.add(y[rows], predict(fitted, fitted.X_[rows]))
        if values is not None and isinstance(fitted, LocalRegressor):
            included, left_out = fitted.training_paths(values, rows)
        else:
            included, left_out = predict(fitted, fitted.X_[rows]), fitted.predict_loo(rows)[None]
        train.add(y[rows], included)
        validation.add(y[rows], left_out)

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
