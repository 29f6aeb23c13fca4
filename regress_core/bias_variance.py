"""Bias and variance, measured by redrawing the noise around a known curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regress_core.checks import Floats, InputError, as_count, as_matrix, as_numbers, as_target
from regress_core.curves import at_values
from regress_core.estimator import LocalRegressor
from regress_core.splits import seeded

GRID_POINTS = 100
FITS_KEPT = 12


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """At each value, the expected squared error on the grid is `bias2 + variance + noise`.

    A value that leaves a gap in the curve has NaN there, and in its `bias2` and `variance`.
    """

    values: np.ndarray
    grid: Floats
    truth: Floats  # (grid,)
    fits: Floats  # (values, a few repeats, grid)
    mean_fit: Floats  # (values, grid)
    bias2: Floats  # (values,), as are the next two
    variance: Floats
    noise: Floats


def bias_variance(
    model: LocalRegressor,
    x: ArrayLike,
    truth: Callable[[Floats], ArrayLike],
    noise: ArrayLike,
    values: ArrayLike,
    *,
    repeats: int = 100,
    seed: int = 0,
) -> BiasVariance:
    """Fit `repeats` draws of y = truth(x) + Gaussian noise of standard deviation `noise`.

    `noise` is one number, or one for each x. The result's `noise` is its mean square.
    """
    model, values = at_values(model, values)
    design, deviation = as_matrix(x, "x"), as_numbers(noise, "noise")
    if design.shape[1] != 1 or len(design) == 0:
        raise InputError(f"x has shape {design.shape}. Give the values of one variable.")
    if deviation.shape not in ((), (len(design),)) or (deviation < 0).any():
        raise InputError(
            f"noise is {noise!r}. Give one standard deviation, 0 or more, or one for each x."
        )
    grid = np.linspace(design.min(), design.max(), GRID_POINTS)
    true_curve = as_target(truth(grid), len(grid))
    signal = as_target(truth(design[:, 0]), len(design))
    shape = (as_count(repeats, "repeats", least=2), len(design))
    draws = signal + deviation * seeded(seed).standard_normal(shape)

    fits = _fits(model, design, draws, grid, values)
    mean_fit = fits.mean(axis=1)
    return BiasVariance(
        values=values,
        grid=grid,
        truth=true_curve,
        fits=fits[:, :FITS_KEPT].copy(),
        mean_fit=mean_fit,
        bias2=np.mean((mean_fit - true_curve) ** 2, axis=1),
        variance=fits.var(axis=1).mean(axis=1),
        noise=np.full(len(values), np.mean(deviation**2)),
    )


def _fits(
    model: LocalRegressor, design: Floats, draws: Floats, grid: Floats, values: np.ndarray
) -> Floats:
    """(values, draws, grid)"""
    if model.get_params().get("robust"):  # it looks at y to choose its weights
        return np.stack([model.fit(design, y).predict_path(grid, values) for y in draws], axis=1)
    # Predictions are linear in y, so one set of weights serves every draw.
    defined = ~np.isnan(model.fit(design, draws[0]).predict_path(grid, values))
    fits = np.full((len(values), len(draws), len(grid)), np.nan)
    for fit, value, points in zip(fits, values.tolist(), defined, strict=True):
        if points.any():
            at_value = model.clone(**{model.knob: value}).fit(design, draws[0])
            fit[:, points] = draws @ at_value.influence(grid[points]).T
    return fits
