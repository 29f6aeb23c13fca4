"""Share blocks of queries among the cores; numpy and SciPy release the GIL while they work."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from regress_core.checks import Rows

Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)


def in_blocks(
    work: Callable[[Rows], Result], items: Rows, size: int, *, threaded: bool
) -> list[Result]:
    """Call `work` on even blocks of at most `size` items."""
    threads = min(THREADS, len(items)) if threaded else 1
    rounds = -(-len(items) // (max(size, 1) * threads))
    blocks = np.array_split(items, min(rounds * threads, len(items)))
    if threads == 1:
        return [work(block) for block in blocks]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, blocks))
