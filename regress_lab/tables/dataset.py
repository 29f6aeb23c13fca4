"""Rows as arrays that are ready to fit, with their split."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from regress_core.engine import Fitted, Floats, Plan, Regressor, Rows
from regress_core.splits import Fold, sample_rows
from regress_lab.settings import Settings
from regress_lab.tables.calendar import cycle_labels
from regress_lab.tables.gap_filler import GapFiller
from regress_lab.tables.names import named_column
from regress_lab.tables.prepare import Preparation, Screened
from regress_lab.tables.splitting import Split, make_folds, make_plan, units
from regress_lab.tables.structure.find import Structure
from regress_lab.tables.structure.time_order import Timeline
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
    typos: Rows  # rows whose target looks mistyped
    excluded: Rows  # those, and the ones that the user left out: in neither `train` nor `test`
    timeline: Timeline | None = None  # under a split in time
    structure: Structure | None = None  # unless a stated split spared the search for it
    is_split_stated: bool = True
    marks_gaps: bool = False
    most_columns: int = sys.maxsize  # of more, a model sees the most promising

    @property
    def target(self) -> str:
        return self.outcome.name

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def task(self) -> str:
        """Two datasets of a table share this if their results agree. Saved models hold it."""
        settings = self.settings
        rule = settings.split, settings.split_column, float(settings.test_share), settings.folds
        columns = [(each.name, each.kind, each.log) for each in (self.outcome, *self.variables)]
        return json.dumps(
            [*rule, settings.seed, settings.keep_typos, settings.rows_left_out, columns]
        )

    @property
    def is_curve(self) -> bool:
        """Whether a fit can be drawn as a curve."""
        return len(self.variables) == 1 and self.variables[0].kind != "category"

    @property
    def width(self) -> int:
        """The most columns that a model sees: a category's levels and a date's cycles add some."""
        cycles = sum(len(cycle_labels(cycle)) for each in self.variables for cycle in each.cycles)
        return cycles + sum(1 if v.is_encoded else len(v.levels) or 1 for v in self.variables)

    @cached_property
    def prepare(self) -> bool:
        """Whether `X` has to be turned into a finite matrix."""
        return any(each.levels or each.cycles for each in self.variables) or bool(
            np.isnan(self.X).any()
        )

    def learn(self, rows: Rows) -> tuple[Callable[[Floats], Floats], Floats]:
        """The transform that these rows teach, and their own matrix. `rows` are in rising order."""
        X = self.X if len(rows) == len(self.y) else self.X[rows]
        transform: Callable[[Floats], Floats] = np.asarray
        matrix = X
        if self.prepare:
            groups = None if self.groups is None else self.groups[rows]
            transform = Preparation(
                self.variables, X, self.y[rows], groups, marks_gaps=self.marks_gaps
            )
            matrix = transform.own_matrix(X)
        if matrix.shape[1] <= self.most_columns:
            return transform, matrix
        screened = Screened(
            transform, self.columns(transform), matrix, self.y[rows], self.most_columns
        )
        return screened, matrix[:, screened.kept]

    def columns(self, transform: Callable[[Floats], Floats]) -> Sequence[str]:
        """The names of the columns that come out of a transform."""
        return getattr(transform, "names", self.names)

    def fit(self, model: Regressor, rows: Rows) -> Fitted:
        transform, X = self.learn(rows)
        return Fitted(model.clone().fit(X, self.y[rows]), transform)

    @cached_property
    def plan(self) -> Plan:
        """The held-out rows behind every curve, baseline, verdict and interval."""
        return make_plan(self, self.settings)

    @property
    def refitting_plan(self) -> Plan:
        """The same, but ten folds stand in for leave-one-out, for models that tune each fit."""
        if not self.plan.leaves_one_out:
            return self.plan
        return make_plan(self, replace(self.settings, folds=10))

    @property
    def fitted_rows(self) -> Rows:
        """Those of the model that predicts: training and test rows together."""
        return np.delete(np.arange(len(self.y)), self.excluded)

    @cached_property
    def two_values(self) -> tuple[float, float] | None:
        """Those of a target that says yes or no."""
        low, high = float(self.y.min()), float(self.y.max())
        is_either = len(self.y) > 10 and low < high and np.isin(self.y, (low, high)).all()
        return (low, high) if is_either else None

    def bounded(self, predicted: Floats) -> Floats:
        return np.clip(predicted, *self.two_values) if self.two_values else predicted

    def trained_on(self, rows: Rows) -> "Dataset":
        return replace(self, train=rows, test=rows[:0])

    def can_validate(self, rows: Rows) -> bool:
        return units(self, rows)[0] > 1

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
        selected = replace(self, variables=tuple(self.variables[i] for i in at), X=X)
        vars(selected)["plan"] = self.plan
        return selected

    def filled(self, X: Floats) -> Floats:
        """Fill the gaps of new rows, where the table has none and so no `prepare` to do it."""
        return GapFiller(self.X[self.train])(X) if np.isnan(X).any() and not self.prepare else X
