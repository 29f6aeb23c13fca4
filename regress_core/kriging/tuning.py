"""Find the parameters under which the observed targets are most probable."""

from collections.abc import Mapping

import numpy as np

from regress_core.checks import Floats, InputError, Rows
from regress_core.kriging.columns import ColumnEncoding, Features
from regress_core.kriging.covariance import (
    LEAST_NOISE,
    Covariance,
    Observations,
    Parameters,
)
from regress_core.kriging.likelihood import gradient, left_out_residuals
from regress_core.kriging.patches import Patches

PATCH_ROWS = 200
DESCENT_ROWS = 1600
ITERATIONS = 25
RATE = 0.4
RECUT_AT = (8, 20)

# The search for two columns along which a smooth fit has missed steps.
STEP_COLUMNS, STEP_SLICES = 20, 16
STEP_EVIDENCE = 5.0  # standard errors; the best of 200 pairs seldom passes 4 by chance

# Each parameter has a normal prior around its start, with this standard deviation.
LEEWAY = {
    "scale": 1.0,
    "scales": 0.8,
    "warps": 0.4,
    "level_scale": 1.0,
    "slope": 2.0,
    "slopes": 1.5,
    "bend": 2.0,
    "bends": 1.5,
    "kernels": 2.0,
    "noises": 4.0,
    "growth": 0.15,
    "detail": 2.0,
    "detail_scales": 1.5,
}


def starting_parameters(columns: ColumnEncoding) -> Parameters:
    """The pilot's line, with the variance that it leaves shared among the other parts."""
    n_columns = len(columns.used)
    equal, unexplained = np.zeros(n_columns), columns.pilot.error + LEAST_NOISE
    return Parameters(
        scale=np.log([n_columns**-0.5]),
        scales=equal,
        warps=np.zeros(len(columns.owner)),
        level_scale=np.log([0.15]),
        slope=np.log([unexplained / columns.pilot.penalty]),
        slopes=equal,
        bend=np.log([0.15 * unexplained / n_columns]),
        bends=equal,
        kernels=np.log(unexplained * np.array([0.04, 0.15, 0.4])),
        noises=np.log(unexplained * np.array([0.25, 0.25])),
        growth=np.zeros(2),
        detail=np.empty(0),
        detail_scales=np.empty(0),
    )


def tune(columns: ColumnEncoding, features: Features, observed: Observations) -> Covariance:
    """Where the fit leaves steps behind, a second kernel takes them on, and tuning goes on."""
    prior = starting_parameters(columns)
    covariance = _descend(Covariance(columns, prior), prior, features, observed)
    patches = Patches(covariance.points(features), PATCH_ROWS).rows
    residuals = left_out_residuals(covariance, features, observed, patches)
    pair = _stepping_pair(features.lines[np.concatenate(patches)], residuals)
    if len(pair) == 0:
        return covariance
    scales = np.full(len(columns.used), 0.5 / np.sqrt(len(columns.used)))
    scales[pair] = 2
    detail = {"detail": np.log([np.mean(residuals**2)]), "detail_scales": np.log(scales)}
    start = Covariance(columns, covariance.parameters._replace(**detail))
    return _descend(start, prior._replace(**detail), features, observed)


def restored(columns: ColumnEncoding, stored: Mapping[str, list[float]]) -> Covariance:
    sizes = {name: len(values) for name, values in starting_parameters(columns)._asdict().items()}
    if stored.get("detail"):
        sizes |= {"detail": 1, "detail_scales": len(columns.used)}
    is_sane = all(np.all(np.abs(values) < 50) for values in stored.values())
    if not is_sane or {name: len(values) for name, values in stored.items()} != sizes:
        raise InputError("The stored tuning does not fit these rows. Fit the model again.")
    return Covariance(
        columns, Parameters(**{name: np.array(stored[name], float) for name in sizes})
    )


def _descend(
    covariance: Covariance, prior: Parameters, features: Features, observed: Observations
) -> Covariance:
    """A fixed number of Adam steps: unlike a line search, they do not magnify rounding."""
    columns, sizes = covariance.columns, [len(part) for part in prior]
    # Growth bends the whole trend, so where a line nearly fits, it must move in finer steps.
    fine = {"growth": min(LEEWAY["growth"], np.sqrt(columns.pilot.error + LEAST_NOISE))}
    leeway = np.repeat([(LEEWAY | fine)[name] for name in Parameters._fields], sizes)
    centre, position = np.concatenate(prior), np.concatenate(covariance.parameters)
    momentum, power = np.zeros((2, len(position)))
    for step in range(ITERATIONS):
        if step == 0 or step in RECUT_AT:
            by_pilot = features.lines * np.abs(columns.pilot.slopes)
            is_tuned = step or covariance.parameters is not prior
            patches = Patches(covariance.points(features) if is_tuned else by_pilot, PATCH_ROWS)
        # On many rows the patches take turns, and each turn stands for them all.
        turns = -(-len(observed.means) // DESCENT_ROWS)
        some = patches.rows[step % turns :: turns]
        rows = np.concatenate(some)
        places = np.split(np.arange(len(rows)), np.cumsum([len(each) for each in some])[:-1])
        slope = turns * np.concatenate(gradient(covariance, features[rows], observed[rows], places))
        slope += (position - centre) / leeway**2
        momentum += (slope - momentum) * 0.2 / (1 - 0.8 ** (step + 1))
        power += (slope**2 - power) * 0.05 / (1 - 0.95 ** (step + 1))
        rate = RATE * (1 - 0.8 * step / ITERATIONS) * np.minimum(leeway, 1)
        position = position - rate * momentum / (np.sqrt(power) + 0.01)
        covariance = Covariance(columns, Parameters(*np.split(position, np.cumsum(sizes)[:-1])))
    return covariance


def _stepping_pair(lines: Floats, residuals: Floats) -> Rows:
    """The pair whose cells hold the most alike residuals, or no columns if none stands out."""
    slices = [_slices(line) for line in lines.T[:STEP_COLUMNS]]
    pairs = np.transpose(np.triu_indices(len(slices)))
    scores = [_alikeness(STEP_SLICES * slices[i] + slices[j], residuals) for i, j in pairs]
    return pairs[np.argmax(scores)] if max(scores) > STEP_EVIDENCE else np.arange(0)


def _slices(line: Floats) -> Rows:
    values, ranks = np.unique(line, return_inverse=True)
    return ranks * min(STEP_SLICES, len(values)) // len(values)


def _alikeness(cells: Rows, residuals: Floats) -> float:
    """The sum of the products of residuals that share a cell, in standard errors."""
    sums, squares, fourths = (np.bincount(cells, residuals**power) for power in (1, 2, 4))
    variance = 2 * np.abs(squares**2 - fourths).sum() + np.finfo(float).tiny
    return float(np.sum(sums**2 - squares) / np.sqrt(variance))
