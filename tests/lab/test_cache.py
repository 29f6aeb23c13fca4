import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from regress_lab.studies.cache import Cache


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
