"""A quick additive fit. What it leaves of the target shows typos, subjects and time order."""

from collections.abc import Sequence

import numpy as np

from regress_core.engine import Floats, column_scales
from regress_lab.tables.promise import by_promise, glance
from regress_lab.tables.variable import Variable

MOST_COLUMNS = 20
PIECES = 4


class RoughFit:
    """A broken line for each number, and a step for each level, from a glance at the rows.

    A wild target barely moves it. A gap adds nothing, so what a gap says is left over.
    """

    def __init__(
        self, variables: Sequence[Variable], X: Floats, y: Floats, *, pieces: int = PIECES
    ) -> None:
        X, y = glance(X), glance(y)
        usable = [at for at, each in enumerate(variables) if not each.is_encoded]
        if len(usable) > (most := min(MOST_COLUMNS, len(y) // 8)):
            usable = [usable[at] for at in by_promise(X[:, usable], y)[:most]]
        pieces = int(np.clip(len(y) // (8 * max(len(usable), 1)), 1, pieces))
        knots = {at: _knots(X[:, at], variables[at], pieces) for at in usable}
        knots = {at: places for at, places in knots.items() if len(places) > 1}
        self._level, unit = float(np.median(y)), column_scales(y[:, None])[0]
        self._parts: dict[int, tuple[Floats, Floats]] = {}  # knots, and the heights there
        if not knots:
            return

        shapes = [
            np.interp(X[:, at], places, heights)
            for at, places in knots.items()
            for heights in np.eye(len(places))
        ]
        means = np.nanmean(shapes, axis=1)
        basis, target = np.nan_to_num(np.transpose(shapes) - means), (y - self._level) / unit
        inverse = np.linalg.inv(basis.T @ basis + 0.1 * np.eye(len(means)))
        fitted = np.zeros(len(y))
        for _ in range(3):  # each pass pulls the targets in to the last one's fit
            reach = 2 * np.quantile(np.abs(target - fitted), 0.95, method="lower")
            pulled = np.clip(target, fitted - reach, fitted + reach)
            slopes = inverse @ (pulled @ basis)
            fitted = pulled.mean() + basis @ slopes
        self._level, start = self._level + unit * pulled.mean(), 0
        for at, places in knots.items():
            own = slice(start, start := start + len(places))
            self._parts[at] = places, unit * (slopes[own] - slopes[own] @ means[own])

    def predict(self, X: Floats) -> Floats:
        return sum((self.part(X, at) for at in self._parts), np.full(len(X), self._level))

    def part(self, X: Floats, at: int) -> Floats:
        """What one variable adds."""
        if at not in self._parts:
            return np.zeros(len(X))
        return np.nan_to_num(np.interp(X[:, at], *self._parts[at]), copy=False)


def _knots(column: Floats, variable: Variable, pieces: int) -> Floats:
    known = column[~np.isnan(column)]
    if variable.kind == "category" or len(known) == 0:
        return np.unique(known)
    return np.unique(np.quantile(known, np.linspace(0, 1, pieces + 1), method="nearest"))


def tamed(values: Floats) -> Floats:
    """Centred, with no unit, and with the outer 1% drawn in, so that sums of squares are safe."""
    drawn = np.clip(values, *np.quantile(glance(values), [0.01, 0.99], method="nearest"))
    drawn = (drawn - drawn[0]) / column_scales(drawn[:, None])
    return drawn - drawn.mean()
