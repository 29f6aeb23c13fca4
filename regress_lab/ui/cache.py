"""Results, computed once and kept within a bound in bytes.

Streamlit's own caches either copy a result on every hit or cannot be bounded in bytes.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from regress_lab.tables.limits import MEGABYTE

T = TypeVar("T")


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

    def __init__(self, capacity: int) -> None:
        self._get = cached(
            LRUCache(capacity, getsizeof=size_of),
            key=lambda key, compute: key,
            condition=threading.Condition(),
        )(lambda key, compute: compute())

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._get(key, compute)


# Samples only. An upload has a cache of its own, which goes when its visitor does.
SHARED = Cache(160 * MEGABYTE)
