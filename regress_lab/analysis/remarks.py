"""What is said about new rows, beside their predictions."""

from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core.checks import Floats
from regress_lab.analysis.errors import measure
from regress_lab.analysis.verdict import with_unit
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import find_column
from regress_lab.tables.variable import Variable
from regress_lab.wording import counted, listed, named, quoted


def far_note(dataset: Dataset, X: Floats) -> str:
    low, high = np.nanmin(dataset.X, axis=0), np.nanmax(dataset.X, axis=0)
    names = list(compress(dataset.names, np.ravel(((low > X) | (high < X)).any(axis=0))))
    where = f" (beyond the range of {named(names, 3)})" if names else ""
    return f"The values are far from the data{where}, so the interval may not hold."


def against_the_target(
    dataset: Dataset, rows: pd.DataFrame, predicted: Floats, low: Floats, high: Floats
) -> str | None:
    if (name := find_column(dataset.target, rows.columns)) is None:
        return None
    actual = Variable(name).from_user(rows[name])
    (known,) = np.nonzero(~np.isnan(actual - predicted))
    if len(known) < 2:
        return None
    error = with_unit(dataset, measure((actual - predicted)[known], None))
    inside = np.mean(((low <= actual) & (actual <= high))[known])
    return (
        f"{counted(len(known), 'row')} also hold {quoted(name)}. There the predictions are off by "
        f"{error}, and the intervals hold {inside:.0%}."
    )


def row_numbers(chosen: NDArray[np.bool_]) -> str:
    numbers = (np.flatnonzero(chosen) + 1).tolist()
    return f"Row{'s' * (len(numbers) > 1)} {listed(numbers)}"
