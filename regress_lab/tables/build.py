"""From a table and the user's settings to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.checks import Floats, Rows
from regress_lab.settings import Role, Settings
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import named_column
from regress_lab.tables.splitting import Split, read_times, split_rows, units
from regress_lab.tables.table import Table
from regress_lab.tables.target import suggest_target
from regress_lab.tables.variable import Variable, describe
from regress_lab.wording import counted, listed, named, quoted


def build_dataset(table: Table, settings: Settings) -> Dataset:
    frame, suggestions = table.frame, table.suggestions
    suggested = {name: each.role for name, each in suggestions.items()}
    roles = suggested | {named_column(name, frame.columns): role for name, role in settings.roles}
    settings = _resolved(table, settings, roles)
    target = str(settings.target)
    logged = {named_column(name, frame.columns) for name in settings.logged}
    group = settings.split_column if settings.split == "group" else None
    variables = tuple(
        describe(frame[name], role, log=name in logged)
        for name, role in roles.items()
        if role != "ignore" and name not in (target, group)
    )
    if not variables:
        reasons = [
            f"{quoted(name)} ({each.reason})"
            for name, each in suggestions.items()
            if each.role == "ignore" and name != target
        ]
        left_out = f" Left out: {listed(reasons, 3)}." if reasons else ""
        raise InputError(
            f"No column is left to predict {quoted(target)} from.{left_out} "
            "Give another column a role, or add the file that holds the variables."
        )
    outcome = describe(frame[target], "number", log=target in logged)
    y = outcome.from_user(frame[target])
    rows, notes = _usable_rows(table, settings, y)
    if len(rows) == 2 and settings.test_share:
        settings = replace(settings, test_share=0.0)
        notes.append("With only 2 rows, none is held out for testing.")

    X = np.empty((len(rows), len(variables)), order="F")
    for index, variable in enumerate(variables):
        values = variable.from_user(frame[variable.name])
        X[:, index] = values if len(rows) == len(frame) else values[rows]
    # IDs would make every row unique. The user's roles stay out, so that the split holds still.
    content = [name for name, role in suggested.items() if role != "ignore" or name == target]
    split = split_rows(table, rows, settings, content)
    _check_training_rows(split, settings)
    return Dataset(
        split.train,
        split.test,
        split.times,
        split.groups,
        (*notes, *_notes_on_gaps(frame, variables, X), *split.notes),
        variables=variables,
        outcome=outcome,
        X=X,
        y=y[rows],
        rows=rows,
        settings=settings,
    )


def _resolved(table: Table, settings: Settings, roles: dict[str, Role]) -> Settings:
    """The settings with the target, the split and its column all named."""
    frame = table.frame
    split = settings.split or ("random" if table.is_test is None else "given")
    column = settings.split_column if split in ("time", "group") else None
    column = None if column is None else named_column(column, frame.columns)
    numbers = [name for name, role in roles.items() if role == "number" and name != column]
    target = settings.target or suggest_target(table, numbers)
    if target is None:
        raise InputError(
            "No column has numbers that vary, so there is nothing to predict. "
            "Check how the file was read, or choose a target."
        )
    target = named_column(target, frame.columns)
    if frame[target].dtype.kind not in "biuf" and roles[target] != "number":
        raise InputError(
            f"The target {quoted(target)} does not hold numbers. Choose one that does."
        )
    return replace(settings, target=target, split=split, split_column=column)


def _usable_rows(table: Table, settings: Settings, y: Floats) -> tuple[Rows, list[str]]:
    needed = {settings.target: y}
    if settings.split == "time" and settings.split_column is not None:
        needed[settings.split_column] = read_times(table, settings.split_column)
    usable = np.ones(len(y), dtype=bool)
    notes = []
    for name, values in needed.items():
        if lacking := int(np.count_nonzero(usable & np.isnan(values))):
            notes.append(f"Left out {counted(lacking, 'row')} with no value for {quoted(name)}.")
            usable &= ~np.isnan(values)
    if usable.sum() < 2:
        raise InputError(
            f"Only {counted(int(usable.sum()), 'row')} can be used for {quoted(settings.target)}, "
            "and a fit needs 2. Add rows, or choose another target."
        )
    return np.flatnonzero(usable), notes


def _check_training_rows(split: Split, settings: Settings) -> None:
    """Validation needs something to leave out and something to keep."""
    count, noun = units(split, split.train)
    if count < 2:
        raise InputError(
            f"The {settings.split} split leaves fewer than 2 {noun}s to train on. "
            "Lower the test share, split another way, or add rows."
        )


def _notes_on_gaps(frame: pd.DataFrame, variables: Sequence[Variable], X: Floats) -> list[str]:
    gaps = np.isnan(X).sum(axis=0)
    names = [variable.name for variable, count in zip(variables, gaps, strict=True) if count]
    if empty := [v.name for v, count in zip(variables, gaps, strict=True) if count == len(X)]:
        raise InputError(f"No value of {named(empty)} suits its role. Choose another role for it.")
    notes = []
    if names:
        total = counted(int(gaps.sum()), "gap")
        notes.append(f"Filled {total} in {named(names)} from the training rows.")
    if infinite := [name for name in names if frame[name].isin([np.inf, -np.inf]).any()]:
        notes.append(f"Infinite values in {named(infinite)} count as gaps.")
    return notes
