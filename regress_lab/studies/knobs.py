"""Which values of k and τ are tried, and on how many rows."""

import math

import numpy as np

from regress_core import KNN
from regress_core.checks import Floats, Rows
from regress_core.estimator import LocalRegressor
from regress_lab.tables.dataset import Dataset

SMALL = 2_000  # up to this many rows, "every k" is meant literally
_TAU_STEPS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
_COARSE_TAU_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def k_values(top: int, rows: int, *, for_slider: bool = False) -> Rows:
    """Every k to `top`; on many rows a log-spaced grid, and even steps too for a slider."""
    if rows <= SMALL or top <= 200:
        return np.arange(1, top + 1)
    grid = np.r_[np.geomspace(1, top, 32), np.linspace(1, top, 81 * for_slider)]
    return np.unique(np.rint(grid).astype(np.intp))


def tau_values(dataset: Dataset) -> Floats:
    """Round values of τ, evenly spread on a log scale, in standard deviations.

    The top lies beyond the typical distance between rows, which grows with the variables.
    """
    large = len(dataset.train) > SMALL
    steps: tuple[float, ...]
    if dataset.is_curve:
        steps, low, high = _TAU_STEPS, 0.003 if large else 0.01, 20.0
    else:
        steps = (1, 1.5, 2, 3, 5, 7) if large else _COARSE_TAU_STEPS
        low, high = 0.05, max(20, 5 * math.sqrt(dataset.width))
    taus = [float(f"{step}e{power}") for power in range(-3, 3) for step in steps]
    return np.array([tau for tau in taus if low <= tau <= high])


def affordable_queries(dataset: Dataset, model: LocalRegressor) -> int:
    """How many queries take about a second, at every value of the knob."""
    if dataset.is_curve:
        return 10_000 if len(dataset.train) <= 10_000 else 3_000
    width = max(dataset.width, 4)
    pairs = 2e9 / width if isinstance(model, KNN) else 4e8 / width**2
    return int(np.clip(pairs / len(dataset.train), 60, 5_000))


def round_up(value: float) -> float:
    """The next number of the form 1, 2 or 5 times a power of ten.

    >>> round_up(130), round_up(0.05)
    (200.0, 0.05)
    """
    power = math.floor(math.log10(value))
    return next(nice for step in (1, 2, 5, 10) if (nice := float(f"{step}e{power}")) >= value)
