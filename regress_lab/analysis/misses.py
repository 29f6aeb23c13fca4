"""The held-out rows that a model misses most, with their own cells."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regress_core.engine import Rows
from regress_lab.analysis.scores import Score
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import distinct_names
from regress_lab.tables.table import Table

MOST_ROWS = 15


def worst_rows(table: Table, dataset: Dataset, scores: Sequence[Score]) -> pd.DataFrame:
    """Each row's cells, prediction and miss, by row number. Rows left out come first."""
    found = pd.concat(
        pd.DataFrame({"predicted": each.predicted, "miss": each.residuals}, dataset.rows[each.rows])
        for each in scores
    )
    found = found[~found.index.duplicated(keep="last")]  # of a row's forecasts, the latest
    worst = found.loc[found["miss"].abs().nlargest(MOST_ROWS).index]
    worst = worst.reindex([*(np.array(dataset.settings.rows_left_out, int) - 1), *worst.index])
    first = [name for name in (naming_column(table), dataset.target) if name]
    cells = table.frame.iloc[worst.index][[*first, *table.frame.columns.drop(first)]]
    worst.columns = distinct_names([*cells.columns, *worst.columns], [])[-2:]
    both = pd.concat([cells[first], worst, cells.drop(columns=first)], axis=1)
    return both.set_axis(pd.Index(both.index + 1, name="Row"))


def naming_column(table: Table) -> str | None:
    """The first column that names rows, such as an ID."""
    return next((name for name, each in table.suggestions.items() if each.names_rows), None)


def row_labels(table: Table, dataset: Dataset, rows: Rows) -> list[str]:
    """`rows` are positions in the dataset."""
    positions, name = dataset.rows[rows], naming_column(table)
    if name is None:
        return [f"Row {at + 1}" for at in positions]
    cells = table.frame[name].iloc[positions].astype("str").fillna("").str.removesuffix(".0")
    return [f"Row {at + 1}: {cell}" for at, cell in zip(positions, cells, strict=True)]
