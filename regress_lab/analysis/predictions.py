"""New rows with their predictions, and what is said about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core.engine import Floats
from regress_lab.analysis.errors import measure
from regress_lab.analysis.questions import Question
from regress_lab.analysis.verdict import with_unit
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import distinct_names, find_column
from regress_lab.tables.new_rows import Written, with_columns, write_rows
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable
from regress_lab.wording import counted, listed, quoted

ADDED = ("prediction", "low", "high", "far_from_data")


class Outlook(NamedTuple):
    """Of some later rows: their likely error over the validated one, and how far ahead they lie."""

    spread: float
    horizon: float


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: Table
    added: pd.DataFrame  # the four columns of ADDED
    questions: NDArray[np.str_]  # the one that each row asks
    queries: Sequence[Floats]  # each row as its model saw it
    leading_question: Question  # the one whose error is quoted first
    outlook: Outlook | None
    row_notes: Mapping[str, NDArray[np.bool_]]  # a sentence, and the rows that it is about
    check: str | None  # how they compare with the target, where the rows hold it

    @property
    def notes(self) -> tuple[str, ...]:
        about_rows = (f"{_row_numbers(at)}: {text}" for text, at in self.row_notes.items())
        return (*self.rows.notes, *about_rows)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The user's columns, then the added ones."""
        return with_columns(self.rows, self.added)

    def file(self, suffix: str | None = None) -> Written:
        return write_rows(self.rows, self.added, suffix)


def added_columns(rows: Table, *columns: np.ndarray) -> pd.DataFrame:
    names = distinct_names([*rows.frame.columns, *ADDED], [])[-len(ADDED) :]
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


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


def _row_numbers(chosen: NDArray[np.bool_]) -> str:
    numbers = (np.flatnonzero(chosen) + 1).tolist()
    return f"Row{'s' * (len(numbers) > 1)} {listed(numbers)}"
