"""Numbers as people write them: 1.234,5 and $1,234.50 and (12) and 4.5%.

The patterns suit both Python's `re`, for one cell, and Arrow's engine, for a column.
"""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

Mark = Literal[".", ","]

_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–\u00a0\u202f\u2009’", "--   '"
)
_ODD_FORM = f"[{''.join(map(chr, _PLAIN_FORMS))}]"
_SYMBOL = r" ?(?:(?:US|[ACR])?\$|[€£¥₹₩₽₺%‰]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|zł|Kč|kr\.?) ?"
_NEGATIVE = r"^\(([0-9.,' ]+)\)$|^([0-9.,' ]+)-$"
_POINTED = re.compile(r"-?[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})")  # the commonest case, settled at once
_HAS_DIGIT = re.compile(r"(?i)\d|inf")
_WITH_UNIT = re.compile(r"[-+]?[0-9.,' ]*[0-9] ?((?![eE][-+]?\d)[^\W\d_][\w/^·]{0,11}|°\w?)")


def _pattern(mark: Mark) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = f"(?:{grouped}{lakhs}|[0-9]+)"
    digits = rf"(?:{whole}(?:{point}[0-9]+)?|{point}[0-9]+|[0-9]+\.)(?:[eED][-+]?[0-9]{{1,3}})?"
    return rf"[-+]?(?:{digits}|[iI]nf|INF|[iI]nfinity)"


_PATTERNS: dict[Mark, str] = {".": _pattern("."), ",": _pattern(",")}


def marks_of(cell: str) -> list[Mark]:
    """The decimal marks under which a cell is a number.

    >>> marks_of("$1,234.50"), marks_of("0,125"), marks_of("1,250"), marks_of("1.2.3")
    (['.'], [','], ['.', ','], [])
    """
    if _POINTED.fullmatch(cell):
        return ["."]
    if len(cell) > 400 or not _HAS_DIGIT.search(cell):
        return []
    bare = re.sub(_NEGATIVE, r"-\1\2", re.sub(_SYMBOL, "", cell.translate(_PLAIN_FORMS)))
    return [mark for mark, pattern in _PATTERNS.items() if re.fullmatch(pattern, bare)]


def shown_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark of most of the cells that can be read in only one way."""
    votes = [marks[0] for marks in map(marks_of, cells) if len(marks) == 1]
    return max(_PATTERNS, key=votes.count) if votes else None


def unit_of(cell: str) -> str | None:
    """
    >>> unit_of("12.5 kg"), unit_of("20°C"), unit_of("1e5"), unit_of("kg")
    ('kg', '°C', None, None)
    """
    match = _WITH_UNIT.fullmatch(cell) if len(cell) < 60 else None
    return match[1] if match and not marks_of(cell) else None


def parse_numbers(cells: pd.Series, mark: Mark, *, strict: bool = False) -> pd.Series:
    """NaN where a cell is no number. Unless `strict`, `mark` decides only the doubtful cells."""
    numbers = _parse_bare(cells, mark)
    rest = cells[numbers.isna()]
    if rest.empty:
        return numbers
    rest = rest.str.replace(_SYMBOL, "", regex=True)
    odd = rest.str.contains(_ODD_FORM)
    if odd.any():
        rest[odd] = rest[odd].str.translate(_PLAIN_FORMS).str.strip()
    rest = rest.str.replace(_NEGATIVE, r"-\1\2", regex=True)
    found = _parse_bare(rest, mark)
    if not strict:
        found[found.isna()] = _parse_bare(rest[found.isna()], "," if mark == "." else ".").array
    numbers[numbers.isna()] = found.array
    return numbers


def _parse_bare(cells: pd.Series, mark: Mark) -> pd.Series:
    matches = cells.str.fullmatch(_PATTERNS[mark]).to_numpy()
    plain = cells[matches].str.replace("[,' +]" if mark == "." else "[.' +]", "", regex=True)
    plain = plain.str.replace(",", ".").str.replace("D", "e")  # Fortran's exponent
    numbers = np.full(len(cells), np.nan)
    numbers[matches] = plain.astype("float64[pyarrow]").to_numpy(dtype=float)
    return pd.Series(numbers, cells.index)
