"""The marginal likelihood's gradient, and the residuals that some parameters leave."""

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.kriging.columns import Features
from regress_core.kriging.covariance import (
    LEAST_NOISE,
    Covariance,
    Observations,
    Parameters,
    Sites,
    distances_and_decay,
)
from regress_core.kriging.solution import Trend, with_noise


def left_out_residuals(
    covariance: Covariance, features: Features, observed: Observations, patches: list[Rows]
) -> Floats:
    """In the order of the patches. The trend is held fixed."""
    solved, trend = _solve(covariance, covariance.sites(features), observed, patches)
    return np.concatenate([each.pulls(trend) / np.diag(each.precision) for each in solved])


def _solve(
    covariance: Covariance, sites: Sites, observed: Observations, patches: list[Rows]
) -> tuple[list["_Patch"], Trend]:
    solved = [_Patch(covariance, sites[rows], observed[rows]) for rows in patches]
    return solved, Trend(covariance, ((p.sites.basis, p.weighted_basis, p.targets) for p in solved))


def gradient(
    covariance: Covariance, features: Features, observed: Observations, patches: list[Rows]
) -> Parameters:
    """The gradient of minus the log marginal likelihood.

    With C the covariance of the targets y, its gradient in C is (C⁻¹ − C⁻¹y yᵀC⁻¹) / 2, called
    the misfit here. The rest is the chain rule.
    """
    sites, columns = covariance.sites(features), covariance.columns
    solved, trend = _solve(covariance, sites, observed, patches)

    by_points = np.empty_like(sites.points)
    by_size, by_noise = np.empty((2, len(by_points)))
    by_kernels = np.zeros(3 + len(covariance.parameters.detail) + sites.details.shape[1])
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
    return Parameters(
        scale=by_warps.sum(keepdims=True),
        scales=np.bincount(columns.owner, by_warps).astype(float),
        warps=by_warps,
        level_scale=by_points[:, -1:].T @ sites.points[:, -1],
        slope=by_slopes.sum(keepdims=True),
        slopes=by_slopes,
        bend=by_bends.sum(keepdims=True),
        bends=np.bincount(columns.owner[columns.bends], by_bends, n_columns).astype(float),
        kernels=by_kernels[:3],
        detail=by_kernels[3:4],
        detail_scales=by_kernels[4:],
        noises=np.array([by_shared.sum(), by_own.sum()]),
        growth=np.array([by_size + 2 * by_spread, by_spread]) @ features.level,
    )


class _Patch:
    def __init__(self, covariance: Covariance, sites: Sites, observed: Observations) -> None:
        self.sites, self.targets, self.kernels = sites, observed.means, covariance.kernels
        self.distances, self.decay = distances_and_decay(sites, sites)
        self.detail = covariance.detail(sites, sites)
        self.local = covariance.polynomial(self.distances) * self.decay + self.detail
        self.precision = np.linalg.inv(with_noise(self.local.copy(), sites, observed))
        self.weighted_basis = self.precision @ sites.basis

    def pulls(self, trend: Trend) -> Floats:
        return self.precision @ (self.targets - self.sites.basis @ trend.coefficients)

    def gradients(self, trend: Trend) -> tuple[Floats, Floats, Floats, Floats]:
        """In each row's point, log size and noise, and in the kernels' own parameters."""
        basis, points, distances = self.sites.basis, self.sites.points, self.distances
        pulls, leverage = self.pulls(trend), self.weighted_basis @ trend.uncertainty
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
        by_kernels = self.kernels * np.cumsum(terms) / 2
        if (details := self.sites.details).size:
            detailed = misfit * self.detail
            totals = detailed.sum(axis=1, keepdims=True)
            by_scales = np.einsum("ij,ij->j", detailed @ details - totals * details, details)
            by_kernels = np.r_[by_kernels, totals.sum() / 2, by_scales]
        return by_points, by_size, np.diag(misfit) / 2, by_kernels
