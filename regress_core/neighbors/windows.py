"""In one sorted variable, the k nearest rows are a window of k consecutive ones.

`x` is sorted and has −inf and +inf at its ends. A window is named by the position `before` it, and
covers x[before + 1 : before + k + 1]. Both searches serve all the queries at once. They choose
freely among tied rows, and report the next row's distance so that the caller can spot a tie.
"""

import numpy as np

from regress_core.checks import Floats, Rows


def walk(x: Floats, y: Floats, queries: Floats, steps: int) -> tuple[Floats, Floats]:
    """Grow each window by its nearer neighbour, `steps` times: O(1) for each k.

    Returns the distance and the target of each row as it enters, (steps, queries).
    """
    distances, targets = np.empty((2, steps, len(queries)))
    before = np.searchsorted(x, queries) - 1
    go_left, entering = np.empty_like(before), np.empty_like(before)
    for k, (distance, target) in enumerate(zip(distances, targets, strict=True), start=1):
        left = queries - x.take(before)
        right = x[k:].take(before)
        right -= queries
        np.minimum(left, right, out=distance)
        np.less(left, right, out=go_left)
        # Arithmetic, because np.where branches, and these branches are unpredictable.
        np.multiply(go_left, k, out=entering)
        np.subtract(before, entering, out=entering)
        entering += k
        y.take(entering, out=target, mode="clip")
        before -= go_left
    return distances, targets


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
