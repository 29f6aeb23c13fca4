"""The training rows behind one prediction."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regress_core.engine import Floats, Regressor, Rows
from regress_lab.studies.fits import fit
from regress_lab.studies.study import Setup
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import counted

MOST_ROWS = 60


@dataclass(frozen=True, eq=False)
class Explanation:
    """Every row that has any weight, heaviest first; `rows` are positions in the dataset."""

    rows: Rows
    weights: Floats

    @property
    def contributing(self) -> int:
        return len(self.rows)


def explain(model: Regressor, train: Rows, query: ArrayLike) -> Explanation:
    """`model` was fitted on the rows `train` of a dataset; `query` is one prepared row."""
    weights = model.influence(np.reshape(query, (1, -1)))[0]
    used = np.flatnonzero(weights)
    heaviest = used[np.argsort(-np.abs(weights[used]), kind="stable")]
    return Explanation(train[heaviest], weights[heaviest])


def explain_at(setup: Setup, value: float, query: Floats) -> Explanation:
    """`query` is a row as the dataset holds it."""
    fitted = fit(setup)
    return explain(fitted.at(value), setup.dataset.train, fitted.transform(query[None]))


def every_row_behind(dataset: Dataset, explanation: Explanation) -> pd.DataFrame:
    rows, weights = explanation.rows, explanation.weights
    y = dataset.y[rows]
    return _table(dataset, dataset.rows[rows] + 1, weights, weights * y, y, dataset.X[rows])


def rows_behind(
    dataset: Dataset, explanation: Explanation, query: Floats | None = None
) -> pd.DataFrame:
    """The query, the heaviest rows, one line for all the others, and the total."""
    rows, weights = explanation.rows[:MOST_ROWS], explanation.weights
    terms, others = weights * dataset.y[explanation.rows], explanation.contributing - len(rows)
    blank = np.full(len(dataset.variables), np.nan)
    lines: list[Any] = [] if query is None else [("Query", np.nan, np.nan, np.nan, query)]
    numbers = map(str, dataset.rows[rows] + 1)
    lines += zip(numbers, weights, terms, dataset.y[rows], dataset.X[rows], strict=False)
    sums = {counted(others, "other row"): MOST_ROWS} if others else {}
    for label, first in (sums | {"Total": 0}).items():
        lines.append((label, weights[first:].sum(), terms[first:].sum(), np.nan, blank))
    return _table(dataset, *map(np.array, zip(*lines, strict=True)))


def _table(
    dataset: Dataset, labels: np.ndarray, weights: Floats, terms: Floats, y: Floats, X: Floats
) -> pd.DataFrame:
    """In the user's units, and with the rows numbered as in their table."""

    def own(name: str) -> str:
        return own(f"{name}*") if name in (dataset.target, *dataset.names) else name

    summed = "log of target" if dataset.outcome.log else "target"
    columns = {own("weight"): weights, dataset.target: dataset.outcome.to_user(y)}
    if dataset.outcome.log:
        columns[own(summed)] = y
    columns[own(f"weight × {summed}")] = terms
    for variable, values in zip(dataset.variables, X.T, strict=True):
        columns[variable.name] = variable.to_user(values)
    return pd.DataFrame(columns, pd.Index(labels, name=own("row")))
