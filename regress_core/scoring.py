"""The one fold loop, and the one measure of error."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from regress_core.batches import Progress, slices
from regress_core.checks import Floats, Rows
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.plan import Plan, Round

Transform = Callable[[Floats], Floats]
Prepare = Callable[[Floats], Transform]
LossFunction = Callable[[Floats, Floats], Floats]  # from the truth s and the prediction ŝ

BLOCK_CELLS = 2**19  # predictions at a time, so that they are scored while still in the cache
LOSSES: dict[str, LossFunction] = {
    "squared": lambda actual, predicted: (actual - predicted) ** 2,
    "absolute": lambda actual, predicted: np.abs(actual - predicted),
    # The same miss costs more on a larger target.
    "target_weighted": lambda actual, predicted: (actual * (actual - predicted)) ** 2,
}


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fitted model, and the preparation that its rows taught."""

    grows: ClassVar[bool] = True  # a model builds some of its tables when first asked

    model: Regressor
    transform: Transform

    def predict(self, X: Floats) -> Floats:
        return self.model.predict(self.transform(X))

    def path(self, X: Floats, values: Floats | None) -> Floats:
        """(values, rows); without `values`, the one row of the model as it is set."""
        if values is not None and isinstance(self.model, LocalRegressor):
            return self.model.predict_path(self.transform(X), values)
        return self.predict(X)[None]

    def own_paths(self, places: Rows, values: Floats | None) -> tuple[Floats, Floats]:
        """The same for some of the model's own rows, with and without themselves."""
        model = self.model
        if values is not None and isinstance(model, LocalRegressor):
            return model.training_paths(values, places)
        return model.predict(model.X_[places])[None], model.predict_loo(places)[None]

    def at(self, value: float) -> Regressor:
        """The model with its knob at `value`. A fit learns nothing from the knob, so it is kept."""
        model = copy.copy(self.model)
        assert isinstance(model, LocalRegressor)
        setattr(model, model.knob, value)
        return model


Learn = Callable[[Rows], Fitted]  # learns everything from the rows at these positions


class Tally:
    """The mean loss at each value of a knob, and its standard error, a block of rows at a time.

    `clusters` has a label for each row of the table; the rows of a cluster count as one.
    """

    def __init__(self, loss: LossFunction, n_values: int = 1, clusters: Rows | None = None) -> None:
        self.loss, self.clusters, self.rows = loss, clusters, 0
        self.sums, self._squares = np.zeros((2, n_values))
        self._kept: list[tuple[Rows, Floats]] = []

    def add(self, rows: Rows, actual: Floats, predicted: Floats) -> Self:
        self.rows += len(actual)
        with np.errstate(over="ignore"):  # a wild fit has an infinite error
            losses = self.loss(actual, predicted)
            self.sums += np.einsum("ij->i", losses)
            self._squares += np.einsum("ij,ij->i", losses, losses)
        if self.clusters is not None:
            self._kept.append((self.clusters[rows], losses))
        return self

    @property
    def mean(self) -> Floats:
        return self.sums / (self.rows or np.nan)

    @property
    def count(self) -> int:
        """How many independent observations there are."""
        return self.rows if self.clusters is None else int(self._labels.max()) + 1

    @property
    def standard_error(self) -> Floats:
        """NaN when there is one observation, or the squares overflow."""
        with np.errstate(all="ignore"):
            scatter = np.maximum(self._squares - self.rows * self.mean**2, 0)
            if self.clusters is not None:
                totals = np.zeros((self.count, len(self.sums)))
                losses = np.hstack([losses for _, losses in self._kept])
                np.add.at(totals, self._labels, losses.T - self.mean)
                scatter = np.sum(totals**2, axis=0)
            return np.sqrt(scatter * self.count / (self.count - 1)) / self.rows

    @property
    def _labels(self) -> Rows:
        labels = np.concatenate([labels for labels, _ in self._kept])
        return np.unique(labels, return_inverse=True)[1]


def held_out(
    learn: Learn, X: Floats, rounds: Sequence[Round], values: Floats | None = None
) -> Iterator[tuple[Rows, Floats, Floats | None]]:
    """Blocks of scored rows, and their predictions (values, rows) by fits that never saw them.

    Leave-one-out also gives the predictions that do see them, which halves k-NN's work on a curve.
    """
    for each in rounds:
        own, rows = each.fitted, each.scored
        fitted = learn(own)
        if X.shape[1] == 1:  # queries in order read the training rows in order
            rows = rows[np.argsort(X[rows, 0])]
        size = BLOCK_CELLS // (1 if values is None else len(values))
        for block in (rows[part] for part in slices(len(rows), size)):
            if each.one_out:
                included, left_out = fitted.own_paths(np.searchsorted(own, block), values)
                yield block, left_out, included
            else:
                yield block, fitted.path(X[block], values), None


def score(
    learn: Learn,
    X: Floats,
    y: Floats,
    plan: Plan,
    loss: LossFunction,
    values: Floats | None = None,
    progress: Progress | None = None,
) -> tuple[Tally, Tally, Tally]:
    """Tally the training, validation and test losses at `values`, or of the model as it is."""
    n_values = 1 if values is None else len(values)
    train, test = Tally(loss, n_values), Tally(loss, n_values)
    validation = Tally(loss, n_values, plan.clusters)
    # A round that leaves out exactly the scored training rows gives their errors in passing.
    in_passing = plan.rounds[0].one_out and np.array_equal(plan.rounds[0].scored, plan.scored_train)
    own_rows = plan.scored_train[: 0 if in_passing else None]
    whole: list[Fitted] = []

    def learn_once(rows: Rows) -> Fitted:
        if rows is not plan.train:
            return learn(rows)
        whole[:] = whole or [learn(rows)]
        return whole[0]

    passes = (
        (train, [Round.of(plan.train, own_rows)] if len(own_rows) else []),
        (test, [Round.of(plan.train, plan.scored_test)] if len(plan.scored_test) else []),
        (validation, list(plan.rounds)),
    )
    done, total = 0, len(own_rows) + len(plan.scored_test) + plan.size
    for tally, rounds in passes:
        for rows, predicted, included in held_out(learn_once, X, rounds, values):
            tally.add(rows, y[rows], predicted)
            if in_passing and included is not None:
                train.add(rows, y[rows], included)
            done += len(rows)
            if progress:
                progress(done / total)
    return train, validation, test
