"""The cost of predicting ŝ when the truth is s."""

from collections.abc import Callable

import numpy as np

from regress_core.checks import Floats

Loss = Callable[[Floats, Floats], Floats]


def squared(actual: Floats, predicted: Floats) -> Floats:
    """(s − ŝ)²"""
    return (actual - predicted) ** 2


def absolute(actual: Floats, predicted: Floats) -> Floats:
    """|s − ŝ|"""
    return np.abs(actual - predicted)


def target_weighted(actual: Floats, predicted: Floats) -> Floats:
    """s²(s − ŝ)²: the same miss costs more on a larger target."""
    return (actual * (actual - predicted)) ** 2


LOSSES: dict[str, Loss] = {
    "squared": squared,
    "absolute": absolute,
    "target_weighted": target_weighted,
}
