"""Cut work into pieces that fit the cache, and share them among the cores."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from regress_core.checks import Floats, Rows

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], object]  # takes the fraction done

CACHE = 2**15  # numbers in an array, so that several such arrays stay in the cache
MEMORY = 2**22  # numbers in the largest working array
SERIAL_PRODUCT = 2**18  # BLAS keeps a product this small on one thread; ours do the sharing
THREADS = min(os.cpu_count() or 1, 4)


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
    return in_threads(work, blocks) if threads > 1 else [work(block) for block in blocks]


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress = lambda done: None
) -> list[Result]:
    """`work` on each item. The threads are new, so on Linux they have their caller's priority."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(THREADS) as pool:
        results = []
        with contextlib.closing(pool.map(work, items)) as finished:  # type: ignore[type-var]
            for result in finished:
                results.append(result)
                progress(len(results) / len(items))  # if this raises, no more work starts
        return results


def product(a: Floats, b: Floats) -> Floats:
    """a @ b, in tiles so small that BLAS does each on the calling thread.

    On a busy machine, waking its other threads costs milliseconds a product.
    """
    (rows, inner), columns = a.shape, b.shape[1]
    depth = inner if inner <= 512 else 128
    height = min(SERIAL_PRODUCT // max(depth * columns, 1), rows)
    if a.size * columns <= SERIAL_PRODUCT or height < min(rows, 4):
        return a @ b
    if rest := inner % depth:
        return product(a[:, :-rest], b[:-rest]) + product(a[:, -rest:], b[-rest:])
    if rest := rows % height:
        return np.concatenate([product(a[:-rest], b), product(a[-rest:], b)])
    tiles = a.reshape(-1, height, inner // depth, depth).swapaxes(1, 2)
    parts = tiles @ b.reshape(-1, depth, columns)
    return (parts.sum(axis=1) if depth < inner else parts).reshape(rows, columns)


def starts_of_runs(ordered: np.ndarray) -> np.ndarray:
    """True at the first of each run of equal values."""
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])


def run_starts(ordered: np.ndarray) -> Rows:
    """Where each run of equal values begins."""
    return np.flatnonzero(starts_of_runs(ordered))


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
