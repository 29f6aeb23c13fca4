"""Rows that repeat by subject: a patient's visits, a firm's years, one mix at several ages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core.engine import Floats, Rows
from regress_lab.tables.names import find_column
from regress_lab.tables.structure.huddles import in_huddles
from regress_lab.tables.variable import Variable, level_codes
from regress_lab.wording import named, quoted

LEAST_NAMED, LEAST_UNNAMED = 5, 10  # subjects, in a column with and without a subject's name
LEAST_SURE = 20
LEAST_UNMARKED = 15  # and where no column marks them
LEAST_LIKENESS, CLEAR_LIKENESS = 0.05, 0.25  # with and without a name or codes to go by
MOST_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Subjects:
    """`labels` numbers the subject of each examined row."""

    labels: Rows
    column: str | None = None  # that names them
    traits: tuple[str, ...] = ()  # or else those in which a subject's rows agree
    reach: float = 0.0  # how far apart they may then be, in standard deviations
    is_sure: bool = True  # a dozen names may as well be all the kinds that there are
    may_be_rounding: bool = False  # equal values of one measurement may be all that they share

    @property
    def words(self) -> str:
        count = f"{self.labels.max() + 1:,}"
        if self.column:
            return f"{count} values of {quoted(self.column)}"
        if not self.traits:
            return f"{count} runs of rows"
        agree = "nearly agree" if self.reach else "agree"
        return f"{count} groups that {agree} in {named(self.traits, 3)}"

    def are_known(self, table: pd.DataFrame, new: pd.DataFrame) -> NDArray[np.bool_]:
        """Which new rows belong to a subject of the table."""
        names = [self.column] if self.column else self.traits
        found = [find_column(name, new.columns) for name in names]
        if not found or None in found:
            return np.zeros(len(new), bool)
        pairs = [(table[name], new[given]) for name, given in zip(names, found, strict=True)]
        if self.reach:
            old, asked = (
                np.column_stack([Variable("").from_user(each) for each in side])
                for side in zip(*pairs, strict=True)
            )
            return in_huddles(old, asked, self.reach)
        codes = np.column_stack([level_codes(pd.concat(pair)) for pair in pairs])
        labels = combined(codes)
        return (
            np.isin(labels[len(table) :], labels[: len(table)])
            & new[found].notna().any(axis=1).to_numpy()
        )


def repeats(labels: Rows, least: int, most_share: float = 0.6) -> bool:
    """Enough subjects, a good part of the rows with company, and no subject that holds most."""
    sizes = np.bincount(labels)
    return least <= len(sizes) <= most_share * len(labels) and int(sizes.max()) <= len(labels) / 3


def is_arbitrary(column: pd.Series, values: Floats, *, any_sizes: bool = False) -> bool:
    """Whether neighbouring numbers have unrelated targets, as IDs do and measurements do not.

    Unless its name says so, a column of IDs must also have about as many rows for each.
    """
    by_number = pd.Series(values).groupby(column.to_numpy()).agg(["mean", "size"])
    means, sizes = by_number["mean"].to_numpy(), by_number["size"].to_numpy()
    is_even = any_sizes or np.median(sizes) >= max(2, sizes.max() / 3)
    jumps = np.average(np.diff(means) ** 2, weights=np.minimum(sizes[1:], sizes[:-1]))
    return bool(is_even and jumps > 1.2 * np.cov(means, aweights=sizes))


def combined(columns: np.ndarray) -> Rows:
    labels = np.zeros(len(columns), np.intp)
    for column in columns.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        labels = pd.factorize(labels * len(values) + codes)[0]
    return labels
