"""Which rows train and which test, and folds that follow the same rule."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Floats, Plan, Round, Rows
from regress_core.splits import Fold, random_folds, random_split, time_split
from regress_lab.settings import Settings
from regress_lab.tables.structure.find import Structure
from regress_lab.tables.table import Table
from regress_lab.wording import counted
from regress_lab.workload import SCORED_ROWS, fold_count


@dataclass(frozen=True, eq=False)
class Split:
    train: Rows
    test: Rows
    times: Floats | None = None
    groups: Rows | None = None
    notes: tuple[str, ...] = ()


def split_rows(
    table: Table, rows: Rows, settings: Settings, content: Sequence[str], structure: Structure
) -> Split:
    """Split `rows` of the table. Rows are copies of each other when their `content` is equal."""
    share, everything = settings.test_share, np.arange(len(rows))
    times = groups = None
    notes: tuple[str, ...] = ()
    if settings.split == "time" and structure.timeline:
        times = structure.timeline.clock.read(table.frame)[rows]
    elif settings.split == "group" and structure.subjects:
        groups = structure.subjects.labels
    elif (groups := _copies(table.frame[list(content)], rows)) is not None:
        copies = counted(len(rows) - int(groups.max()) - 1, "repeated row")
        where = (
            "in one fold" if settings.split == "given" or not share else "on one side of the split"
        )
        notes = (f"The table has {copies}; identical rows stay {where}.",)

    if settings.split == "given":
        if table.is_test is None:
            raise InputError("This table gives no split. Add a test file, or split at random.")
        train, test = everything[~table.is_test[rows]], everything[table.is_test[rows]]
    elif share == 0:
        train, test = everything, everything[:0]
    elif times is not None:
        train, test = time_split(times, share)
    else:
        train, test = random_split(len(rows), share, seed=settings.seed, groups=groups)
    return Split(train, test, times, groups, notes)


def units(split: Split, rows: Rows) -> tuple[int, str]:
    """How many things among `rows` can be held out apart, and what they are."""
    for labels, noun in (split.times, "time"), (split.groups, "group"):
        if labels is not None:
            return len(pd.unique(labels[rows])), noun
    return len(rows), "row"


def make_folds(split: Split, settings: Settings) -> Literal["loo"] | Sequence[Fold]:
    """Folds as positions within the training rows; fewer than asked where rows are too few."""
    is_shuffled = settings.split in ("random", "given")
    if settings.folds == "loo" and is_shuffled:
        return "loo"
    count, most = 10 if settings.folds == "loo" else settings.folds, units(split, split.train)[0]
    count = count if is_shuffled else fold_count(count, len(split.train))
    if split.times is not None:
        return _from_later_origins(split.times[split.train], count)
    groups = None if split.groups is None else split.groups[split.train]
    return random_folds(len(split.train), min(count, most), seed=settings.seed, groups=groups)


def _from_later_origins(times: Floats, count: int) -> list[Fold]:
    """Forecasts from `count` moments in the last 40% of the time, each a quarter of it ahead.

    A fit to a small part of the past says little about a fit to all of it.
    """
    moments = np.unique(times, return_inverse=True)[1]
    total = moments.max() + 1
    origins = np.unique(np.ceil(total * (0.6 + 0.4 * np.arange(count) / count)).clip(1, total - 1))
    return [
        (np.flatnonzero(moments < at), np.flatnonzero((at <= moments) & (moments < at + total / 4)))
        for at in origins
    ]


def make_plan(split: Split, settings: Settings) -> Plan:
    folds, clusters = make_folds(split, settings), split.groups
    if split.times is not None and folds != "loo":
        # Errors move together within a tenth of the scored time.
        scored = split.times[np.concatenate([split.train[held] for _, held in folds])]
        tenths = np.quantile(scored, np.arange(1, 10) / 10, method="lower")
        later = np.searchsorted(np.sort(split.times[split.test]), split.times)
        clusters = np.searchsorted(tenths, split.times) + 10 * later // max(len(split.test), 1)
    alike = settings.split in ("random", "given")
    given = None if folds == "loo" else folds
    plan = Plan.of(split.train, split.test, given, clusters=clusters, alike=alike)
    if folds == "loo" and split.groups is not None:
        rounds = _without_copies(split.train, split.groups[split.train])
        plan = replace(plan, rounds=rounds, alike=False)
    return plan.limited(SCORED_ROWS, settings.seed)


def _without_copies(train: Rows, groups: Rows) -> tuple[Round, ...]:
    """Leave-one-out would leave a row's copies in, so rows that have any go out in ten folds."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    folds = np.where(sizes > 1, np.cumsum(sizes > 1) % 10, -1)[groups]
    return tuple(
        Round.of(
            train if fold < 0 else train[folds != fold], train[folds == fold], one_out=fold < 0
        )
        for fold in np.unique(folds).tolist()
    )


def _copies(frame: pd.DataFrame, rows: Rows) -> Rows | None:
    """A code for each row that its copies share; None if no row is a copy of another."""
    hashes = np.zeros(len(frame), dtype=np.uint64)
    for _, column in frame.items():
        values = column if column.dtype.kind in "biuf" else pd.Series(pd.factorize(column)[0])
        # Adding zero makes -0.0 and 0.0 the same bits.
        hashes ^= (values.to_numpy(dtype=float, na_value=np.nan) + 0.0).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    hashes = hashes[rows]
    ordered = np.sort(hashes)
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    if distinct == len(rows) or _is_coarse(frame, len(rows), distinct):
        return None
    return pd.factorize(hashes)[0]


def _is_coarse(frame: pd.DataFrame, rows: int, distinct: int) -> bool:
    """Whether equal rows are separate observations that coincide, as ratings from 1 to 5 do.

    Holding such rows out together would hide whole regions of the table from training.
    """
    if distinct < 10 or (distinct <= 100 and rows >= 10 * distinct):
        return True
    glance = frame.iloc[:: max(1, len(frame) // 20_000)]
    levels = [int(count) for count in glance.nunique(dropna=False)]
    return max(levels) <= distinct / 2 and math.prod(levels) <= 10 * rows
