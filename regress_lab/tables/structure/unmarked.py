"""Subjects that no column names, found by how their rows agree or follow each other."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from regress_core.engine import Floats
from regress_lab.tables.promise import glance
from regress_lab.tables.rough_fit import PIECES
from regress_lab.tables.structure.clock import bare_name
from regress_lab.tables.structure.huddles import find_huddles
from regress_lab.tables.structure.rows import Examined, likeness
from regress_lab.tables.structure.subjects import (
    CLEAR_LIKENESS,
    LEAST_NAMED,
    LEAST_UNMARKED,
    LEAST_UNNAMED,
    MOST_COLUMNS,
    Subjects,
    combined,
    is_arbitrary,
    repeats,
)


def by_traits(examined: Examined) -> Iterator[Subjects]:
    """Rows that agree in one many-valued variable, and then in others far beyond chance."""
    X, variables = examined.X[:, :MOST_COLUMNS], examined.variables
    known = np.sum(~np.isnan(X[:5000]), axis=0)
    distinct = pd.DataFrame(X[:5000]).nunique().to_numpy()
    seeds = [
        at
        for at in np.argsort(distinct)[::-1]
        if LEAST_UNNAMED <= distinct[at] <= 0.85 * known[at] and variables[at].kind == "number"
    ]
    for seed in seeds[:5]:
        order = np.lexsort((np.random.default_rng(0).random(len(X[:5000])), X[:5000, seed]))
        twins = X[order[1:], seed] == X[order[:-1], seed]
        agree = X[order[1:]] == X[order[:-1]]
        # Rows one value apart show how often a variable that merely follows the seed agrees.
        by_chance = np.maximum(
            agree[~twins].mean(axis=0), [_collisions(each) for each in X[:5000].T]
        )
        excess = agree[twins].mean(axis=0) - by_chance
        noise = 5 * np.sqrt(by_chance * (1 - by_chance) / twins.sum())
        traits = np.flatnonzero(excess > np.maximum(noise, np.maximum(0.4 * (1 - by_chance), 0.2)))
        is_measured = distinct[seed] >= 2 * LEAST_UNNAMED and _is_uneven(X[:5000, seed])
        if not (1 < len(traits) < len(variables) or (len(traits) == 1 and is_measured)):
            continue
        labels = combined(X[:, traits])
        pieces = int(np.clip(labels.max() // (4 * len(traits)), 1, PIECES))
        left = examined.unexplained(pieces=pieces)
        is_label = len(traits) > 1 or is_arbitrary(pd.Series(X[:, seed]), left)
        if is_label and repeats(labels, LEAST_UNMARKED) and likeness(labels, left) > CLEAR_LIKENESS:
            yield Subjects(
                labels,
                traits=tuple(variables[at].name for at in traits),
                may_be_rounding=len(traits) == 1 and _repeats_by_rounding(X[:5000, seed]),
            )
            return


def _collisions(column: Floats) -> float:
    shares = pd.Series(column).value_counts(normalize=True).to_numpy()
    return float(shares @ shares)


def _is_uneven(column: Floats) -> bool:
    """Whether the values leave room between them, unlike counts and ratings."""
    steps = np.diff(np.unique(column[~np.isnan(column)]))
    return bool(np.mean(steps < 1.5 * steps.min()) < 0.7)


def _repeats_by_rounding(column: Floats) -> bool:
    """Rounding makes two rows about as likely to be one step apart as to be equal."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    steps = np.diff(values)
    one_step_apart = np.sum((counts[1:] * counts[:-1])[steps < 1.5 * steps.min()])
    return bool(counts @ (counts - 1) < 1.5 * one_step_apart)


def by_nearness(examined: Examined) -> Iterator[Subjects]:
    """Rows that are nearly the same in all their measurements."""
    measured = [
        at
        for at, each in enumerate(examined.variables[:MOST_COLUMNS])
        if each.kind == "number" and not each.log and len(pd.unique(glance(examined.X[:, at]))) > 20
    ]
    if len(measured) > 1 and (found := find_huddles(examined.X[:, measured])):
        labels, reach = found
        if (
            repeats(labels, LEAST_UNMARKED)
            and likeness(labels, examined.unexplained(pieces=1)) > CLEAR_LIKENESS
        ):
            yield Subjects(
                labels, None, tuple(examined.variables[at].name for at in measured), reach
            )


def in_runs(examined: Examined) -> Iterator[Subjects]:
    """A variable that starts again for each subject, as the day of a trial does."""
    X = examined.X[:, :MOST_COLUMNS]
    for at, column in enumerate(X.T):
        if not 0 < np.mean(np.diff(column[:5000] / 2) <= 0) < 0.34:
            continue
        starts = np.r_[True, column[1:] <= column[:-1]]
        labels = np.cumsum(starts) - 1
        is_same_start = np.mean(column[starts] == column[0]) > 0.8
        # In a designed grid, the other variables tell the runs apart.
        is_grid = combined(np.delete(X[starts], at, axis=1)).max() > labels.max() / 2
        is_cycle = re.search("month|quarter|weekday|hour", bare_name(examined.variables[at].name))
        is_run = is_same_start and not (is_grid or is_cycle) and repeats(labels, LEAST_NAMED)
        if is_run and likeness(labels, examined.unexplained()) > CLEAR_LIKENESS:
            yield Subjects(labels)
