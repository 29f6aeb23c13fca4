"""Find the settings under which the observed targets are most probable."""

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.kriging.columns import Columns, Features
from regress_core.kriging.covariance import (
    LEAST_NOISE,
    Covariance,
    Observations,
    Settings,
    Sites,
    distances_and_decay,
)
from regress_core.kriging.patches import Patches
from regress_core.kriging.solution import Trend, precision

PATCH_ROWS = 256
STEPS = 25
RATE = 0.4
RECUT_AT = (8, 20)

# Each setting has a normal prior around its start, with this standard deviation.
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
}


def starting_settings(columns: Columns) -> Settings:
    """The pilot's line, with the variance that it leaves shared among the other parts."""
    n_columns = len(columns.used)
    equal, unexplained = np.zeros(n_columns), columns.pilot.error + LEAST_NOISE
    return Settings(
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
    )


def tune(columns: Columns, features: Features, observed: Observations) -> Covariance:
    """A fixed number of Adam steps: unlike a line search, they do not magnify rounding."""
    settings = starting_settings(columns)
    sizes = [len(part) for part in settings]
    # Growth bends the whole trend, so where a line nearly fits, it must move in finer steps.
    fine = {"growth": min(LEEWAY["growth"], np.sqrt(columns.pilot.error + LEAST_NOISE))}
    leeway = np.repeat([(LEEWAY | fine)[name] for name in Settings._fields], sizes)
    start = np.concatenate(settings)
    position, momentum, power = start.copy(), np.zeros_like(start), np.zeros_like(start)
    covariance = Covariance(columns, settings)
    patches = Patches(features.lines * np.abs(columns.pilot.slopes), PATCH_ROWS)
    for step in range(STEPS):
        if step in RECUT_AT:
            patches = Patches(covariance.points(features), PATCH_ROWS)
        slope = np.concatenate(gradient(covariance, features, observed, patches.rows))
        slope += (position - start) / leeway**2
        momentum += (slope - momentum) * 0.2 / (1 - 0.8 ** (step + 1))
        power += (slope**2 - power) * 0.05 / (1 - 0.95 ** (step + 1))
        rate = RATE * (1 - 0.8 * step / STEPS) * np.minimum(leeway, 1)
        position = position - rate * momentum / (np.sqrt(power) + 0.01)
        covariance = Covariance(columns, Settings(*np.split(position, np.cumsum(sizes)[:-1])))
    return covariance


def gradient(
    covariance: Covariance, features: Features, observed: Observations, patches: list[Rows]
) -> Settings:
    """The gradient of minus the log marginal likelihood.

    With C the covariance of the targets y, its gradient in C is (C⁻¹ − C⁻¹y yᵀC⁻¹) / 2, called
    the misfit here. The rest is the chain rule.
    """
    sites, columns = covariance.sites(features), covariance.columns
    solved = [_Patch(covariance, sites[rows], observed[rows]) for rows in patches]
    trend = Trend(covariance, ((p.sites.basis, p.weighted_basis, p.targets) for p in solved))

    by_points = np.empty_like(sites.points)
    by_size, by_noise = np.empty((2, len(by_points)))
    by_kernels = np.zeros(3)
    for rows, patch in zip(patches, solved, strict=True):
        by_points[rows], by_size[rows], by_noise[rows], kernels = patch.gradients(trend)
        by_kernels += kernels

    by_warps = np.einsum("ij,ij->j", by_points[:, columns.owner], features.ramps)
    by_warps *= covariance.stretch
    second_moments = np.diag(trend.uncertainty) + trend.coefficients**2
    by_variances = (1 - second_moments * covariance.penalties)[1:] / 2
    n_columns = len(columns.used)
    by_slopes, by_bends = np.split(by_variances, [n_columns])

    # The scatter among equal rows speaks of each row's own noise alone.
    own = sites.own_noise + LEAST_NOISE
    by_scatter = (observed.counts - 1 - observed.scatter / own) / (2 * own)
    by_shared = by_noise * sites.shared_noise
    by_own = (by_noise / observed.counts + by_scatter) * sites.own_noise
    by_spread = by_shared + by_own
    return Settings(
        scale=by_warps.sum(keepdims=True),
        scales=np.bincount(columns.owner, by_warps).astype(float),
        warps=by_warps,
        level_scale=by_points[:, -1:].T @ sites.points[:, -1],
        slope=by_slopes.sum(keepdims=True),
        slopes=by_slopes,
        bend=by_bends.sum(keepdims=True),
        bends=np.bincount(columns.owner[columns.bends], by_bends, n_columns).astype(float),
        kernels=by_kernels,
        noises=np.array([by_shared.sum(), by_own.sum()]),
        growth=np.array([by_size + 2 * by_spread, by_spread]) @ features.level,
    )


class _Patch:
    def __init__(self, covariance: Covariance, sites: Sites, observed: Observations) -> None:
        self.sites, self.targets, self.kernels = sites, observed.means, covariance.kernels
        self.distances, self.decay = distances_and_decay(sites, sites)
        self.local = covariance.polynomial(self.distances) * self.decay
        self.precision = precision(self.local, sites, observed)
        self.weighted_basis = self.precision @ sites.basis

    def gradients(self, trend: Trend) -> tuple[Floats, Floats, Floats, Floats]:
        """In each row's point, log size and noise, and in the kernels' log variances."""
        basis, points, distances = self.sites.basis, self.sites.points, self.distances
        pulls = self.precision @ (self.targets - basis @ trend.coefficients)
        leverage = self.weighted_basis @ trend.uncertainty
        misfit = self.precision - leverage @ self.weighted_basis.T - np.outer(pulls, pulls)

        by_basis = leverage - np.outer(pulls, trend.coefficients)
        by_size = np.einsum("ij,ij->i", misfit, self.local)
        by_size += np.einsum("ij,ij->i", by_basis[:, 1:], basis[:, 1:])

        rough, medium, smooth = self.kernels
        decayed = misfit * self.decay
        stretched = decayed * distances
        terms = [decayed.sum(), stretched.sum(), np.vdot(stretched, distances) / 3]
        springs = decayed * (rough / distances + (medium + smooth / 3)) + stretched * (smooth / 3)
        by_points = springs @ points - springs.sum(axis=1, keepdims=True) * points
        return by_points, by_size, np.diag(misfit) / 2, self.kernels * np.cumsum(terms) / 2
