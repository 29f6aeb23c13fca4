"""From a table and the user's settings to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Floats, Rows
from regress_lab.settings import Role, Settings
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import named_column
from regress_lab.tables.splitting import Split, split_rows, units
from regress_lab.tables.structure.find import Structure, find_structure
from regress_lab.tables.structure.rows import Examined
from regress_lab.tables.table import Table
from regress_lab.tables.target import suggest_target
from regress_lab.tables.typos import find_typos
from regress_lab.tables.variable import Variable, describe
from regress_lab.wording import counted, exactly, listed, named, quoted


def build_dataset(table: Table, settings: Settings) -> Dataset:
    """Without a stated split, the rows are split so as to answer the strictest question."""
    frame, suggestions = table.frame, table.suggestions
    suggested = {name: each.role for name, each in suggestions.items()}
    roles = suggested | {named_column(name, frame.columns): role for name, role in settings.roles}
    is_split_stated = settings.split is not None or table.is_test is not None
    settings = _resolved(table, settings, roles)
    target = str(settings.target)
    logged = {named_column(name, frame.columns) for name in settings.logged}
    variables = tuple(
        describe(frame[name], role, log=name in logged)
        for name, role in roles.items()
        if role != "ignore" and name != target
    )
    _check_variables(table, target, variables)
    outcome = describe(frame[target], "number", log=target in logged)
    examined, notes = _examined(table, target, variables, outcome.from_user(frame[target]))

    is_examined = settings.split not in ("random", "given")
    structure = find_structure(examined, settings) if is_examined else Structure()
    if settings.split is None:
        if structure.subjects and [each.name for each in variables] == [structure.subjects.column]:
            structure = replace(structure, subjects=None)  # nothing would be left to predict from
        settings = structure.strictest(settings)
    timeline = structure.timeline if settings.split == "time" else None
    if timeline and np.isnan(times := timeline.clock.read(frame)[examined.rows]).any():
        examined = _without_gaps(examined, times, timeline.clock.words, notes)
    targets = outcome.to_user(examined.y)
    typos = np.arange(0) if settings.keep_typos else find_typos(variables, examined.X, targets)
    if settings.split == "group":
        examined = examined.without(settings.split_column)
        _check_variables(table, target, examined.variables)
    variables, X, y, rows = examined.variables, examined.X, examined.y, examined.rows
    if len(rows) == 2 and settings.test_share:
        settings = replace(settings, test_share=0.0)
        notes.append("With only 2 rows, none is held out for testing.")

    # IDs would make every row unique. The user's roles stay out, so that the split holds still.
    content = [name for name, role in suggested.items() if role != "ignore" or name == target]
    split = split_rows(table, rows, settings, content, structure)
    unwanted = _unwanted(table, rows, settings)
    if len(typos := np.setdiff1d(typos, unwanted)):
        notes.append(_note_on_typos(table, target, rows[typos]))
    if len(unwanted):
        numbers = listed((rows[unwanted] + 1).tolist(), 10)
        notes.append(f"You left out {counted(len(unwanted), 'row')}: {numbers}.")
    if len(excluded := np.union1d(typos, unwanted)):  # only now, so that the others stay put
        train, test = (np.setdiff1d(each, excluded) for each in (split.train, split.test))
        split = replace(split, train=train, test=test)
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
        y=y,
        rows=rows,
        settings=settings,
        typos=typos,
        excluded=excluded,
        timeline=timeline,
        is_split_stated=is_split_stated,
        structure=structure if is_examined else None,
    )


def structure_of(table: Table, dataset: Dataset) -> Structure:
    """A stated random split needs none, so the pages do not wait for it."""
    examined = Examined(
        table, dataset.rows, dataset.target, dataset.variables, dataset.X, dataset.y
    )
    return dataset.structure or find_structure(examined, dataset.settings)


def _check_variables(table: Table, target: str, variables: Sequence[Variable]) -> None:
    if not variables:
        reasons = [
            f"{quoted(name)} ({each.reason})"
            for name, each in table.suggestions.items()
            if each.role == "ignore" and name != target
        ]
        left_out = f" Left out: {listed(reasons, 3)}." if reasons else ""
        raise InputError(
            f"No column is left to predict {quoted(target)} from.{left_out} "
            "Give another column a role, or add the file that holds the variables."
        )


def _resolved(table: Table, settings: Settings, roles: dict[str, Role]) -> Settings:
    """The settings with the target named, and the columns spelt as the table spells them."""
    frame = table.frame
    split = settings.split or (None if table.is_test is None else "given")
    column = settings.split_column if split in ("time", "group") else None
    column = column and named_column(column, frame.columns)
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


def _examined(
    table: Table, target: str, variables: tuple[Variable, ...], y: Floats
) -> tuple[Examined, list[str]]:
    X = np.empty((len(y), len(variables)), order="F")
    for index, variable in enumerate(variables):
        X[:, index] = variable.from_user(table.frame[variable.name])
    notes: list[str] = []
    everything = Examined(table, np.arange(len(y)), target, variables, X, y)
    return _without_gaps(everything, y, quoted(target), notes), notes


def _without_gaps(examined: Examined, values: Floats, name: str, notes: list[str]) -> Examined:
    known = ~np.isnan(values)
    if known.sum() < 2:
        raise InputError(
            f"Only {counted(int(known.sum()), 'row')} can be used for {quoted(examined.target)}, "
            "and a fit needs 2. Add rows, or choose another target."
        )
    if known.all():
        return examined
    notes.append(f"Left out {counted(int((~known).sum()), 'row')} with no value for {name}.")
    X = np.asfortranarray(examined.X[known])
    return replace(examined, rows=examined.rows[known], X=X, y=examined.y[known])


def _unwanted(table: Table, rows: Rows, settings: Settings) -> Rows:
    if max(settings.rows_left_out, default=0) > len(table.frame):
        raise InputError(
            f"The settings leave out row {max(settings.rows_left_out):,}, but the table has "
            f"{counted(len(table.frame), 'row')}. Use the table that they were made for."
        )
    return np.flatnonzero(np.isin(rows + 1, settings.rows_left_out))


def _note_on_typos(table: Table, target: str, rows: Rows) -> str:
    cells = listed([f"{row + 1} ({exactly(table.frame[target].iloc[row])})" for row in rows], 10)
    which = f"Rows {cells} are" if len(rows) > 1 else f"Row {cells} is"
    return (
        f"{which} left out of the fits, since {quoted(target)} is so far from the rest there "
        "that it looks mistyped."
    )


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
