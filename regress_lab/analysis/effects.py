"""How each variable acts on the predictions, by accumulated local effects.

A row is moved only across its own slice of a variable, and the changes are added up slice by
slice. So the model is asked only where there are rows, also when variables move together.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regress_core.engine import Floats, Rows
from regress_lab.tables.calendar import CYCLES, YEAR
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.reading.dates import MONTHS
from regress_lab.tables.variable import Variable

ROWS, SLICES, MOST_LEVELS = 480, 16, 12
LEAST_INTERACTION = 0.06  # of the target's standard deviation
_PHASES = {
    "time of year": (MONTHS, np.arange(12) * YEAR / 12),
    "weekday": (("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), np.arange(4.0, 11)),
    "hour": (tuple(f"{hour}:00" for hour in range(0, 24, 2)), np.arange(0, 24, 2) / 24),
}

Predict = Callable[[Floats], Floats]  # from a dataset's rows to the target in the user's units


@dataclass(frozen=True, eq=False)
class Effect:
    """At each of `x`, how far the prediction lies above that for an average value."""

    variable: Variable
    x: Floats  # as the dataset holds it; for a category, the codes of its levels
    heights: Floats
    rug: Floats  # some of the rows' own values


@dataclass(frozen=True, eq=False)
class Interaction:
    """One variable's effect among the rows with some values of another, which the keys name."""

    other: Variable
    curves: dict[str, Effect]


@dataclass(frozen=True, eq=False)
class Effects:
    each: list[Effect]
    interaction: Interaction | None


@dataclass(frozen=True, eq=False)
class _Steps:
    """For each sampled row, its slice, and how the prediction changes across that."""

    effect: Effect
    rows: Rows
    slices: Rows
    changes: Floats


def find_effects(dataset: Dataset, predict: Predict, names: Sequence[str]) -> Effects:
    X, found, numeric = dataset.X[dataset.sample(dataset.train, ROWS)], [], []
    places = [dataset.names.index(name) for name in names]
    for at in places:
        variable, known = dataset.variables[at], np.flatnonzero(~np.isnan(X[:, at]))
        if len(np.unique(X[known, at])) < 2:
            continue
        if variable.kind == "category":
            found.append(_by_level(variable, X[known], at, predict))
            continue
        numeric.append(_by_slice(variable, X, known, at, predict))
        found.append(numeric[-1].effect)
        found += [_by_phase(variable, cycle, X[known], at, predict) for cycle in variable.cycles]
    spread = float(np.std(dataset.outcome.to_user(dataset.y[dataset.train]) / 1e150) * 1e150)
    pairs = (
        _interaction(steps, dataset.variables[at], X[:, at], found)
        for steps in numeric
        for at in places
        if dataset.names[at] != steps.effect.variable.name
    )
    strength, strongest = max(pairs, key=lambda pair: pair[0], default=(0.0, None))
    return Effects(found, strongest if strength > LEAST_INTERACTION * spread else None)


def _at(X: Floats, column: int, values: Floats | float) -> Floats:
    moved = X.copy()
    moved[:, column] = values
    return moved


def _by_slice(variable: Variable, X: Floats, rows: Rows, at: int, predict: Predict) -> _Steps:
    X, values = X[rows], X[rows, at]
    count = int(np.clip(len(rows) // 6, 2, SLICES))
    edges = np.unique(np.quantile(values, np.linspace(0, 1, count + 1), method="nearest"))
    if variable.cycles:  # edges in the same season leave the trend alone
        length = CYCLES[variable.cycles[-1]]
        turns = np.unique(np.floor((edges - edges[0]) / length)) * length
        edges = edges[0] + (7 * np.rint(turns / 7) if "weekday" in variable.cycles else turns)
    slices = np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2)
    changes = predict(_at(X, at, edges[slices + 1])) - predict(_at(X, at, edges[slices]))
    return _Steps(_added_up(variable, edges, values, slices, changes), rows, slices, changes)


def _added_up(
    variable: Variable, edges: Floats, values: Floats, slices: Rows, changes: Floats
) -> Effect:
    """Over the slices that these rows reach."""
    first, counts = slices.min(), np.bincount(slices - slices.min())
    means = np.bincount(slices - first, changes) / np.maximum(counts, 1)
    x, heights = edges[first : first + len(means) + 1], np.r_[0, means.cumsum()]
    return Effect(variable, x, heights - np.interp(values, x, heights).mean(), values)


def _by_level(variable: Variable, X: Floats, at: int, predict: Predict) -> Effect:
    """Each level against the commonest, on the rows that have either."""
    shares = pd.Series(X[:, at]).value_counts(normalize=True).iloc[:MOST_LEVELS]
    codes = shares.index.to_numpy()
    pairs = [X[np.isin(X[:, at], (code, codes[0]))][: ROWS // 4] for code in codes[1:]]
    rows = np.concatenate(pairs)
    levels = np.repeat(np.arange(1, len(codes)), [len(each) for each in pairs])
    changes = predict(_at(rows, at, codes[levels])) - predict(_at(rows, at, codes[0]))
    heights = np.bincount(levels, changes) / np.maximum(np.bincount(levels), 1)
    order = np.argsort(codes)
    shown = replace(variable, levels=tuple(variable.to_user(codes[order])))
    heights -= np.average(heights, weights=shares)
    return Effect(shown, np.arange(len(codes), dtype=float), heights[order], np.empty(0))


def _by_phase(variable: Variable, cycle: str, X: Floats, at: int, predict: Predict) -> Effect:
    """Some rows, moved to each month, weekday or hour around their own date."""
    (labels, offsets), length, X = _PHASES[cycle], CYCLES[cycle], X[:: 1 + len(X) // 80]
    shifts = (offsets[:, None] - X[:, at] + length / 2) % length - length / 2
    if cycle != "hour":  # whole days or weeks keep the shorter cycles as they are
        unit = 7 if cycle == "time of year" and "weekday" in variable.cycles else 1
        shifts = np.ceil(shifts) if cycle == "weekday" else unit * np.rint(shifts / unit)
    rows = _at(np.tile(X, (len(labels), 1)), at, (X[:, at] + shifts).ravel())
    heights = predict(rows).reshape(len(labels), -1).mean(axis=1)
    shown = Variable(f"{variable.name}: {cycle}", "category", levels=labels)
    return Effect(shown, np.arange(len(labels), dtype=float), heights - heights.mean(), np.empty(0))


def _interaction(
    steps: _Steps, other: Variable, column: Floats, effects: Sequence[Effect]
) -> tuple[float, Interaction | None]:
    """How far, as a root mean square, the parts' curves stray from the one for all rows."""
    whole, values, curves, strays = steps.effect, column[steps.rows], {}, []
    own = next((each for each in effects if each.variable.name == other.name), None)
    for label, part, typical in _parts(other, values):
        if own is None or part.sum() < 2 * len(whole.x):
            continue
        x = whole.rug[part]
        curve = _added_up(whole.variable, whole.x, x, steps.slices[part], steps.changes[part])
        shared = np.interp(x, whole.x, whole.heights)
        strays += list(np.interp(x, curve.x, curve.heights) - shared + shared.mean())
        place = own.variable.levels.index(label) if own.variable.levels else typical
        level = shared.mean() + np.interp(place, own.x, own.heights)
        curves[label] = replace(curve, heights=curve.heights + level)
    if len(curves) < 2:
        return 0.0, None
    return float(np.hypot.reduce(strays) / np.sqrt(len(strays))), Interaction(other, curves)


def _parts(variable: Variable, values: Floats) -> Iterator[tuple[str, np.ndarray, float]]:
    """The commonest levels, or thirds of the rows; each with its label and its typical value."""
    counts = pd.Series(values).value_counts()
    if variable.kind == "category" or len(counts) <= 4:
        parts = [values == code for code in sorted(counts.index[:4])]
    else:
        thirds = np.searchsorted(np.nanquantile(values, [1 / 3, 2 / 3]), values)
        parts = [(thirds == third) & ~np.isnan(values) for third in range(3)]
    for part in filter(np.any, parts):
        typical = float(np.quantile(values[part], 0.5, method="nearest"))
        label = str(variable.to_user([typical])[0]) if variable.levels else variable.spelt(typical)
        is_exact = np.ptp(values[part]) == 0
        yield (label if is_exact else f"about {label}"), part, typical
