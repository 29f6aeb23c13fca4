"""An argsort that runs at nearly the speed of a plain sort."""

import numpy as np

from regress_core.checks import Floats, Rows


def sort_with_order(x: Floats) -> tuple[Floats, Rows]:
    """Return `x` sorted, and the positions that sort it.

    numpy sorts values three times as fast as it finds their order. So each position is written
    over the last bits of its value, and the few pairs that this misorders are mended afterwards.

    >>> sort_with_order(np.array([3.0, 1.0, 2.0]))
    (array([1., 2., 3.]), array([1, 2, 0]))
    """
    keys = x - x[0]  # an offset would use up the leading bits
    bits, position_bits = keys.view(np.int64), 2 ** len(x).bit_length() - 1
    bits &= ~position_bits
    bits |= np.arange(len(x))
    keys.sort()
    bits &= position_bits
    order = bits.astype(np.intp, copy=False)
    ordered = x.take(order)
    if is_sorted(ordered):
        return ordered, order
    mended = np.argsort(ordered, kind="stable")  # linear time on nearly sorted values
    return ordered.take(mended), order.take(mended)


def is_sorted(x: Floats) -> bool:
    return not (x[1:] < x[:-1]).any()


def starts_of_runs(ordered: np.ndarray) -> np.ndarray:
    """True at the first of each run of equal values."""
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])
