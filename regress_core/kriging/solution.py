"""The linear algebra of kriging, for patches that are independent given a shared trend."""

from collections.abc import Iterable

import numpy as np

from regress_core.checks import Floats
from regress_core.kriging.covariance import Covariance, Observations, Sites

_SMALL_TRIANGLE = 48


def with_noise(local: Floats, sites: Sites, observed: Observations) -> Floats:
    """A patch's covariance: adds the noise to its local part, in place."""
    local.flat[:: len(local) + 1] += sites.noise(observed.counts)
    return local


def solve_factored(lower: Floats, right: Floats) -> Floats:
    """C⁻¹·right, where C = lower·lowerᵀ. This takes a sixth of the time of inverting C."""
    return _substitute(lower.T, _substitute(lower, right, down=True), down=False)


def _substitute(triangle: Floats, right: Floats, *, down: bool) -> Floats:
    """numpy has no triangular solver, so halve the system until a general one is quick."""
    if len(triangle) <= _SMALL_TRIANGLE:
        return np.asarray(np.linalg.solve(triangle, right))
    halves = slice(len(triangle) // 2), slice(len(triangle) // 2, None)
    first, second = halves if down else halves[::-1]
    solved = np.empty_like(right)
    solved[first] = _substitute(triangle[first, first], right[first], down=down)
    rest = right[second] - triangle[second, first] @ solved[first]
    solved[second] = _substitute(triangle[second, second], rest, down=down)
    return solved


class Trend:
    """Generalised ridge regression, from each patch's (basis, precision @ basis, targets)."""

    def __init__(
        self, covariance: Covariance, patches: Iterable[tuple[Floats, Floats, Floats]]
    ) -> None:
        information = np.diag(covariance.penalties)
        evidence = np.zeros(len(information))
        for basis, weighted_basis, targets in patches:
            information += basis.T @ weighted_basis
            evidence += targets @ weighted_basis
        self.uncertainty = np.linalg.inv(information)
        self.coefficients = self.uncertainty @ evidence
