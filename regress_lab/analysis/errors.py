"""Root mean squared errors with their uncertainty, and whether two of them really differ."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from regress_core.engine import Floats, Rows, Tally
from regress_lab.wording import figures


@dataclass(frozen=True)
class Error:
    rmse: float
    standard_error: float  # NaN where there is only one row, or one cluster

    def times(self, factor: float) -> "Error":
        return Error(factor * self.rmse, factor * self.standard_error)

    def is_far_above(self, other: "Error") -> bool:
        """By half, and by more than twice the noise of the two."""
        noise = math.hypot(self.standard_error, other.standard_error)
        return self.rmse - other.rmse > max(2 * noise, other.rmse / 2)

    def __str__(self) -> str:
        """
        >>> [str(Error(4.2, margin)) for margin in (0.055, 0.0012, float("nan"))]
        ['4.20 ± 0.06', '4.200 ± 0.001', '4.2']
        """
        rmse, margin = self.rmse, self.standard_error
        if not 1e-6 * rmse < margin < math.inf:
            return figures(rmse, 3)
        if not 1e-4 < rmse < 1e10:
            return f"{rmse:.3g} ± {margin:.1g}"
        places = max(2 - math.floor(math.log10(rmse)), -math.floor(math.log10(margin)), 0)
        return f"{rmse:,.{places}f} ± {margin:,.{places}f}"


def measure(residuals: Floats, clusters: Rows | None) -> Error:
    """Rows that share a cluster, such as a group or a period, count as one observation."""
    unit = float(np.abs(residuals).max())
    if not 0 < unit < math.inf:
        return Error(0.0, 0.0) if unit == 0 else Error(math.inf, math.nan)
    squares = _tally((residuals / unit) ** 2, clusters)
    root = math.sqrt(squares.mean.item())
    return Error(unit * root, unit * squares.standard_error.item() / (2 * root))


def clearly_worse(residuals: Floats, rivals: Floats, clusters: Rows | None) -> bool:
    """A paired t-test at 95%, on the same rows.

    A few wild misses make squares too noisy to show anything, so absolute errors may also decide.
    """
    unit = float(np.abs(np.r_[residuals, rivals]).max())
    if not 0 < unit < math.inf:
        return bool(np.isfinite(rivals).all() and unit > 0)
    for power in 2, 1:
        excess = _tally(
            np.abs(residuals / unit) ** power - np.abs(rivals / unit) ** power, clusters
        )
        if excess.mean.item() > stdtrit(excess.count - 1, 0.975) * excess.standard_error.item():
            return True
    return False


def _tally(losses: Floats, clusters: Rows | None) -> Tally:
    tally = Tally(lambda _, given: given, 1, clusters)
    return tally.add(np.arange(len(losses)), losses, losses[None])
