"""Targets that look mistyped: a few, standing far apart from a tail that gives no hint of them."""

from collections.abc import Sequence

import numpy as np

from regress_core.engine import Floats, Rows
from regress_lab.tables.promise import glance
from regress_lab.tables.rough_fit import RoughFit
from regress_lab.tables.variable import Variable

MOST_SHARE = 0.02
TAIL = 30  # up to so many of the next largest values show how heavy the tail is
LEAST_GAP = 3.0  # times the next largest distance from the centre
SURPRISE = 9.0  # usual gaps; even a Pareto tail leaves so large a one in about 1 table in 1,000
_SHIFTS = 10.0 ** np.array([-3, -2, -1, 1, 2, 3])


def find_typos(variables: Sequence[Variable], X: Floats, y: Floats) -> Rows:
    """`y` is in the user's units."""
    if len(np.unique(glance(y))) < TAIL / 2:
        return np.arange(0)
    y = y / np.abs(y).max()
    expected = RoughFit(variables, X, y).predict(X)
    # Where targets are known closely, a slipped decimal mark explains a smaller surprise too.
    usual, misses = (
        np.quantile(np.abs(glance(y - expected)), 0.95),
        _apart(y - expected, SURPRISE / 2),
    )
    mended = np.abs(y[misses, None] * _SHIFTS - expected[misses, None]).min(axis=1)
    slipped = misses[(mended < 2 * usual) & (4 * usual < np.abs(expected[misses]))]
    suspects = np.union1d(_apart(y - np.median(glance(y))), slipped)
    # A row that is just as extreme in a variable, as a capital is among towns, is real.
    for variable, column in zip(variables, X.T, strict=True):
        if len(suspects) and variable.kind == "number" and not np.isnan(column).all():
            distances = np.nan_to_num(column / 2 - np.nanmedian(column) / 2)
            suspects = np.setdiff1d(suspects, _apart(distances, SURPRISE / 3))
    return suspects[:0] if _belong_together(X, suspects) else suspects


def _belong_together(X: Floats, rows: Rows) -> bool:
    """Typos are scattered. A run of rows, or rows that share a rare value, are real."""
    if len(rows) < 3:
        return False
    shared = (X[rows] == X[rows[0]]).all(axis=0)
    is_rare = (glance(X)[:, shared] == X[rows[0], shared]).mean(axis=0) < 0.1
    return bool(is_rare.any() or np.mean(np.diff(rows) == 1) > 0.5)


def _apart(distances: Floats, surprise: float = SURPRISE) -> Rows:
    """The rows above the last surprising gap among the largest distances.

    In a power-law tail, the gap between the logs of the i-th and the next largest value, times i,
    is exponential with one mean. Lighter tails have smaller gaps at the top.
    """
    sizes, rows = np.abs(distances), int(np.count_nonzero(distances))
    tail = int(np.clip(rows // 6, 8, TAIL))
    most = min(max(int(MOST_SHARE * len(sizes)), 1 + (rows > 40)), rows - tail - 2)
    if most < 1:
        return np.arange(0)
    count = most + tail + 1
    top = np.argpartition(-sizes, count)[:count]
    top = top[np.argsort(-sizes[top])]
    gaps = -np.diff(np.log(sizes[top]))
    scaled = gaps * np.arange(1, count)
    for at in np.flatnonzero(gaps[:most] > np.log(LEAST_GAP))[::-1]:
        if scaled[at] > surprise * scaled[at + 1 : at + 1 + tail].mean():
            return np.sort(top[: at + 1])
    return np.arange(0)
