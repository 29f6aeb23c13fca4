"""A table and the user's settings, as arrays that are ready to fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.checks import Floats, Rows
from regress_core.splits import Fold
from regress_lab.settings import Role, Settings
from regress_lab.tables.prepare import GapFiller, Transform
from regress_lab.tables.roles import suggest_roles
from regress_lab.tables.splitting import Split, make_folds, read_times, split_rows
from regress_lab.tables.table import Table, default_name, find_column
from regress_lab.tables.target import suggest_target
from regress_lab.tables.variable import Variable, describe
from regress_lab.tables.wording import counted, listed, named, quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Split):
    """`X` has one column a variable: NaN for gaps, level codes, days, and logs where asked.

    `y` is the target as `outcome` gives it, so logged if the user asked for that.
    `rows` are positions in the table; `train` and `test` are positions in `X` and `y`.
    """

    variables: tuple[Variable, ...]
    outcome: Variable
    X: Floats
    y: Floats
    rows: Rows
    settings: Settings

    @property
    def target(self) -> str:
        return self.outcome.name

    @property
    def width(self) -> int:
        """The most columns that a model sees, since each level of a category can be one."""
        return sum(len(variable.levels) or 1 for variable in self.variables)

    @property
    def prepare(self) -> Callable[[Floats], Transform] | None:
        """Learns from training rows how to turn `X` into a finite matrix; None if it is one."""
        has_levels = any(variable.kind == "category" for variable in self.variables)
        return partial(Transform, self.variables) if has_levels or np.isnan(self.X).any() else None

    def cv(self) -> Literal["loo"] | Sequence[Fold]:
        """Folds by the rule of the split, as positions within the training rows."""
        return make_folds(self, self.settings)

    def select(self, names: Sequence[str]) -> "Dataset":
        """The same rows and split, with these variables only."""
        known = [variable.name for variable in self.variables]
        at = [known.index(_column(name, known)) for name in names]
        in_a_row = at == list(range(at[0], at[0] + len(at)))  # these need no copy
        X = self.X[:, at[0] : at[-1] + 1] if in_a_row else self.X[:, at]
        return replace(self, variables=tuple(self.variables[i] for i in at), X=X)

    def encode(self, frame: pd.DataFrame) -> tuple[Floats, dict[str, Rows]]:
        """New rows in the form of `X`, and notes, each with the positions of its rows."""
        if list(frame.columns) == [default_name(0)] and len(self.variables) == 1:
            frame = frame.set_axis([self.variables[0].name], axis=1)
        found = {each.name: find_column(each.name, frame.columns) for each in self.variables}
        if missing := [name for name, column in found.items() if column is None]:
            raise InputError(
                f"The new rows lack {named(missing)}; they have {named(list(frame.columns))}. "
                "Give them a header row that names every variable."
            )
        X = np.empty((len(frame), len(self.variables)))
        notes = {}
        for index, variable in enumerate(self.variables):
            column = frame[found[variable.name]]
            X[:, index] = variable.from_user(column)
            blank = column.isna().to_numpy()
            usable = ~np.isnan(X[:, index])
            if variable.kind == "category":
                usable &= np.isin(X[:, index], self.X[self.train, index])
            for rows, fault in (blank, "is missing"), (~blank & ~usable, _fault(variable)):
                if rows.any():
                    note = (
                        f"{quoted(variable.name)} {fault}, and was filled from the training rows."
                    )
                    notes[note] = np.flatnonzero(rows)
        return X, notes

    def filled(self, X: Floats) -> Floats:
        """Fill the gaps of new rows, where the table has none and so no `prepare` to do it."""
        return GapFiller(self.X[self.train])(X) if np.isnan(X).any() and not self.prepare else X


def build_dataset(table: Table, settings: Settings) -> Dataset:
    frame = table.frame
    suggestions = suggest_roles(table)
    suggested = {name: each.role for name, each in suggestions.items()}
    roles = suggested | {_column(name, frame.columns): role for name, role in settings.roles}
    settings = _resolved(table, settings, roles)
    target = str(settings.target)
    logged = {_column(name, frame.columns) for name in settings.logged}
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


def _column(name: str, columns: Sequence[str]) -> str:
    found = find_column(name, columns)
    if found is None:
        raise InputError(f"There is no column {quoted(name)}. Choose from {named(list(columns))}.")
    return found


def _resolved(table: Table, settings: Settings, roles: dict[str, Role]) -> Settings:
    """The settings with the target, the split and its column all named."""
    frame = table.frame
    split = settings.split or ("random" if table.is_test is None else "given")
    column = settings.split_column if split in ("time", "group") else None
    column = None if column is None else _column(column, frame.columns)
    numbers = [name for name, role in roles.items() if role == "number" and name != column]
    target = settings.target or suggest_target(table, numbers)
    if target is None:
        raise InputError(
            "No column has numbers that vary, so there is nothing to predict. "
            "Check how the file was read, or choose a target."
        )
    target = _column(target, frame.columns)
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
    units: np.ndarray = split.train
    noun = "row"
    if split.times is not None:
        units, noun = split.times[split.train], "time"
    elif split.groups is not None:
        units, noun = split.groups[split.train], "group"
    if len(units) == 0 or units.min() == units.max():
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


def _fault(variable: Variable) -> str:
    if variable.kind == "category":
        return "has a level that no training row has"
    if variable.log:
        return "is not a number above 0, as its log scale needs"
    return "is not a date" if variable.kind == "date" else "is not a finite number"
