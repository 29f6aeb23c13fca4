"""New rows in the form of a dataset's own, and what was wrong with them."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core import InputError
from regress_core.engine import Floats
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import default_name, find_column
from regress_lab.tables.variable import Variable
from regress_lab.wording import named, quoted

_FILLED = "and was filled from the training rows."


@dataclass(frozen=True, eq=False)
class NewRows:
    X: Floats
    blank: NDArray[np.bool_]  # the rows in which every variable is missing
    faults: dict[str, NDArray[np.bool_]]  # a note, and the rows that it is about


def check_columns(dataset: Dataset, frame: pd.DataFrame) -> pd.DataFrame:
    """The rows, if they have every variable. A lone column needs no name."""
    if list(frame.columns) == [default_name(0)] and len(dataset.names) == 1:
        return frame.set_axis(dataset.names, axis=1)
    if missing := [name for name in dataset.names if find_column(name, frame.columns) is None]:
        raise InputError(
            f"The new rows lack {named(missing)}; they have {named(list(frame.columns))}. "
            "Give them a header row that names every variable."
        )
    return frame


def encode(dataset: Dataset, frame: pd.DataFrame) -> NewRows:
    frame = check_columns(dataset, frame)
    found = {name: find_column(name, frame.columns) for name in dataset.names}
    gaps = frame[list(found.values())].isna().to_numpy() & [
        not v.is_flag for v in dataset.variables
    ]
    X, blank, faults = np.empty(gaps.shape), gaps.all(axis=1), {}
    if gappy := list(compress(dataset.names, gaps[~blank].any(axis=0))):
        which = "One or more of " * (len(gappy) > 1) + named(gappy)
        faults[f"{which} is missing, {_FILLED}"] = gaps.any(axis=1) & ~blank
    for index, variable in enumerate(dataset.variables):
        X[:, index] = variable.from_user(frame[found[variable.name]])
        usable = ~np.isnan(X[:, index])
        if variable.kind == "category":
            usable &= np.isin(X[:, index], dataset.X[:, index])
        faults[f"{quoted(variable.name)} {_fault(variable)}, {_FILLED}"] = ~usable & ~gaps[:, index]
    faults["Every variable is missing, so there is no prediction."] = blank
    return NewRows(X, blank, {note: rows for note, rows in faults.items() if rows.any()})


def _fault(variable: Variable) -> str:
    if variable.kind == "category":
        return "has a level that no training row has"
    if variable.log:
        return "is not a number above 0, as its log scale needs"
    return "is not a date" if variable.kind == "date" else "is not a finite number"
