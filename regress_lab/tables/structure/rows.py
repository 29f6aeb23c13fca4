"""The rows in which structure is looked for, and the one test of whether some are alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from regress_core.engine import Floats, Rows
from regress_lab.tables.rough_fit import PIECES, RoughFit, tamed
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable

CHANCE = 2e-4  # of one test's false alarm; a table takes a few dozen tests


@dataclass(frozen=True, eq=False)
class Examined:
    """`rows` are positions in the table, one for each row of `X` and `y`."""

    table: Table
    rows: Rows
    target: str
    variables: tuple[Variable, ...]
    X: Floats
    y: Floats

    def column(self, name: str) -> pd.Series:
        return self.table.frame[name].iloc[self.rows]

    def without(self, *names: str | None) -> "Examined":
        kept = [at for at, each in enumerate(self.variables) if each.name not in names]
        if len(kept) == len(self.variables):
            return self
        return replace(self, variables=tuple(self.variables[at] for at in kept), X=self.X[:, kept])

    def unexplained(self, *without: str, pieces: int = PIECES) -> Floats:
        """What the variables, but for some, leave of the target."""
        fit, left = self._fit if pieces == PIECES else self._fitted(pieces)
        parts = (
            fit.part(self.X, at) for at, each in enumerate(self.variables) if each.name in without
        )
        return tamed(sum(parts, left))

    @cached_property
    def _fit(self) -> tuple[RoughFit, Floats]:
        return self._fitted(PIECES)

    def _fitted(self, pieces: int) -> tuple[RoughFit, Floats]:
        fit = RoughFit(self.variables, self.X, self.y, pieces=pieces)
        return fit, self.y - fit.predict(self.X)


def likeness(groups: Rows, values: Floats) -> float:
    """The correlation between two values of one group; 0 if chance could explain it.

    This is a one-way analysis of variance. `groups` are numbered from 0, with none unused.
    """
    sizes, rows = np.bincount(groups), len(values)
    if not 1 < len(sizes) < rows:
        return 0.0
    between = np.sum(np.bincount(groups, values - values.mean()) ** 2 / sizes)
    within = max(rows * values.var() - between, 1e-12 * rows) / (rows - len(sizes))
    ratio = between / (len(sizes) - 1) / within
    if fdtrc(len(sizes) - 1, rows - len(sizes), ratio) > CHANCE:
        return 0.0
    usual_size = (rows - sizes @ sizes / rows) / (len(sizes) - 1)
    return float((ratio - 1) / (ratio - 1 + usual_size))
