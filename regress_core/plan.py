"""Which rows are fitted and which are scored, round by round."""

from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Protocol

import numpy as np

from regress_core.checks import Floats, InputError, Rows, as_count, as_rows
from regress_core.splits import Fold, Folds, random_folds, sample_rows


class Splitter(Protocol):
    """Such as scikit-learn's `KFold`."""

    def split(self, X: Any, y: Any) -> Iterable[Fold]: ...


Validation = int | Literal["loo"] | Iterable[Fold] | Splitter


@dataclass(frozen=True, eq=False)
class Round:
    """One fit, and the rows that it predicts. With `one_out`, each is left out of it in turn."""

    find_fitted: Callable[[], Rows]  # on demand, since many folds' rows would fill the memory
    scored: Rows
    one_out: bool = False

    @classmethod
    def of(cls, fitted: Rows, scored: Rows, *, one_out: bool = False) -> "Round":
        return cls(partial(np.asarray, fitted), scored, one_out)

    @property
    def fitted(self) -> Rows:
        return self.find_fitted()


@dataclass(frozen=True, eq=False)
class Plan:
    """All rows are positions in one table. Whatever is scored by one plan can be compared."""

    train: Rows
    rounds: tuple[Round, ...]
    scored_train: Rows
    scored_test: Rows
    # A label for each row of the table. Rows that share one err together, and count as one.
    clusters: Rows | None = None
    # Whether one round can speak for the rest. One of a few groups or periods cannot.
    alike: bool = True
    is_sample: bool = False

    @classmethod
    def of(cls, train: Rows, test: Rows, folds: Sequence[Fold] | None, **more: Any) -> "Plan":
        """`folds` are positions within `train`; None is leave-one-out."""
        if folds is None:
            return cls(train, (Round.of(train, train, one_out=True),), train, test, **more)
        rounds = tuple(
            Round(partial(_fitted_rows, train, folds, index), train.take(held))
            for index, (_, held) in enumerate(folds)
        )
        return cls(train, rounds, train, test, **more)

    @property
    def size(self) -> int:
        return sum(len(each.scored) for each in self.rounds)

    @property
    def leaves_one_out(self) -> bool:
        return any(each.one_out for each in self.rounds)

    def limited(self, most: int, seed: int) -> "Plan":
        """Score at most so many training, held-out and test rows. Fits keep all their rows."""
        if max(self.size, len(self.scored_train), len(self.scored_test)) <= most:
            return self
        # Where they can, few rounds supply the sample, since each costs a fit.
        from_the_last = self.rounds[::-1]
        ends = np.cumsum([len(each.scored) for each in from_the_last])
        ends = np.minimum(ends, most if self.alike else -(-ends * most // max(ends[-1], 1)))
        rounds = [
            replace(each, scored=sample_rows(each.scored, count, seed=seed))
            for each, count in zip(from_the_last, np.diff(ends, prepend=0), strict=True)
            if count
        ]
        return replace(
            self,
            rounds=tuple(rounds[::-1]),
            scored_train=sample_rows(self.scored_train, most, seed=seed),
            scored_test=sample_rows(self.scored_test, most, seed=seed),
            is_sample=True,
        )

    def only_validation(self) -> "Plan":
        return replace(self, scored_train=self.train[:0], scored_test=self.train[:0])


def _fitted_rows(train: Rows, folds: Sequence[Fold], index: int) -> Rows:
    return train.take(folds[index][0])


def as_folds(cv: Validation, X: Floats, y: Floats, seed: int) -> Sequence[Fold] | None:
    if len(y) < 2:
        raise InputError("Validation needs at least 2 rows, but there is 1. Add data.")
    if isinstance(cv, str):
        if cv != "loo":
            raise InputError(f"cv is {cv!r}. Give a number of folds, 'loo', or a list of folds.")
        return None
    if hasattr(cv, "split"):
        try:
            cv = list(cv.split(X, y))
        except ValueError as error:
            raise InputError(f"cv cannot split these rows: {error} Give its folds.") from error
    if not isinstance(cv, Iterable):
        return random_folds(len(y), as_count(cv, "The number of folds", least=2), seed=seed)
    if isinstance(cv, Folds) and len(cv.labels) == len(y):
        return cv
    given = list(cv)
    if not given or not all(isinstance(fold, Sized) and len(fold) == 2 for fold in given):
        raise InputError("cv must list at least one fold, each (training rows, held-out rows).")
    if not any(len(held_out) for _, held_out in given):
        raise InputError("The folds hold out no row. Give folds with at least one held-out row.")
    return [(as_rows(training, len(y)), as_rows(held_out, len(y))) for training, held_out in given]
