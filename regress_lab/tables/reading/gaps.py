"""Numbers that stand for a gap, such as −999, and words for a gap that are really levels."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from regress_core.engine import Floats
from regress_lab.tables.reading.cells import MISSING
from regress_lab.wording import exactly

_NINES = re.compile(r"-?(?:9{2,}(?:\.9+)?)|-[09]\.9{2,}")
_ROUND = re.compile(r"-(?:[19]|[1-9]00|1000|([78])\1+|32767|32768)")
_GLANCE = 10_000


def find_codes(columns: Sequence[Floats]) -> list[tuple[float, ...]]:
    """For each column, the numbers that are gaps there, whether it holds them or not.

    A code looks like one, and lies far outside its column's other values. Once one column has
    shown that, lying outside is enough in the others.
    """
    codes = sorted({code for values in columns for code in _plain_codes(values)})
    found = [[code for code in codes if _is_outside(code, values, codes)] for values in columns]
    if codes:
        is_gappy = np.any([np.isin(*each) for each in zip(columns, found, strict=True)], axis=0)
        for values, own in zip(columns, found, strict=True):
            rows = np.flatnonzero(values < 0)  # a -1 that only ever stands beside other codes
            if (
                len(rows) > 2
                and -1 not in own
                and (values[rows] == -1).all()
                and is_gappy[rows].all()
            ):
                own.append(-1.0)
    return [tuple(each) for each in found]


def _plain_codes(values: Floats) -> list[float]:
    found = []
    for end in float(np.fmin.reduce(values)), float(np.fmax.reduce(values)):
        is_nines = _NINES.fullmatch(exactly(end))
        if not is_nines and not _ROUND.fullmatch(exactly(end)):
            continue
        rest = values[np.isfinite(values) & (values != end)]
        if len(np.unique(rest[:_GLANCE])) < 3:  # as in -1, 0, 1
            continue
        away = max(rest.min() - end, end - rest.max()) / np.ptp(rest)
        repeats = np.count_nonzero(values == end) > 1
        if end < 0 and is_nines:
            is_code = away > 1 or (rest.min() >= 0 and (repeats or end <= -999))
        else:  # 999 may be a price, and -200 a loss
            is_code = away > 2 if repeats else away > 20 and end >= 999
        if is_code:
            found.append(float(end))
    return found


def _is_outside(code: float, values: Floats, codes: Sequence[float]) -> bool:
    rest = values[np.isfinite(values) & ~np.isin(values, codes)]
    if not len(rest):
        return True
    away = max(rest.min() - code, code - rest.max())
    if code >= 0 or code == -1:  # these could well be values
        return bool(away > 2 * np.ptp(rest) and len(np.unique(rest[:_GLANCE])) > 2)
    return bool(rest.min() >= 0 or away > np.ptp(rest) / 4)


def levels_like_gaps(text: pd.Series) -> tuple[str, ...]:
    """The short spellings of a gap that are levels of a column: - beside +, and NA beside EU.

    >>> [levels_like_gaps(pd.Series(["NA", "-", other])) for other in ("EU", "+", "yes")]
    [('NA',), ('-',), ()]
    """
    spellings = text.unique()[:_GLANCE].tolist()
    doubtful = [each for each in spellings if len(each) < 3 and each.lower() in MISSING]
    others = [each for each in spellings if each.lower() not in MISSING] if doubtful else []
    forms = set(map(_form, others))
    return tuple(sorted(each for each in doubtful if _form(each) in forms))


def _form(word: str) -> str:
    for pattern, form in ("[A-Z]{2,}", "AA"), ("[A-Z]", "A"), ("[a-z]", "a"), (r"\W+", "-"):
        word = re.sub(pattern, form, word)
    return word
