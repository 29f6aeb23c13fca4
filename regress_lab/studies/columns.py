"""What became of each column of a table, and which variables a page opens on."""

import numpy as np
import pandas as pd

from regress_core.engine import Floats
from regress_lab.studies.study import Study, remembered
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import named_column
from regress_lab.tables.promise import by_promise, glance, targets_in_order
from regress_lab.tables.table import Table

_ROLES = {
    "number": "Number",
    "date": "Date, as a number",
    "category": "Category: a yes-or-no column for each value",
}


def column_roles(dataset: Dataset, table: Table) -> pd.DataFrame:
    roles = {each.name: _ROLES[each.kind] + ", log scale" * each.log for each in dataset.variables}
    roles |= {
        each.name: "Category: each value is replaced by a number"
        for each in dataset.variables
        if each.is_encoded
    }
    roles[dataset.target] = "Target" + ", log scale" * dataset.outcome.log
    if dataset.settings.split == "group" and dataset.settings.split_column:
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


def left_out(dataset: Dataset, table: Table) -> dict[str, str]:
    """Each column that no model sees, with the reason."""
    settings = dataset.settings
    reasons = {name: each.reason for name, each in table.suggestions.items()}
    reasons |= {named_column(name, reasons): "your choice" for name, _ in settings.roles}
    if settings.split == "group" and settings.split_column:
        reasons[settings.split_column] = "it names the subjects, so it cannot help with a new one"
    used = {dataset.target, *dataset.names}
    return {name: why for name, why in reasons.items() if name not in used}


@remembered("Choosing a variable")
def opening_variable(study: Study) -> str:
    """A sample's first, as in the lessons; else the one most in line with the target."""
    if study.source.sample:
        return study.names[0]
    ranks = targets_in_order(*_some_rows(study.dataset))
    strength = np.abs(np.arange(len(ranks)) @ ranks)
    strength[[variable.kind == "category" for variable in study.dataset.variables]] = -1
    return study.names[int(strength.argmax())]


def opens_on_promising(study: Study) -> bool:
    """A sample opens on its first variables, as its class links expect."""
    return study.source.sample is None


def most_promising(study: Study, count: int) -> list[int]:
    return sorted(_by_promise(study)[:count])


@remembered("Screening the variables")
def _by_promise(study: Study) -> list[int]:
    return by_promise(*_some_rows(study.dataset)).tolist()


def _some_rows(dataset: Dataset) -> tuple[Floats, Floats]:
    rows = glance(dataset.train)
    return dataset.X[rows], dataset.y[rows]
