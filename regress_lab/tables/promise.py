"""A quick look at which columns say something about the target."""

import numpy as np

from regress_core.engine import Floats, Rows

_GLANCE = 2_000  # rows


def by_promise(X: Floats, y: Floats) -> Rows:
    """The columns' positions, by how much the target's mean changes along each, in any way."""
    ranks = targets_in_order(X, y)
    slices = np.array_split(ranks, int(np.clip(np.sqrt(len(ranks)) / 2, 2, 12)))
    strength = sum(len(each) * each.mean(axis=0) ** 2 for each in slices if len(each))
    return np.argsort(-np.asarray(strength), kind="stable")


def glance(rows: np.ndarray) -> np.ndarray:
    """Evenly spread rows, few enough to sort every column of."""
    return rows[:: 1 + len(rows) // _GLANCE]


def targets_in_order(X: Floats, y: Floats) -> Floats:
    """The centred ranks of some targets, sorted by each column: (rows, columns).

    Ranks, with ties in a random order, are safe from outliers, gaps and huge values.
    """
    table = np.column_stack([glance(X), glance(y)])
    table = np.random.default_rng(0).permutation(table)
    order = np.argsort(np.ascontiguousarray(table.T), kind="stable").T
    ranks = order[:, -1].argsort().astype(float) - (len(table) - 1) / 2
    return ranks[order[:, :-1]]
