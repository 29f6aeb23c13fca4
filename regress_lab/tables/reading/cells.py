"""What one cell holds, and what one row is."""

import re
from collections.abc import Sequence
from typing import Literal

from regress_lab.tables.reading.dates import is_clock, is_date
from regress_lab.tables.reading.numerals import marks_of

CellKind = Literal["gap", "value", "word"]
Row = Sequence[str]

JUDGED_COLUMNS = 40  # enough to tell a header or a note from a row of values
COMMENT_SIGN = "#|%|//|```"
_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #nv #wert! #n/d #¡div/0!"
_SPELLINGS = "na n/a n.a. n.a n.d. n/d nan -nan nat null <na> \\n missing ? - -- --- – — . .. ..."
MISSING = frozenset(["", *_ERRORS.split(), *_SPELLINGS.split()])  # in lower case
# Among words, these are levels.
MISSING_AMONG_VALUES = MISSING | {"none", "nil", "nd", "unknown", ":", "…", "***", "****", "*****"}
_PLAIN, _DIGIT = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?"), re.compile(r"(?i)\d|^.?inf")
_RULE = re.compile(r"(?=.*(---|===|___))[-=_:+| ]+")


def kind_of(cell: str) -> CellKind:
    """A value is a number, a date or a time.

    >>> [kind_of(cell) for cell in ("N/A", "1,5", "3 kg", "8 Mar 2024", "kg")]
    ['gap', 'value', 'value', 'value', 'word']
    """
    if _PLAIN.fullmatch(cell):
        return "value"
    if cell.lower() in MISSING_AMONG_VALUES:
        return "gap"
    has_digit = _DIGIT.search(cell)
    return "value" if has_digit and (is_date(cell) or marks_of(cell) or is_clock(cell)) else "word"


def first_kinds(row: Row) -> list[CellKind]:
    return [kind_of(cell) for cell in row[:JUDGED_COLUMNS]]


def is_rule(row: Row) -> bool:
    return bool(row) and row[0][:1] in "-=_:+|" and bool(_RULE.fullmatch("".join(row)))


def is_comment(row: Row, width: int | None = None) -> bool:
    """A ruled line, or one with a comment sign first, unless it is a full row with values."""
    if not row or not re.match(COMMENT_SIGN, row[0]) or kind_of(row[0]) == "gap":
        return is_rule(row)
    return len(row) != (width or len(row)) or "value" not in first_kinds(row[1:])
