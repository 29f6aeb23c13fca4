import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from regress_core import LWR
from regress_core.scoring import Fitted
from regress_lab.studies.cache import Cache, size_of


def test_a_class_that_arrives_together_computes_once():
    cache, calls = Cache(1000), []

    def slow():
        calls.append(1)
        time.sleep(0.05)
        return "result"

    with ThreadPoolExecutor(30) as pool:
        assert set(pool.map(lambda _: cache.get("key", slow), range(30))) == {"result"}
    assert len(calls) == 1


def test_the_bound_is_in_bytes():
    cache = Cache(25_000)
    for key in "abc":
        cache.get(key, lambda: {"nested": [np.zeros(1250)]})
    assert cache.get("c", lambda: None) is not None
    assert cache.get("a", lambda: None) is None


def test_a_model_is_measured_again_after_it_has_grown(rng):
    x = rng.random(16_000)
    cache, fitted = Cache(10**8), Fitted(LWR(0.1, kernel="tricube").fit(x, x), np.asarray)
    stored = size_of(fitted)
    cache.get("curve", lambda: cache.get("fit", lambda: fitted).predict(x[:, None]))
    assert cache._results.currsize >= size_of(fitted) > 2 * stored
