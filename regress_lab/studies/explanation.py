"""The training rows behind one prediction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regress_core.engine import Floats, Regressor, Rows
from regress_lab.studies.fits import fit
from regress_lab.studies.study import Setup, remembered
from regress_lab.tables.dataset import Dataset

MOST_ROWS = 60


@dataclass(frozen=True, eq=False)
class Explanation:
    """The heaviest rows, heaviest first; `rows` are positions in the dataset."""

    rows: Rows
    weights: Floats
    contributing: int  # how many rows have any weight at all


def explain(model: Regressor, train: Rows, query: ArrayLike) -> Explanation:
    """`model` was fitted on the rows `train` of a dataset; `query` is one prepared row."""
    weights = model.influence(np.reshape(query, (1, -1)))[0]
    used = np.flatnonzero(weights)
    if len(used) > MOST_ROWS:
        used = np.sort(used[np.argpartition(-np.abs(weights[used]), MOST_ROWS)[:MOST_ROWS]])
    heaviest = used[np.argsort(-np.abs(weights[used]), kind="stable")]
    return Explanation(train[heaviest], weights[heaviest], int(np.count_nonzero(weights)))


@remembered("Finding the rows behind it")
def explain_at(setup: Setup, value: float, query: Floats) -> Explanation:
    return explain(fit(setup).at(value), setup.dataset.train, query)


def rows_behind(dataset: Dataset, explanation: Explanation) -> pd.DataFrame:
    """Those rows in the user's units, numbered as in the table, after their weights."""
    rows = explanation.rows
    columns = {dataset.target: dataset.outcome.to_user(dataset.y[rows])}
    for index, variable in enumerate(dataset.variables):
        columns[variable.name] = variable.to_user(dataset.X[rows, index])
    label = "weight"
    while label in columns:
        label += "*"
    return pd.DataFrame({label: explanation.weights} | columns, index=dataset.rows[rows] + 1)
