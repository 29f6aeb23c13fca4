"""What more variables do to distances, on random rows that fill a unit cube."""

from dataclasses import dataclass

import numpy as np

from regress_core import KNN, Mean, error_curve, held_out_error
from regress_core.engine import Floats
from regress_lab.studies.cache import SHARED

DIMENSIONS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
ROWS, QUERIES = 400, 50
BIN_EDGES = np.linspace(0, 1, 41)


@dataclass(frozen=True, eq=False)
class Spread:
    """Distances are measured as a share of each query's distance to its farthest row."""

    shares: Floats  # of the rows, in each bin of distance
    nearness: float  # the mean distance to the nearest row
    error: float  # of k-NN at its best k, where only the first variable matters
    baseline: float


def spread_of_distances(dimensions: int) -> Spread:
    return SHARED.get((Spread, dimensions), lambda: _measure(dimensions))


def _measure(dimensions: int) -> Spread:
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 0.1, ROWS)
    # Drawn a column at a time, so that more variables leave the earlier ones as they were.
    X, queries = np.split(rng.random((dimensions, ROWS + QUERIES)).T, [ROWS])
    distances = np.array([np.linalg.norm(X - query, axis=1) for query in queries])
    distances /= distances.max(axis=1, keepdims=True)
    y = np.sin(2 * np.pi * X[:, 0]) + noise
    errors = error_curve(KNN(), X, y, np.arange(1, 101), cv="loo")
    return Spread(
        np.histogram(distances, BIN_EDGES)[0] / distances.size,
        float(distances.min(axis=1).mean()),
        errors.least,
        held_out_error(Mean(), X, y, cv="loo").validation,
    )
