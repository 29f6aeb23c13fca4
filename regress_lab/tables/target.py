"""Which column a table is most likely meant to predict."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from regress_lab.tables.names import folded
from regress_lab.tables.table import Table
from regress_lab.wording import split_unit

_TARGET_NAME = re.compile(r"y|target|response|outcome")
_PLACE_OR_TIME = re.compile(
    r"year|yr|quarter|month|week|day|weekday|hour|(decimal )?date|timestamp"
    r"|(.* )?(lat|latitude|lon|lng|longitude)|long"
)
# A code, or a figure about another column: its uncertainty, its bounds or how many it rests on.
_ASIDE_NAME = re.compile(
    r"\b(code|zip|zipcode|postcode|fips|flags?|status|qc|fold|unc|uncertainty|err|error|sigma|sd|se"
    r"|sem|std|sdev|stdev|stddev|stderr|(st|standard) dev(iation)?|moe|ci\d*|confidence"
    r"|ndays|nobs)\b|\b(lower|upper)( bound| limit| \d+)?$|^(n|[xy]err)$|\w (num|nr)$"
)
_LEAST_SERIES = 10  # of fewer numbered columns, such as three years' sales, the last is the target


def marked_target(table: Table) -> str | None:
    """The column that the file or its name marks.

    It may be constant: predicting another column in its place would mislead.
    """
    frame = table.frame
    words = {name: _word(name) for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"}
    marked = [name for name, word in words.items() if _TARGET_NAME.fullmatch(word)]
    if "x" in words.values() and len(words) > 2:  # beside x, y may be a coordinate
        marked = [name for name in marked if words[name] != "y" or name == frame.columns[-1]]
    return table.target or next((name for name in reversed(marked) if frame[name].count()), None)


def suggest_target(table: Table, numbers: Sequence[str]) -> str | None:
    """The marked column; else, of those in the role of `numbers`, the last plain measurement."""
    if marked := marked_target(table):
        return marked
    stems = {name: re.sub(r"[\d.]+", "", name) for name in numbers}
    sizes = Counter(stems.values())
    counts = {name: table.frame[name].count() for name in numbers}
    fullest = max(counts.values(), default=0)

    def faults(name: str) -> tuple[bool, ...]:
        """The gravest first."""
        words = folded(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", split_unit(name)[0]))
        return (
            counts[name] < fullest / 2,
            bool(
                name.startswith("#") or _ASIDE_NAME.search(words) or _PLACE_OR_TIME.fullmatch(words)
            ),
            sizes[stems[name]] >= _LEAST_SERIES or _is_flag(table.frame[name]),
            counts[name] < 0.8 * fullest,
        )

    return min(reversed(numbers), key=faults, default=None)


def _word(name: str) -> str:
    return folded(split_unit(name)[0])


def _is_flag(column: pd.Series) -> bool:
    return len(column) > 10 and bool(column.dropna().isin([0, 1]).all())
