"""Signs that rows are not independent, or that a column gives the target away.

Each search is quick, and looks at the training rows alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regress_core.checks import Floats, Rows
from regress_core.scaling import standardised
from regress_core.splits import seeded
from regress_lab.notation import split_unit
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import folded
from regress_lab.tables.splitting import read_times
from regress_lab.tables.table import Table
from regress_lab.wording import quoted

LEAST_LIKENESS = 0.25  # the correlation between the targets of neighbouring rows
LEAST_GROUPS = 5
NEARLY_THE_TARGET = 0.99
_SLACK = 0.01  # what rounding leaves of an exact sum, in standard deviations of the target
_MOST_PAIRS = 20_000
_MOST_COLUMNS = 50  # that are tried as times or as groups
_CLOCK = re.compile(r"t|(time|date|year|quarter|month|week|day|hour|period)s?( .*)?|timestamp")


@dataclass(frozen=True, eq=False)
class Pattern:
    """`labels` gives each training row its time or its group."""

    words: str
    labels: np.ndarray
    likeness: float
    column: str | None = None


def find_time_order(table: Table, dataset: Dataset) -> Pattern | None:
    """An order in which each row's target resembles that of the one before."""
    y, found = dataset.y[dataset.train], []
    for words, times, column in _timelines(table, dataset):
        # Within one time, the order of rows may be any sorting at all.
        shuffled = seeded(0).permutation(len(y)) if column else np.arange(len(y))
        order = shuffled[np.argsort(times[shuffled], kind="stable")]
        found.append(Pattern(words, times, _likeness(y[order[:-1]], y[order[1:]]), column))
    return next((pattern for pattern in found if pattern.likeness), None)


def find_groups(table: Table, dataset: Dataset) -> Pattern | None:
    """The grouping under which the rows of a group resemble each other most."""
    y, found = dataset.y[dataset.train], []
    shuffled = seeded(0).permutation(len(y))
    for words, groups, column in (*_named_groups(table, dataset), *_unnamed_groups(dataset)):
        order = shuffled[np.argsort(groups[shuffled], kind="stable")]
        twin = groups[order[:-1]] == groups[order[1:]]
        if twin.mean() >= 0.15 and np.count_nonzero(~twin) + 1 >= LEAST_GROUPS:
            likeness = _likeness(y[order[:-1][twin]], y[order[1:][twin]])
            found.append(Pattern(words, groups, likeness, column))
    # A column that names the groups is the more useful find, as the split can follow it.
    alike = [pattern for pattern in found if pattern.likeness]
    return max(alike, key=lambda each: (bool(each.column), each.likeness), default=None)


def find_giveaways(dataset: Dataset) -> list[str]:
    """The variables that follow the target almost exactly, by value, by rank or as a sum."""
    rows = dataset.train[:: 1 + len(dataset.train) // 2000]
    names = []
    for variable, column in zip(dataset.variables, dataset.X[rows].T, strict=True):
        known = ~np.isnan(column)
        if variable.kind != "category" and known.sum() >= max(10, len(rows) / 2):
            pair = column[known], dataset.y[rows][known]
            if max(abs(_correlation(*pair)), abs(_rank_correlation(*pair))) >= NEARLY_THE_TARGET:
                names.append(variable.name)
    names = names or _parts_of_a_sum(dataset, rows)
    return names if len(names) < len(dataset.variables) else []


def _parts_of_a_sum(dataset: Dataset, rows: Rows) -> list[str]:
    """Two or three variables that add up to the target, as net and tax do to a total."""
    is_number = np.array([each.kind == "number" for each in dataset.variables])
    full = np.flatnonzero(is_number & ~np.isnan(dataset.X[rows]).any(axis=0))
    if not 2 <= len(full) <= min(_MOST_COLUMNS, len(rows) / 3):
        return []
    both = standardised(np.column_stack([dataset.X[np.ix_(rows, full)], dataset.y[rows]]))
    slopes = np.linalg.lstsq(both[:, :-1], both[:, -1], rcond=None)[0]
    parts = full[np.abs(slopes) > 2 * _SLACK]
    is_exact = np.std(both[:, :-1] @ slopes - both[:, -1]) < _SLACK
    return [dataset.variables[at].name for at in parts] if is_exact and len(parts) <= 3 else []


def _timelines(table: Table, dataset: Dataset) -> Iterator[tuple[str, Floats, str | None]]:
    rows, train = dataset.rows[dataset.train], dataset.train
    dates = [name for name, dtype in table.frame.dtypes.items() if dtype.kind == "M"]
    for name in dates[:_MOST_COLUMNS]:
        times = read_times(table, name)[rows]
        if not np.isnan(times).all():
            yield f"the one before it by {quoted(name)}", np.fmax(times, np.nanmin(times)), name
    # In a table that is sorted by a column, neighbours are alike for no deeper reason.
    columns = zip(dataset.variables, (column[train] for column in dataset.X.T), strict=True)
    keys = {variable.name: column for variable, column in columns if _is_sorted(column)}
    by_name = len(dataset.variables) > 1 and any(
        _CLOCK.fullmatch(folded(split_unit(name)[0])) for name in keys
    )
    y = dataset.y[train]
    by_steps = any(_ticks(column, rows) for column in keys.values()) and _wanders(y)
    if (by_name or by_steps or not keys) and not _is_sorted(y):
        yield "the one above it", rows.astype(float), None


def _ticks(values: Floats, rows: Rows) -> bool:
    """Whether most rows are one even step after the row above, as a clock's readings are."""
    steps = np.diff(values / 2) / np.diff(rows)
    return bool(np.mean(np.abs(steps - np.median(steps)) < np.abs(np.median(steps)) / 10) > 0.75)


def _wanders(y: Floats) -> bool:
    """Whether each step is unrelated to the last few, as in a random walk.

    Independent noise takes back half of each step, and a smooth curve carries on the same way.
    """
    steps = np.diff(y[:_MOST_PAIRS] / 2)
    if len(steps) < 50:
        return False
    next_step, *later = (_rank_correlation(steps[:-lag], steps[lag:]) for lag in (1, 2, 3))
    drift = float(np.mean(later))
    return next_step - max(drift, 0) > -0.2 and drift < 0.2


def _is_sorted(values: Floats) -> bool:
    """Nearly every step goes one way, or each of a few values comes in a single run."""
    known = values[~np.isnan(values)]
    rises, falls = np.sum(known[1:] > known[:-1]), np.sum(known[1:] < known[:-1])
    steps = rises + falls
    in_runs = steps <= min(200, len(known) / 3) and steps == len(pd.unique(known)) - 1
    return bool(steps and (in_runs or min(rises, falls) <= 0.05 * steps))


def _named_groups(table: Table, dataset: Dataset) -> Iterator[tuple[str, Rows, str | None]]:
    """Columns that the models do not see, such as a patient's ID."""
    seen = {dataset.target, *dataset.names}
    for name in [name for name in table.frame.columns if name not in seen][:_MOST_COLUMNS]:
        codes = pd.factorize(table.frame[name].iloc[dataset.rows[dataset.train]])[0]
        alone = -1 - np.arange(len(codes))  # a gap says nothing of a row's group
        yield f"share a value of {quoted(name)}", np.where(codes < 0, alone, codes), name


def _unnamed_groups(dataset: Dataset) -> Iterator[tuple[str, Rows, str | None]]:
    """Rows that agree in all variables but one, far more often than chance would have it."""
    train, width = dataset.train, len(dataset.variables)
    if not 3 <= width <= _MOST_COLUMNS:
        return
    glance = dataset.X[train[:5000]]
    if sum(len(pd.unique(column)) > 0.85 * len(column) for column in glance.T) > 1:
        return
    rng = seeded(0)

    def hashed(at: int) -> np.ndarray:
        codes, values = pd.factorize(dataset.X[train, at], use_na_sentinel=False)
        return rng.integers(2**63, size=len(values))[codes]

    columns = [hashed(at) for at in range(width)]
    unrelated = [rng.permutation(column) for column in columns]
    whole, whole_by_chance = sum(columns), sum(unrelated)
    distinct = len(pd.unique(whole))
    for variable, own, own_by_chance in zip(dataset.variables, columns, unrelated, strict=True):
        groups, values = pd.factorize(whole - own)
        by_chance = len(pd.unique(whole_by_chance - own_by_chance))
        if len(values) < 0.8 * min(by_chance, distinct):
            yield f"agree in every variable but {quoted(variable.name)}", groups, None


def _likeness(first: Floats, second: Floats) -> float:
    """The rank correlation of the pairs; 0 if it is slight, or within four standard errors."""
    if len(first) < 16:
        return 0.0
    step = 1 + len(first) // _MOST_PAIRS
    correlation = _rank_correlation(first[::step], second[::step])
    return correlation if correlation > max(LEAST_LIKENESS, 4 / np.sqrt(len(first))) else 0.0


def _rank_correlation(first: Floats, second: Floats) -> float:
    return _correlation(pd.Series(first).rank().to_numpy(), pd.Series(second).rank().to_numpy())


def _correlation(first: Floats, second: Floats) -> float:
    return float(standardised(np.column_stack([first, second])).prod(axis=1).mean())
