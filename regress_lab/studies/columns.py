"""What became of each column of a table, and which variable a page opens on."""

import numpy as np
import pandas as pd

from regress_lab.studies.knobs import SMALL
from regress_lab.studies.study import Study, remembered
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.table import Table

_ROLES = {"number": "Number", "date": "Date, as a number", "category": "Category, as indicators"}


def column_roles(dataset: Dataset, table: Table) -> pd.DataFrame:
    roles = {each.name: _ROLES[each.kind] + ", log scale" * each.log for each in dataset.variables}
    roles[dataset.target] = "Target" + ", log scale" * dataset.outcome.log
    if dataset.settings.split == "group":
        roles[str(dataset.settings.split_column)] = "Groups the rows"
    changed, gaps = dict(dataset.settings.roles), table.frame.isna().sum()
    rows = [
        (
            name,
            roles.get(name, "Left out"),
            "your choice" if name in changed else each.reason,
            gaps[name],
        )
        for name, each in table.suggestions.items()
    ]
    return pd.DataFrame(rows, columns=["Column", "Role", "Why", "Gaps"])


@remembered("Choosing a variable")
def opening_variable(study: Study) -> str:
    """A sample's first, as in the lessons; else the one most in line with the target."""
    dataset = study.dataset
    if study.source.sample:
        return study.names[0]
    rows = dataset.train[:: 1 + len(dataset.train) // SMALL]
    table = np.column_stack([dataset.X[rows], dataset.y[rows]])
    # Ranks, with ties in a random order, are safe from outliers, gaps and huge values.
    shuffled = np.random.default_rng(0).permuted(np.indices(table.shape)[0], axis=0)
    ranks = np.lexsort((shuffled, table), axis=0).argsort(axis=0) - (len(rows) - 1) / 2
    strength = np.abs(ranks[:, -1] @ ranks[:, :-1])
    strength[[variable.kind == "category" for variable in dataset.variables]] = -1
    return study.names[int(strength.argmax())]
