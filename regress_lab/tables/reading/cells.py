"""What one cell holds."""

from collections.abc import Sequence
from typing import Literal

from regress_lab.tables.reading.dates import is_clock, is_date
from regress_lab.tables.reading.numerals import marks_of, unit_of

CellKind = Literal["gap", "value", "word"]

JUDGED_COLUMNS = 40  # enough to tell a header or a note from a row of values
_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #nv #wert! #n/d #¡div/0!"
_SPELLINGS = "na n/a n.a. n.a n.d. n/d nan -nan nat null <na> \\n missing ? - -- --- – — . .. ..."
MISSING = frozenset(["", *_ERRORS.split(), *_SPELLINGS.split()])  # in lower case
MISSING_AMONG_VALUES = MISSING | {"none", "nil", "nd", "unknown"}  # among words, these are levels


def kind_of(cell: str) -> CellKind:
    """A value is a number, a date or a time.

    >>> [kind_of(cell) for cell in ("N/A", "1,5", "3 kg", "8 Mar 2024", "kg")]
    ['gap', 'value', 'value', 'value', 'word']
    """
    if cell.lower() in MISSING_AMONG_VALUES:
        return "gap"
    return "value" if marks_of(cell) or is_date(cell) or is_clock(cell) or unit_of(cell) else "word"


def first_kinds(row: Sequence[str]) -> list[CellKind]:
    return [kind_of(cell) for cell in row[:JUDGED_COLUMNS]]
