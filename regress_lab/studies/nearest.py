"""The training rows nearest to some queries, and their weights at every value of the knob."""

from dataclasses import dataclass

import numpy as np

from regress_core import LWR
from regress_core.engine import KERNELS, Floats
from regress_lab.studies.fits import counted_rows, fitted_model
from regress_lab.studies.study import Setup

MOST_NEAREST = 60


@dataclass(frozen=True, eq=False)
class Nearest:
    """Tables of (knob values, queries, rows), nearest row first. The last serves later values."""

    X: Floats  # with one more axis, for the first two columns
    y: Floats
    weights: Floats  # as shares of the largest
    bandwidths_away: Floats | None = None  # (knob values, queries): how far LWR's nearest row is


def nearest_rows(setup: Setup, values: Floats, queries: Floats) -> Nearest:
    from scipy.spatial import KDTree  # slow to import, and most screens have one variable

    model = fitted_model(setup)
    counted = counted_rows(model)
    X, y = model.X_[counted], model.y_[counted]
    count, centre, away = min(MOST_NEAREST, len(y)), X[0], None
    tree = KDTree((X - centre) / model.scales_, balanced_tree=False)
    distances, rows = tree.query((queries - centre) / model.scales_, np.arange(1, count + 1))
    rows = np.minimum(rows, len(y) - 1)  # the tree finds no row beyond 1e154
    with np.errstate(all="ignore"):
        if isinstance(model, LWR):
            reaches = distances / model.radius_path(queries, values)[..., None]
            weights, away = _by_kernel(model, reaches), reaches[..., 0]
        else:
            ks = np.minimum(values[: np.searchsorted(values, count) + 1], count).astype(int)
            weights = 1.0 * (distances <= distances.T[ks - 1, :, None] * (1 + 1e-9))
            if model.weights == "distance":
                weights *= np.where(distances > 0, distances[:, :1] / distances, 1)
        weights = np.nan_to_num(weights / weights[..., :1])
    return Nearest(X[rows][None, ..., :2], y[rows][None], weights, away)


def _by_kernel(model: LWR, reaches: Floats) -> Floats:
    kernel = KERNELS[model.kernel]
    # Measured from the nearest row, a Gaussian keeps its ratios and cannot underflow.
    return kernel.weight(reaches if kernel.ends else np.sqrt(reaches**2 - reaches[..., :1] ** 2))
