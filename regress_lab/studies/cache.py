"""Results, computed once and kept within a bound in bytes.

Streamlit's own caches either copy a result on every hit or cannot be bounded in bytes.
"""

import contextlib
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from regress_lab.tables.limits import MEGABYTE, memory_megabytes

T = TypeVar("T")

# Two queues, so that a long fit on an upload holds up nobody who works on a sample.
SAMPLE_TURNS, UPLOAD_TURNS = (threading.Semaphore(1 + memory_megabytes() // 1500) for _ in range(2))
_AT_ONCE = contextlib.nullcontext()
_has_turn = ContextVar("has_turn", default=False)


@contextlib.contextmanager
def turn(turns: threading.Semaphore) -> Iterator[None]:
    """Wait until the host has the memory for one more computation. Nested ones share a turn."""
    with contextlib.nullcontext() if _has_turn.get() else turns:
        token = _has_turn.set(True)
        try:
            yield
        finally:
            _has_turn.reset(token)


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a result keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage(deep=True).sum())
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value)
    else:
        parts = [] if callable(value) else list(getattr(value, "__dict__", {}).values())
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)


class Cache:
    """Visitors who ask for the same key together wait for one computation."""

    def __init__(self, capacity: int, turns: threading.Semaphore = SAMPLE_TURNS) -> None:
        self._turns = turns
        self._results: LRUCache = LRUCache(capacity, getsizeof=size_of)
        self._lock = threading.Condition()
        self._growing: set[Hashable] = set()
        self._get = cached(self._results, key=lambda key, compute: key, condition=self._lock)(
            lambda key, compute: compute()
        )

    def get(
        self,
        key: Hashable,
        compute: Callable[[], T],
        waiting: contextlib.AbstractContextManager = _AT_ONCE,
    ) -> T:
        """`waiting` is entered only if the result is not known yet."""
        with self._lock, contextlib.suppress(KeyError):
            return self._handed_out(key, self._results[key])
        # The turn comes first, so that no key's owner is still waiting for one.
        with waiting, turn(self._turns):
            result = self._get(key, compute)
        with self._lock:
            self._measure_again()
            return self._handed_out(key, result)

    def _handed_out(self, key: Hashable, result: T) -> T:
        if getattr(result, "grows", False):
            self._growing.add(key)
        return result

    def _measure_again(self) -> None:
        """A model builds tables as it is used, so it may no longer be the size that was stored."""
        while self._growing:
            if (key := self._growing.pop()) in self._results:
                result = self._results.pop(key)
                with contextlib.suppress(ValueError):  # larger than the whole cache
                    self._results[key] = result


# Samples only. An upload has a cache of its own, which goes when its visitor does.
SHARED = Cache(min(160, memory_megabytes() // 12) * MEGABYTE)
