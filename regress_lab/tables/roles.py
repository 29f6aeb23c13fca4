"""What each column is good for, and why."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regress_lab.settings import Role
from regress_lab.tables.names import ROW_LABELS, folded

MOST_LEVELS = 5_000
_GLANCE = 1000  # rows that settle most questions without a pass over the whole column
_ID_NAME = re.compile(
    r"(.*\W)?(id|uuid|identifier)|id\W.*|idx|key|no|nr|#|rowid|rownames|row( number)?"
    r"|serial( no| number)?|unnamed: 0"
)
_NUMBERED_NAME = re.compile(r"(subject|patient|participant|respondent)( no| number)?")
_AXIS_NAME = re.compile(
    r"[txy]\b|.*\b(date|time|second|minute|hour|day|week|month|year|age|dose|period|cycle)s?\b"
)


@dataclass(frozen=True)
class Suggestion:
    role: Role
    reason: str
    names_rows: bool = False


_NUMBERS = Suggestion("number", "numbers")
_COUNTER = Suggestion("ignore", "counts the rows, like an ID", True)
_FLAG = Suggestion("category", "one value or a blank, like a tick")
_CONSTANT = Suggestion("ignore", "the same in every row")


def suggest_roles(frame: pd.DataFrame, target: str | None) -> dict[str, Suggestion]:
    roles = {name: _suggest(name, column) for name, column in frame.items()}
    # With nothing else to predict from, 1, 2, 3... is the variable.
    counters_needed = sum(each.role != "ignore" for each in roles.values()) < 2
    for name, suggestion in roles.items():
        if suggestion is _COUNTER and (counters_needed or name == target):
            roles[name] = _NUMBERS
    return roles


def _suggest(name: str, column: pd.Series) -> Suggestion:
    if name == ROW_LABELS:
        return Suggestion("ignore", "row labels", True)
    if column.iloc[:_GLANCE].nunique() < 2 and (distinct := column.nunique()) < 2:
        if distinct and column.hasnans and column.dtype.kind != "M":
            return _FLAG
        return _CONSTANT if distinct else Suggestion("ignore", "empty")
    if column.dtype.kind == "M":
        return Suggestion("date", "dates")
    is_numeric = column.dtype.kind in "biuf"
    words = folded(re.sub(r"(?<=[a-z])(?=I[dD]$)", " ", name))
    is_id = _ID_NAME.fullmatch(words) or (is_numeric and _NUMBERED_NAME.fullmatch(words))
    if is_id and (not is_numeric or is_whole(column.iloc[:_GLANCE])):
        return Suggestion("ignore", "named like an ID", True)
    if not is_numeric:
        return _suggest_for_text(column)
    return _COUNTER if _counts_rows(column) and not _AXIS_NAME.match(words) else _NUMBERS


def natural_role(kind: str) -> Role:
    """The role of a column that the user takes in, by the kind of its dtype."""
    return "number" if kind in "biuf" else "date" if kind == "M" else "category"


def is_whole(column: pd.Series) -> bool:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.array_equal(values, values.round(), equal_nan=True)


def _counts_rows(column: pd.Series) -> bool:
    """Whole numbers that rise by one, but for a few rows since deleted; years are no count."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if len(values) < 5 or 1800 <= values[0] <= 2100 or not (values[1:] > values[:-1]).all():
        return False
    return is_whole(column) and float(values[-1]) - float(values[0]) < 1.1 * (len(values) - 1)


def _suggest_for_text(column: pd.Series) -> Suggestion:
    spellings = column.dropna().unique()
    if len(spellings) > 2 * MOST_LEVELS or (
        (levels := len({folded(str(spelling)) for spelling in spellings})) > MOST_LEVELS
    ):
        return Suggestion("ignore", f"text with more than {MOST_LEVELS:,} different values", True)
    if levels < 2:
        return _FLAG if column.hasnans else _CONSTANT
    if levels > max(2, column.count() / 2):
        return Suggestion("ignore", "text that seldom repeats, like a name or a note", True)
    return Suggestion("category", f"text with {levels} levels")
