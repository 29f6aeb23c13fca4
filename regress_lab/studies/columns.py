"""What became of each column of a table."""

import pandas as pd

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
