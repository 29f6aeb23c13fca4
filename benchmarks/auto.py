"""AutoLocal's speed against its peers in accuracy. Every time includes tuning and predicting."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from benchmarks.harness import Job
from regress_core import AutoLocal
from regress_core.checks import Floats


def fit_and_predict(model: Any, X: Floats, y: Floats) -> Floats:
    return model.fit(X, y).predict(X[:1000])


def jobs() -> Iterator[Job]:
    for n in (1_000, 100_000):
        rng = np.random.default_rng(n)
        X = rng.normal(size=(n, 10))
        y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.3, n)
        yield Job(
            f"AutoLocal, d = 10, n = {n:,}",
            partial(fit_and_predict, AutoLocal(), X, y),
            "boosting, untuned",
            partial(fit_and_predict, HistGradientBoostingRegressor(), X, y),
            agree=None,
        )
