"""A table as it was read, with an account of how."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Reading

ROW_LABELS = "row label"  # the name that the reader gives to pandas' and R's unnamed first column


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
    written: pd.DataFrame | None = None  # for rows to predict: text as the file spells it


def folded(text: str) -> str:
    """Text without the differences that people do not mean: case, spaces, a full stop.

    >>> folded(" Fly  Ash") == folded("fly_ash")
    True
    """
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    return " ".join(words).removesuffix(".")


def find_column(name: str, columns: Collection[str]) -> str | None:
    """The column of this name; failing that, the only one that is spelt much like it."""
    if name in columns:
        return name
    alike = [column for column in columns if folded(str(column)) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def default_name(position: int) -> str:
    return f"column {position + 1}"
