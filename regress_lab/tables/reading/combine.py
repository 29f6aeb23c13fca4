"""Two tables as one: variables beside their target, or test rows below training rows."""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_lab.tables.names import ROW_LABELS, default_name, distinct_names, find_column
from regress_lab.tables.table import Table
from regress_lab.wording import counted, named, quoted

_TARGET_FILE = re.compile(
    r"(?i:(?<![a-z])y(?![a-z])|target|label|response|output)|[a-z]Y(?![a-z])|^[yY][A-Zt]"
)


def width(table: Table) -> int:
    return len(table.frame.columns.drop(ROW_LABELS, errors="ignore"))


def variables_then_target(first: Table, second: Table) -> tuple[Table, Table]:
    """The target's file has one column; if both have, their names tell, or else their order."""

    def likeness(table: Table) -> tuple[bool, bool, bool]:
        stem = PurePath(table.name).stem
        has_name = _TARGET_FILE.search(stem) or table.frame.columns[-1].lower() == "y"
        return width(table) == 1, bool(has_name), stem.lower().endswith("y")

    variables, target = sorted((first, second), key=likeness)
    return variables, target


def side_by_side(variables: Table, target: Table) -> Table:
    both = f"{quoted(variables.name)} and {quoted(target.name)}"
    if width(target) > 1:
        raise InputError(
            f"{both} both have several columns. Of two files, one must hold only the target; "
            "give test rows as the test file."
        )
    if len(variables.frame) != len(target.frame):
        short, long = sorted((variables, target), key=lambda table: len(table.frame))
        advice = "Give one target for each row."
        if short.reading.header_row and len(long.frame) == len(short.frame) + 1:
            advice += (
                f" {quoted(short.frame.columns[0])} in {quoted(short.name)} was read as a name; "
                "if it is data, choose no header row."
            )
        raise InputError(
            f"{both} have lengths {len(variables.frame):,} and {len(target.frame):,}. {advice}"
        )
    names = list(variables.frame.columns)
    if not variables.reading.header_row and names[0] == default_name(0):
        names = ["x"] if len(names) == 1 else [f"x{at + 1}" for at in range(len(names))]
    name = target.frame.columns[-1]
    notes = list(dict.fromkeys(variables.notes + target.notes))
    names = distinct_names([*names, "y" if name in (default_name(0), "0") else name], notes)
    notes.append(f"Took the target from {quoted(target.name)}, row for row.")
    frame = pd.concat([variables.frame, target.frame[name]], axis=1).set_axis(names, axis=1)
    styles = [*map(variables.style, variables.frame.columns), target.style(name)]
    return replace(
        variables,
        frame=frame,
        name=f"{variables.name} + {target.name}",
        notes=tuple(notes),
        target=names[-1],
        styles={new: style for new, style in zip(names, styles, strict=True) if style},
    )


def with_test_rows(train: Table, test: Table) -> Table:
    """Columns match by name, in any order or case; without a header, by position."""
    names, rows = list(train.frame.columns), test.frame
    headerless = train.reading.header_row == 0 and train.target is None
    if headerless and rows.shape[1] == len(names):
        rows = rows.set_axis(names, axis=1)
    found = {name: find_column(name, rows.columns) for name in names}
    if missing := [name for name in names if found[name] is None and name != ROW_LABELS]:
        raise InputError(
            f"The test rows lack {named(missing)}. Give them the columns of the training rows, "
            "the target included."
        )
    notes = [*train.notes, *(f"Test rows: {n}" for n in test.notes if n not in train.notes)]
    if extra := [name for name in rows.columns if name not in found.values()]:
        notes.append(f"Left out {named(extra)}, which only the test rows have.")
    blank = pd.Series(np.nan, rows.index)
    frame = pd.DataFrame(
        {name: _stacked(train.frame[name], rows.get(found[name], blank)) for name in names}
    )
    sizes = counted(len(train.frame), "training row"), counted(len(rows), "test row")
    notes.append(f"The split is given: {sizes[0]} and {sizes[1]}.")
    is_test = np.arange(len(frame)) >= len(train.frame)
    return replace(train, frame=frame, notes=tuple(notes), is_test=is_test)


def _stacked(train: pd.Series, test: pd.Series) -> pd.Series:
    """The training rows decide the type."""
    kinds = {column.dtype.kind for column in (train, test)}
    if len(kinds) > 1 and not kinds <= set("iuf"):
        if not test.count():
            test = train.iloc[:0].reindex(test.index)
        elif not train.count():
            train = test.iloc[:0].reindex(train.index)
        elif train.dtype.kind == "O" or train.name == ROW_LABELS:
            train, test = train.astype("str"), test.astype("str").str.removesuffix(".0")
        else:
            raise InputError(
                f"{quoted(train.name)} holds {'dates' if train.dtype.kind == 'M' else 'numbers'} "
                f"in the training rows, but {quoted(test.dropna().iloc[0])} in the test rows. "
                "Write both in the same way."
            )
    return pd.concat([train, test], ignore_index=True)
