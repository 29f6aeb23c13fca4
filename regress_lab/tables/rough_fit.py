"""A quick additive fit. What it leaves of the target shows typos, subjects and time order."""

from collections.abc import Sequence

import numpy as np

from regress_core.checks import Floats
from regress_core.scaling import column_scales
from regress_lab.tables.promise import by_promise, glance
from regress_lab.tables.variable import Variable

MOST_COLUMNS = 20
PIECES = 4


def rough_fit(
    variables: Sequence[Variable], X: Floats, y: Floats, *, pieces: int = PIECES
) -> Floats:
    """The fit at each row: a broken line for each number, and a step for each level.

    A wild target barely moves it. A gap adds nothing, so what a gap says is left over.
    """
    rows = glance(np.arange(len(y)))
    usable = [at for at, each in enumerate(variables) if not each.is_encoded]
    most = min(MOST_COLUMNS, len(rows) // 8)
    usable = [usable[at] for at in by_promise(X[rows][:, usable], y[rows])[:most]]
    pieces = int(np.clip(len(rows) // (8 * max(len(usable), 1)), 1, pieces))
    knots = {at: _knots(X[rows, at], variables[at], pieces) for at in usable}
    knots = {at: places for at, places in knots.items() if len(places) > 1}
    centre, unit = np.median(y[rows]), column_scales(y[rows, None])[0]
    if not knots:
        return np.full(len(y), centre)

    shapes = [
        np.interp(X[rows, at], places, heights)
        for at, places in knots.items()
        for heights in np.eye(len(places))
    ]
    means = np.nanmean(shapes, axis=1)
    basis, target = np.nan_to_num(np.transpose(shapes) - means), (y[rows] - centre) / unit
    inverse = np.linalg.inv(basis.T @ basis + 0.1 * np.eye(len(means)))
    fitted = np.zeros(len(rows))
    for _ in range(3):  # each pass pulls the targets in to the last one's fit
        reach = np.quantile(np.abs(target - fitted), 0.95, method="lower")
        pulled = np.clip(target, fitted - 2 * reach, fitted + 2 * reach)
        slopes = inverse @ (pulled @ basis)
        fitted = pulled.mean() + basis @ slopes

    whole, start = np.full(len(y), pulled.mean()), 0
    for at, places in knots.items():
        own = slice(start, start := start + len(places))
        part = np.interp(X[:, at], places, slopes[own] - slopes[own] @ means[own])
        whole += np.nan_to_num(part, copy=False)
    return centre + unit * whole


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
