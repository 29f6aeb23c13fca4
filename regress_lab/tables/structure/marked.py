"""Subjects that a column names."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from regress_core.engine import Rows
from regress_lab.tables.rough_fit import tamed
from regress_lab.tables.structure.clock import bare_name
from regress_lab.tables.structure.rows import Examined, likeness
from regress_lab.tables.structure.subjects import (
    CLEAR_LIKENESS,
    LEAST_LIKENESS,
    LEAST_NAMED,
    LEAST_SURE,
    LEAST_UNNAMED,
    MOST_COLUMNS,
    Subjects,
    is_arbitrary,
    repeats,
)
from regress_lab.tables.variable import level_codes

_LABEL = r"(.* )?({})( (no|nr|number|code|name))?"
_SUBJECT = re.compile(
    _LABEL.format(
        "id|subject|subj|patient|person|participant|respondent|individual|child|student|user"
        "|customer|athlete|player|animal|firm|company|batch|specimen"
    )
)
# A weaker sign: a handful of these may be all that there are, and "school" may count years.
_CLUSTER = re.compile(
    _LABEL.format(
        "school|teacher|hospital|clinic|cent(er|re)|site|station|store|shop|branch|team|family"
        "|household|village|district|farm|herd|litter|plot"
    )
)
# New rows never bring another of these.
_CLOSED = re.compile(
    r"\b(sex|gender|region|category|type|kind|class|colou?r|grade|level|status|treatment"
    r"|season|quarter|month|week|weekday|day|hour|year|time|date|age|dose)s?\b"
)


def in_a_column(examined: Examined) -> Iterator[Subjects]:
    frame, found = examined.table.frame, []
    names = [name for name in frame if name != examined.target and _may_name(frame[name])]
    for name in sorted(names, key=lambda name: not _is_named(name))[:MOST_COLUMNS]:
        column = examined.column(name)
        codes = level_codes(column)
        # A gap says nothing of a row's subject.
        labels = pd.factorize(np.where(column.isna(), -1 - np.arange(len(codes)), codes))[0]
        if repeats(labels, LEAST_NAMED) and _is_followed_up(examined, name, labels):
            found.append(Subjects(labels, name))
            continue
        is_named = _is_named(name)
        is_code = is_named or (column.dtype.kind not in "iuf" and _looks_coded(column))
        least = LEAST_NAMED if is_named else LEAST_UNNAMED
        if codes.max() + 1 < least or not repeats(labels, least, 0.85 if is_code else 0.6):
            continue
        left = examined.unexplained(name)
        # A subject's own traits can explain its rows away, and still tell little of a new one.
        alike = max(likeness(labels, each) for each in (left, tamed(examined.y))[: 1 + is_code])
        is_many = bool(codes.max() >= LEAST_SURE)
        is_label = is_code or (is_many and bool(_CLUSTER.fullmatch(bare_name(name))))
        if alike <= (LEAST_LIKENESS if is_label else CLEAR_LIKENESS):
            continue
        is_text = column.dtype.kind not in "iuf"
        if is_named or is_text or is_arbitrary(column, left, any_sizes=is_label):
            found.append(Subjects(labels, name, is_sure=is_code or is_many))
    yield from [each for each in found if _is_named(str(each.column))] or found


def _is_followed_up(examined: Examined, name: str, labels: Rows) -> bool:
    """Whether each group keeps some trait, and is measured once at each of the same few steps."""
    labels, X = labels[:5000], examined.X[:5000, :MOST_COLUMNS]
    sizes, has_trait, has_steps = np.bincount(labels), False, False
    for variable, column in zip(examined.variables, X.T, strict=False):
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if variable.name != name and 1 < len(values) <= max(len(sizes), 2 * int(sizes.max())):
            pairs = len(pd.unique(labels * len(values) + codes))
            has_trait |= pairs == len(sizes)
            has_steps |= pairs == len(labels)
    return has_trait and has_steps


def _is_named(name: str) -> bool:
    words = bare_name(name)
    return bool(_SUBJECT.fullmatch(words) and (words.endswith("id") or not _CLOSED.search(words)))


def _may_name(column: pd.Series) -> bool:
    name = str(column.name)
    if column.dtype.kind in "bM" or (_CLOSED.search(bare_name(name)) and not _is_named(name)):
        return False
    return column.dtype.kind != "f" or bool((column.iloc[:1000].dropna() % 1 == 0).all())


def _looks_coded(column: pd.Series) -> bool:
    return bool(column.iloc[:1000].dropna().astype("str").str.fullmatch(r"\D{0,9}\d+").all())
