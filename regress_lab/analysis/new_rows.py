"""Rows to predict: their values for the model, and their cells as the user wrote them."""

from dataclasses import dataclass

import pandas as pd

from regress_lab.settings import Reading
from regress_lab.tables.delimited import read_delimited
from regress_lab.tables.read import read_table
from regress_lab.tables.table import default_name
from regress_lab.tables.tidy import Grid, tidy
from regress_lab.tables.workbook import read_workbook


@dataclass(frozen=True, eq=False)
class NewRows:
    values: pd.DataFrame
    written: pd.DataFrame
    notes: tuple[str, ...] = ()


def read_new_rows(data: bytes, reading: Reading) -> NewRows:
    """Reading drops currency signs, the spelling of dates and stray words; `written` has them.

    >>> rows = read_new_rows(b"price\\n$1200\\nask\\n$900\\n", Reading())
    >>> rows.values["price"].tolist(), rows.written["price"].tolist()
    ([1200.0, nan, 900.0], ['$1200', 'ask', '$900'])
    """
    table = read_table(data, reading, keep_all=True)
    if not (table.sheets or table.reading.separator):  # MATLAB
        return NewRows(table.frame, table.frame, table.notes)
    grid = (read_workbook if table.sheets else read_delimited)(data, reading)
    return NewRows(*_values_and_cells(grid), table.notes)


def _values_and_cells(grid: Grid) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each column with text gets a twin in brackets, which the reader aligns but cannot parse."""
    kept = [
        (name or default_name(at), pieces)
        for at, (name, pieces) in enumerate(zip(grid.names, grid.columns, strict=True))
        if name or len(_bracketed(pieces))
    ]
    grid.names, grid.columns = [name for name, _ in kept], [pieces for _, pieces in kept]
    twins = [at for at, (_, pieces) in enumerate(kept) if any(map(_is_text, pieces))]
    grid.names += [f"⟦{at}⟧" for at in twins]
    grid.columns += [[_bracketed(kept[at][1])] for at in twins]
    frame = tidy(grid, keep_all=True).frame
    values = frame.iloc[:, : len(kept)]
    written = values.copy(deep=False)
    for at in twins:
        written.isetitem(at, frame[f"⟦{at}⟧"].astype("str").str[1:-1])
    return values, written


def _is_text(piece: pd.Series) -> bool:
    return piece.dtype.kind not in "if" and bool(piece.count())


def _bracketed(pieces: list[pd.Series]) -> pd.Series:
    cells = pd.concat(
        piece.dropna().astype("str").str.removesuffix("" if _is_text(piece) else ".0")
        for piece in pieces
    )
    return "⟦" + cells[cells.str.strip() != ""].sort_index() + "⟧"
