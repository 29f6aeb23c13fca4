"""Which column a table is most likely meant to predict."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from regress_lab.notation import split_unit
from regress_lab.tables.names import folded
from regress_lab.tables.table import Table

_TARGET_NAME = re.compile(r"y|target|response|outcome")
_CALENDAR_NAME = re.compile(r"year|quarter|month|week|day|weekday|hour")
_LEAST_SERIES = 10  # of fewer numbered columns, such as three years' sales, the last is the target


def suggest_target(table: Table, numbers: Sequence[str]) -> str | None:
    """The column that the file or its name marks; else the last of `numbers` that is a measurement.

    `numbers` are the columns in the role of a number. A named target may be constant, and so not
    among them: predicting another column in its place would mislead.
    """
    if table.target:
        return table.target
    frame = table.frame
    words = {name: folded(split_unit(name)[0]) for name in frame if frame[name].dtype.kind in "iuf"}
    marked = [name for name, word in words.items() if _TARGET_NAME.fullmatch(word)]
    if "x" in words.values() and len(words) > 2:  # beside x, y may be a coordinate
        marked = [name for name in marked if words[name] != "y" or name == frame.columns[-1]]
    if marked := [name for name in marked if frame[name].count()]:
        return marked[-1]

    stems = {name: re.sub(r"[\d.]+", "", name) for name in numbers}
    sizes = Counter(stems.values())
    measurements = (
        name
        for name in reversed(numbers)
        if sizes[stems[name]] < _LEAST_SERIES
        and not _CALENDAR_NAME.fullmatch(words.get(name, ""))
        and not _is_flag(frame[name])
    )
    return next(measurements, numbers[-1] if numbers else None)


def _is_flag(column: pd.Series) -> bool:
    return len(column) > 10 and bool(column.dropna().isin([0, 1]).all())
