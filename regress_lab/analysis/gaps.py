"""How much less sure a prediction is for the gaps in its row."""

import numpy as np

from regress_core.engine import Fitted, Floats
from regress_lab.tables.dataset import Dataset

_MOST_TRIALS = 4000  # predictions, shared among the patterns of gaps
_TRIALS_A_PATTERN = (3, 200)


def gap_spreads(dataset: Dataset, fit: Fitted, X: Floats) -> Floats:
    """For each row of `X`, how far predictions move when the table's rows get the same gaps.

    It is a root mean square, and 0 for a full row.
    """
    gaps, spreads = np.isnan(X), np.zeros(len(X))
    gaps[:, getattr(fit.transform, "marked", [])] = False  # the model knows what these mean
    gappy = gaps.any(axis=1)
    if not gappy.any():
        return spreads
    patterns, pattern_of = np.unique(gaps[gappy], axis=0, return_inverse=True)
    count = np.clip(_MOST_TRIALS // len(patterns), *_TRIALS_A_PATTERN)
    complete = dataset.X[dataset.sample(dataset.train, count)]
    holed = np.where(patterns[:, None], np.nan, complete).reshape(-1, X.shape[1])
    moves = fit.predict(dataset.filled(holed)).reshape(len(patterns), -1) - fit.predict(complete)
    spreads[gappy] = np.hypot.reduce(moves / np.sqrt(len(complete)), axis=1)[pattern_of]
    return spreads
