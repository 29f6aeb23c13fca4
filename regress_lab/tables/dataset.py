"""Rows as arrays that are ready to fit, with their split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.splits import Fold, sample_rows
from regress_lab.settings import Settings
from regress_lab.tables.names import named_column
from regress_lab.tables.prepare import GapFiller, Transform
from regress_lab.tables.splitting import Split, make_folds
from regress_lab.tables.variable import Variable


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
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def is_curve(self) -> bool:
        """Whether a fit can be drawn as a curve."""
        return len(self.variables) == 1 and self.variables[0].kind != "category"

    @property
    def width(self) -> int:
        """The most columns that a model sees, since each level of a category can be one."""
        return sum(len(variable.levels) or 1 for variable in self.variables)

    @property
    def prepare(self) -> Callable[[Floats], Transform] | None:
        """Learns from training rows how to turn `X` into a finite matrix; None if it is one."""
        has_levels = any(variable.kind == "category" for variable in self.variables)
        return partial(Transform, self.variables) if has_levels or np.isnan(self.X).any() else None

    def learn(self, rows: Rows) -> tuple[Callable[[Floats], Floats], Floats]:
        """The transform that these rows teach, and their own matrix. `rows` are in rising order."""
        X, prepare = self.X if len(rows) == len(self.y) else self.X[rows], self.prepare
        transform = prepare(X) if prepare else np.asarray
        return transform, transform(X)

    def sample(self, rows: Rows, most: int) -> Rows:
        return sample_rows(rows, most, seed=self.settings.seed)

    def cv(self) -> Literal["loo"] | Sequence[Fold]:
        """Folds by the rule of the split, as positions within the training rows."""
        return make_folds(self, self.settings)

    def select(self, names: Sequence[str]) -> "Dataset":
        """The same rows and split, with these variables only."""
        known = self.names
        at = [known.index(named_column(name, known)) for name in names]
        in_a_row = at == list(range(at[0], at[0] + len(at)))  # these need no copy
        X = self.X[:, at[0] : at[-1] + 1] if in_a_row else self.X[:, at]
        return replace(self, variables=tuple(self.variables[i] for i in at), X=X)

    def filled(self, X: Floats) -> Floats:
        """Fill the gaps of new rows, where the table has none and so no `prepare` to do it."""
        return GapFiller(self.X[self.train])(X) if np.isnan(X).any() and not self.prepare else X
