"""A pandas data frame, as a table."""

from dataclasses import replace

import pandas as pd

from regress_core import InputError
from regress_lab.tables.limits import limits
from regress_lab.tables.names import distinct_names
from regress_lab.tables.table import Table


def as_table(given: Table | pd.DataFrame) -> Table:
    if isinstance(given, Table):
        return replace(given)  # its frame may have been edited since its roles were suggested
    if isinstance(given, pd.DataFrame):
        return table_of_frame(given)
    raise InputError(
        f"Give a data frame, not this {type(given).__name__}. For a file, pass read_table(path)."
    )


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index of dates, or one with a name, counts as a column."""
    is_data = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) or any(frame.index.names)
    return frame.reset_index(allow_duplicates=True) if is_data else frame


def table_of_frame(frame: pd.DataFrame) -> Table:
    limits().check_shape(*frame.shape)
    frame = with_index(frame).reset_index(drop=True).infer_objects()
    notes: list[str] = []
    names = distinct_names([str(name) for name in frame.columns], notes)
    columns = {name: _plain(frame.iloc[:, at]) for at, name in enumerate(names)}
    return Table(pd.DataFrame(columns), name="The data frame", notes=tuple(notes))


def _plain(column: pd.Series) -> pd.Series:
    """Numbers, dates or text, whichever of pandas' many types holds them."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if column.dtype.kind in "biuf":
        return column.astype(float) if column.hasnans else column
    held = pd.api.types.infer_dtype(column)
    if held in ("date", "datetime", "datetime64"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    return column.astype(float) if held in ("decimal", "boolean") else column.astype("str")
