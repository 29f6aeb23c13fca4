"""Which values of k and τ are tried, and on how many rows."""

import math

import numpy as np

from regress_core import KNN
from regress_core.engine import Floats, LocalRegressor, Rows
from regress_lab.tables.dataset import Dataset
from regress_lab.workload import FEWEST_SCORED_ROWS, curve_rows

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
    steps: tuple[float, ...]
    if dataset.is_curve:
        # More rows can carry a finer fit.
        steps, low, high = _TAU_STEPS, np.clip(10 / len(dataset.train), 0.003, 0.01), 20.0
    else:
        steps, low, high = _COARSE_TAU_STEPS, 0.05, max(20, 5 * math.sqrt(dataset.width))
    taus = [float(f"{step}e{power}") for power in range(-3, 3) for step in steps]
    return np.array([tau for tau in taus if low <= tau <= high])


def largest_k(dataset: Dataset) -> int:
    """In several variables, a search for more neighbours than this costs much and gains little."""
    rows = len(dataset.train)
    return rows if dataset.is_curve else min(rows, max(SMALL**2 // rows, 200))


def rough_values(dataset: Dataset, method: str) -> np.ndarray:
    """Fewer values over the same range, for the tuning inside a fold, or on a costly table."""
    if method == "lwr":
        return tau_values(dataset)[::2]
    return np.unique(np.rint(np.geomspace(1, largest_k(dataset), 24)).astype(np.intp))


def affordable_queries(dataset: Dataset, model: LocalRegressor) -> int:
    """How many rows are predicted at every value of the knob. k-NN merges a category's rows."""
    is_knn, width = isinstance(model, KNN), min(dataset.width, dataset.most_columns)
    columns = 1 if is_knn and len(dataset.variables) == 1 else width
    return curve_rows(len(dataset.train), columns, "knn" if is_knn else "lwr")


def is_costly(dataset: Dataset, model: LocalRegressor) -> bool:
    return affordable_queries(dataset, model) == FEWEST_SCORED_ROWS


def round_up(value: float) -> float:
    """The next number of the form 1, 2 or 5 times a power of ten.

    >>> round_up(130), round_up(0.05)
    (200.0, 0.05)
    """
    power = math.floor(math.log10(value))
    return next(nice for step in (1, 2, 5, 10) if (nice := float(f"{step}e{power}")) >= value)
