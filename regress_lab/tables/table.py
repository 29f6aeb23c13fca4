"""A table as it was read, with an account of how."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Reading
from regress_lab.tables.roles import Suggestion, suggest_roles


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has distinct names, a RangeIndex, and columns of numbers, dates or text."""

    frame: pd.DataFrame
    name: str = ""
    notes: tuple[str, ...] = ()  # what was assumed, and what was left out
    target: str | None = None  # the file's own hint
    is_test: NDArray[np.bool_] | None = None  # where the file gives a split
    sheets: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)  # what the reader settled on
    left_out: tuple[int, ...] = ()  # the file's rows that were not data, such as totals
    written: pd.DataFrame | None = None  # for rows to predict: text as the file spells it

    @cached_property
    def suggestions(self) -> dict[str, Suggestion]:
        return suggest_roles(self.frame, self.target)
