"""Cut work into arrays that fit the cache."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from regress_core.checks import Rows

CACHE = 2**15  # numbers in an array, so that several such arrays stay in the cache
MEMORY = 2**22  # numbers in the largest working array


def slices(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def run_starts(ordered: NDArray) -> Rows:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))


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
