"""The checked data of an error curve, and which of its rows are scored."""

from collections.abc import Iterable, Sequence, Sized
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
    as_rows,
    as_target,
    check_choice,
    column_names,
    in_column_order,
)
from regress_core.losses import LOSSES, Loss
from regress_core.splits import Fold, Folds, random_folds, seeded

Validation = int | Literal["loo"] | Iterable[Fold]


@dataclass(frozen=True, eq=False)
class Plan:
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
