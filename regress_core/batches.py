"""Cut work into pieces that fit the cache, and share them among the cores."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from regress_core.checks import Floats, Rows

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], object]  # takes the fraction done

CACHE = 2**15  # numbers in an array, so that several such arrays stay in the cache
MEMORY = 2**22  # numbers in the largest working array
THREADS = min(os.cpu_count() or 1, 4)
_turn = threading.Lock()
_callers = 0  # those that hold BLAS to one thread
_restore = contextlib.ExitStack()


def slices(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def in_blocks(
    work: Callable[[Rows], Result], items: Rows, size: int, *, threaded: bool
) -> list[Result]:
    """Call `work` on even blocks of at most `size` items. numpy and SciPy release the GIL."""
    threads = min(THREADS, len(items)) if threaded else 1
    rounds = -(-len(items) // (max(size, 1) * threads))
    blocks = np.array_split(items, min(rounds * threads, len(items)))
    with one_blas_thread():
        return in_threads(work, blocks) if threads > 1 else [work(block) for block in blocks]


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress = lambda done: None
) -> list[Result]:
    """`work` on each item. The threads are new, so on Linux they have their caller's priority."""
    if len(items) < 2:
        return [work(item) for item in items]
    with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
        results = []
        with contextlib.closing(pool.map(work, items)) as finished:  # type: ignore[type-var]
            for result in finished:
                results.append(result)
                progress(len(results) / len(items))  # if this raises, no more work starts
        return results


@contextlib.contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads fight ours, and on a busy machine they make a fit ten times slower.

    The setting belongs to the process, so the first thread in sets it and the last restores it.
    """
    global _callers
    with _turn:
        if _callers == 0:
            for library in _blas():
                _restore.callback(library.set_num_threads, library.num_threads)
                library.set_num_threads(1)
        _callers += 1
    try:
        yield
    finally:
        with _turn:
            _callers -= 1
            if _callers == 0:
                _restore.close()


@functools.cache
def _blas() -> list[Any]:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:  # the core needs numpy alone
        return []
    return ThreadpoolController().select(user_api="blas").lib_controllers


def starts_of_runs(ordered: np.ndarray) -> np.ndarray:
    """True at the first of each run of equal values."""
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])


def run_starts(ordered: np.ndarray) -> Rows:
    """Where each run of equal values begins."""
    return np.flatnonzero(starts_of_runs(ordered))


def unique_rows(X: Floats) -> tuple[Floats, Rows]:
    """As `np.unique(X, axis=0, return_inverse=True)`, which is several times slower."""
    order = np.argsort(X[:, 0])
    alone = starts_of_runs(X[order, 0])
    tied = ~(alone & np.roll(alone, -1))
    order[tied] = order[tied][np.lexsort(X[order[tied]].T[::-1])]
    return merged_copies(X, order)


def merged_copies(X: Floats, order: Rows) -> tuple[Floats, Rows]:
    """The rows in an `order` that puts copies together, once each, and which each row of X is."""
    ordered = X.take(order, axis=0)
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    of_row = np.empty_like(order)
    of_row[order] = np.cumsum(is_new) - 1
    return ordered[is_new], of_row


def padded_runs(
    starts: Rows, lengths: Rows, budget: int
) -> Iterator[tuple[Rows, Rows, NDArray[np.bool_]]]:
    """Gather runs of similar length into rectangles of about `budget` places; skip empty runs.

    Yields which runs, their positions (runs, longest), and which of those are real.
    Padding repeats a run's last position.
    """
    (runs,) = np.nonzero(lengths)
    if len(runs) == 0:
        return
    classes = (3 * np.log2(lengths[runs] + 3)).astype(np.uint8)
    order = np.argsort(classes, kind="stable")
    for similar in np.split(runs[order], run_starts(classes[order])[1:]):
        steps = np.arange(lengths[similar].max())
        for part in slices(len(similar), budget // len(steps)):
            which = similar[part]
            last = lengths[which, None] - 1
            yield which, starts[which, None] + np.minimum(steps, last), steps <= last
