"""A quick ridge regression, which tells the tuning where to start."""

import numpy as np

from regress_core.checks import Floats

PENALTIES = np.logspace(-7, 1, 17)  # per row
LARGEST_LEVEL = 3.0
WEAKEST = 0.2  # predictions that spread less than this give levels near 0
MOST_ECHO = 0.45  # the share of the leave-one-out error that may vanish on the training rows
TINY = np.finfo(np.float64).tiny


class Pilot:
    """Ridge regression of a standardised target, with its penalty chosen by leave-one-out.

    A row's *level* is its prediction, in standard deviations of the predictions.
    """

    def __init__(self, lines: Floats, y: Floats) -> None:
        n_rows, self._centre = len(y), lines.mean(axis=0)
        left, spreads, right = np.linalg.svd(lines - self._centre, full_matrices=False)
        y = y - y.mean()
        along = y @ left
        kept = spreads**2 / (spreads**2 + n_rows * PENALTIES[:, None])
        slack = 1 - 1 / n_rows - kept @ left.T**2
        residuals = (y - (kept * along) @ left.T) / slack
        errors = np.mean(residuals**2, axis=1)
        # Of penalties that do equally well, the largest is the safest.
        best = np.flatnonzero(errors <= errors.min() * (1 + 1 / n_rows))[-1]
        self.error, self.penalty = float(errors[best]), float(n_rows * PENALTIES[best])
        self.slopes = (along * spreads / (spreads**2 + self.penalty)) @ right

        fitted = (lines - self._centre) @ self.slopes
        self._unit = max(float(fitted.std()), WEAKEST)
        # Levels that mostly echo their own rows' targets would pass for good predictors.
        unexplained = np.mean(y**2) - (fitted @ y) ** 2 / (fitted @ fitted + TINY) / n_rows
        echo, gain = self.error - unexplained, np.mean(y**2) - self.error
        self._trusted = echo <= min(MOST_ECHO * self.error, gain)

    def levels(self, lines: Floats) -> Floats:
        levels = (lines - self._centre) @ self.slopes / self._unit
        return self._trusted * LARGEST_LEVEL * np.tanh(levels / LARGEST_LEVEL)
