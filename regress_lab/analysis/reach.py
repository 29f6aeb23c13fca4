"""How far an interval reaches to each side, from the errors for its own question."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from regress_core.engine import Floats, conformal_quantile

LEVEL = 0.9
_GROWING_SHARES = (0.0, 0.5, 0.8, 0.95, 0.99)
PERIODS = 20  # how many independent errors a series counts as; set on real series


def level_for(independent: int) -> float:
    """A few subjects or periods seldom include the worst, so more of their errors must be held."""
    return min(LEVEL * (independent + 1) / independent, 0.99)


@dataclass(frozen=True)
class Growth:
    """How a forecast's error grows: with the horizon, and perhaps with the series' own size."""

    share: float  # of the variance at the longest horizon that is not there at once
    power: int  # 1 if errors add up as in a random walk; 2 if they come from a wrong slope
    longest: float  # the horizon to which errors were measured
    least_size: float | None  # where errors are in proportion to the prediction, its floor
    rmse: float = 1.0  # at a spread of 1, as is the next
    reach: float = 1.0

    def spreads(self, horizons: Floats, predicted: Floats) -> Floats:
        ahead = np.maximum(horizons / self.longest, 0)
        size = np.maximum(predicted / self.least_size, 1) if self.least_size else 1
        return size * np.sqrt(1 - self.share + self.share * ahead**self.power)

    @classmethod
    def of(cls, horizons: Floats, actual: Floats, predicted: Floats) -> "Growth":
        """The shape under which these errors are likeliest."""
        errors, longest = np.abs(actual - predicted), float(horizons.max())
        unit = errors.max() or 1.0
        sizes = [None, float(actual.min())] if actual.min() > 0 else [None]

        def surprise(shape: Growth) -> float:
            spreads = shape.spreads(horizons, predicted)
            return np.log(np.mean(errors / unit / spreads) + 1e-300) + np.mean(np.log(spreads))

        shapes = product(_GROWING_SHARES, (1, 2), [longest], sizes)
        best = min((cls(*shape) for shape in shapes), key=surprise)
        scores = errors / unit / best.spreads(horizons, predicted)
        rmse, reach = np.sqrt(np.mean(scores**2)), conformal_quantile(scores, level_for(PERIODS))
        return cls(best.share, best.power, longest, best.least_size, unit * rmse, unit * reach)
