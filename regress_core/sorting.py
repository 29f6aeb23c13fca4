"""Orderings that run at nearly the speed of a plain sort."""

import numpy as np

from regress_core.checks import Floats, Rows


def tag_with_positions(values: np.ndarray) -> tuple[np.ndarray, int]:
    """Write each float's position in its row over its last bits; return the bits, and their mask.

    numpy sorts or partitions values three times as fast as it finds their order. Tagged values
    carry their order with them, at the price of misordering those that are nearly equal.
    """
    bits, mask = values.view(f"i{values.itemsize}"), 2 ** values.shape[-1].bit_length() - 1
    bits &= ~mask
    bits |= np.arange(values.shape[-1], dtype=np.int32)
    return bits, mask


def sort_with_order(x: Floats, out: Floats | None = None) -> tuple[Floats, Rows]:
    """Return `x` sorted, and the positions that sort it.

    >>> sort_with_order(np.array([3.0, 1.0, 2.0]))
    (array([1., 2., 3.]), array([1, 2, 0]))
    """
    keys = x - x[0]  # an offset would use up the leading bits
    order, position_bits = tag_with_positions(keys)
    keys.sort()
    order &= position_bits
    ordered = x.take(order, out=out, mode="wrap")
    if not is_sorted(ordered):
        mended = np.argsort(ordered, kind="stable")  # linear time on nearly sorted values
        moved = np.flatnonzero(mended != np.arange(len(x), dtype=np.int32))
        ordered[moved], order[moved] = ordered[mended[moved]], order[mended[moved]]
    return ordered, order


def is_sorted(x: Floats) -> bool:
    return not (x[1:] < x[:-1]).any()


def starts_of_runs(ordered: np.ndarray) -> np.ndarray:
    """True at the first of each run of equal values."""
    return np.concatenate([[True], ordered[1:] != ordered[:-1]])


def run_starts(ordered: np.ndarray) -> Rows:
    """Where each run of equal values begins."""
    return np.flatnonzero(starts_of_runs(ordered))
