"""How much each variable matters, measured on rows that the model never saw."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regress_core.engine import Floats, Learn, Round, in_threads
from regress_core.splits import seeded
from regress_lab.analysis.candidates import learner
from regress_lab.analysis.scores import Score
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.promise import by_promise, glance

ROWS = 400
MOST_VARIABLES = 40  # of more, the most promising are measured


def error_rises(dataset: Dataset, score: Score) -> pd.Series:
    """By how much the RMSE grows when a variable is shuffled among held-out rows; largest first."""
    some = glance(dataset.train)
    places = by_promise(dataset.X[some], dataset.y[some])[:MOST_VARIABLES]
    plan = dataset.refitting_plan
    rounds = plan.limited(ROWS, dataset.settings.seed).rounds
    learners = dict(zip((each.find_fitted for each in plan.rounds), score.learners, strict=False))

    def work(each: Round) -> Floats:
        learn = learners.get(each.find_fitted) or learner(dataset, score.name, each.fitted)
        return _misses(dataset, learn, each, places.tolist())

    misses = np.hstack(in_threads(work, rounds))
    usual, *shuffled = np.hypot.reduce(misses, axis=1) / np.sqrt(misses.shape[1])
    rises = pd.Series(
        np.maximum(np.array(shuffled) - usual, 0), [dataset.names[at] for at in places]
    )
    return rises.sort_values(ascending=False, kind="stable")


def _misses(dataset: Dataset, learn: Learn, held: Round, places: Sequence[int]) -> Floats:
    """(1 + variables, rows): as the rows are, then with each variable taken from other rows."""
    fitted, rows = held.fitted, held.scored
    donors = seeded(dataset.settings.seed).choice(fitted, len(rows))
    X = np.tile(dataset.X[rows], (1 + len(places), 1, 1))
    for layer, at in zip(X[1:], places, strict=True):
        layer[:, at] = dataset.X[donors, at]
    predicted = dataset.bounded(learn(fitted).predict(X.reshape(-1, X.shape[2])))
    actual = dataset.outcome.to_user(dataset.y[rows])
    return actual - dataset.outcome.to_user(predicted).reshape(len(X), -1)
