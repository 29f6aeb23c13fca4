"""The linear algebra of kriging, for patches that are independent given a shared trend."""

from collections.abc import Iterable

import numpy as np

from regress_core.checks import Floats
from regress_core.kriging.covariance import Covariance, Observations, Sites


def precision(local: Floats, sites: Sites, observed: Observations) -> Floats:
    """The inverse of a patch's covariance: its local part, plus noise."""
    total = local.copy()
    total.flat[:: len(total) + 1] += sites.noise(observed.counts)
    return np.asarray(np.linalg.inv(total))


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
