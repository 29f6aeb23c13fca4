"""The weight functions of locally weighted regression."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import ArrayLike

from regress_core.checks import Floats


@dataclass(frozen=True)
class Kernel:
    """The Gaussian exp(−u²/2) or, given `powers` (a, b), (1 − |u|ᵃ)ᵇ, which ends at |u| = 1.

    >>> KERNELS["epanechnikov"].weight([0, 0.5, 2]).tolist()
    [1.0, 0.75, 0.0]
    """

    powers: tuple[int, int] | None = None

    @property
    def ends(self) -> bool:
        return self.powers is not None

    def weight(self, u: ArrayLike) -> Floats:
        """The weight at u = distance / bandwidth."""
        if self.powers is None:
            return np.exp(-0.5 * np.square(np.clip(u, -40, 40)))  # it is 0.0 by then
        inner, outer = self.powers
        return _power(1 - _power(np.abs(np.clip(u, -1.0, 1.0)), inner), outer)

    @property
    def coefficients(self) -> Floats:
        """A kernel that ends, as a polynomial on 0 ≤ u ≤ 1, lowest power first."""
        assert self.powers is not None
        inner, outer = self.powers
        return polynomial.polypow([1.0] + [0.0] * (inner - 1) + [-1.0], outer).astype(float)


KERNELS = {
    "gaussian": Kernel(),
    "tricube": Kernel(powers=(3, 3)),
    "epanechnikov": Kernel(powers=(2, 1)),
}


def inner_edge(bandwidths: Floats, magnitudes: Floats) -> Floats:
    """The distance from which a kernel that ends leaves a row out, around queries of this size.

    A row on the edge, up to the rounding of the raw values, is outside. Otherwise a change
    of unit could give it a weight of 1e-48, which is enough to set a slope.
    """
    rounding = 8 * np.finfo(float).eps
    return np.maximum(bandwidths * (1 - rounding) - magnitudes * rounding, bandwidths / 2)


def _power(base: Floats, exponent: int) -> Floats:
    return reduce(np.multiply, [base] * exponent)  # several times faster than `**`
