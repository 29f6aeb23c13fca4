"""In one sorted variable, the k nearest rows are a window of k consecutive ones.

`x` is sorted and has −inf and +inf at its ends. A window is named by the position `before` it, and
covers x[before + 1 : before + k + 1]. Each search serves all the queries at once. It chooses
freely among tied rows, and reports enough for the caller to spot the tie.
"""

from itertools import pairwise

import numpy as np

from regress_core.checks import Floats, Rows


def walk(x: Floats, y: Floats, queries: Floats, steps: int) -> tuple[Floats, Floats]:
    """Grow each window by its nearer neighbour, `steps` times: O(1) for each k.

    Returns the distance and the target of each row as it enters, (steps, queries).
    """
    befores = np.empty((steps + 1, len(queries)), np.intp)
    befores[0] = np.searchsorted(x, queries) - 1
    went_left, doubled = np.empty((steps, len(queries)), bool), 2 * queries
    before = befores[0]
    for k, go_left in enumerate(went_left, start=1):
        # No position is out of range; "wrap" is just the quickest mode.
        mirrored = doubled - x[k:].take(before, mode="wrap")
        np.greater(x.take(before, mode="wrap"), mirrored, out=go_left)
        before = np.subtract(before, go_left, out=befores[k])
    # Arithmetic, because np.where branches, and these branches are unpredictable.
    entering = befores[:-1]
    entering += ~went_left * np.arange(1, steps + 1, dtype=np.int32)[:, None]
    distances = x.take(entering, mode="wrap")
    distances -= queries
    return np.abs(distances, out=distances), y.take(entering, mode="wrap")


def running_sums(terms: Floats, pairs: np.ndarray | None) -> Floats:
    """Sum a walk's terms in place. At `pairs`, two rows share the last place half and half."""
    halves = None if pairs is None else np.diff(terms, axis=0) * pairs / 2
    for previous, row in pairwise(terms):  # np.cumsum is several times as slow down columns
        row += previous
    if halves is not None:
        terms[:-1] += halves
    return terms


def bisect(x: Floats, queries: Floats, ks: Rows) -> tuple[Rows, Floats, Floats]:
    """Slide each window left while it gains a nearer row than it loses: O(log k) for each k.

    Returns `before`, the k-th distance and the next distance, each (ks, queries).
    """
    k = ks[:, None]
    before = np.tile(np.searchsorted(x, queries) - 1, (len(ks), 1))
    for power in reversed(range(int(ks[-1]).bit_length())):
        step = 2**power
        wide = slice(np.searchsorted(ks, step), None)  # a window slides k places at most
        gained = before[wide] - (step - 1)
        left = queries - x.take(gained, mode="clip")
        right = x.take(gained + k[wide], mode="clip") - queries
        before[wide] -= step * (left < right)
    last = before + k
    radii = np.maximum(queries - x[1:].take(before), x.take(last) - queries)
    return before, radii, np.minimum(queries - x.take(before), x[1:].take(last) - queries)
