"""Where a table starts: its titles, its header and its units, judged from the first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regress_core import InputError
from regress_lab.tables.reading.cells import JUDGED_COLUMNS, first_kinds, kind_of
from regress_lab.tables.reading.dates import is_date
from regress_lab.tables.reading.numerals import unit_of
from regress_lab.wording import counted, quoted

HEAD_ROWS = 400
FOOTER_ROWS = 30
EMPTY = "The file is empty. Check that the table was saved, and try again."

_RULE = re.compile(r"(?=.*(---|===))[-=:+| ]+")
_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.*[°%$€£²³].*|\w{1,4}/\w{1,4}"
    r"|[kmcnµμ]?(m[23]?|g|s|l|v|a|w|wh|pa|hz|n|j|mol)"
    r"|k?(eur|usd|gbp)|deg ?[cf]?|h|min|sec|lbs?|ft|in|psi|bar|rpm|pp[mb]|count|units?"
    r"|(year|day|hour|minute|second|dollar|euro)s"
)

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty without a header
    header_row: int  # counted from 1; 0 without a header
    start: int  # rows before the data
    notes: list[str]


def is_comment(row: Row) -> bool:
    """A ruled line, or one with a comment sign first; but `#N/A,2` and `#12,2` are data."""
    if row and row[0][:1] in "-=:+" and _RULE.fullmatch("".join(row)):
        return True
    if not row or not row[0].startswith(("#", "%", "//", "```")) or kind_of(row[0]) == "gap":
        return False
    if re.match(r"[#%/]+\s", row[0]) or not any(row[1:]):
        return True
    return "value" not in first_kinds(row[1:])


class _Head:
    """The first rows, each scored by its words and values in the columns that hold values."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        width = min(max(map(len, rows)), JUDGED_COLUMNS)
        kinds = np.full((len(rows), width), "gap", dtype=object)
        self.comment = np.array([is_comment(row) for row in rows])
        for index, row in enumerate(rows):
            kinds[index, : len(row)] = first_kinds(row)
        # Above bare numbers, a lone 10m or 2024-01 is a name.
        for column in range(width):
            values = np.flatnonzero(kinds[:, column] == "value").tolist()
            odd = [at for at in values if unit_of(rows[at][column]) or is_date(rows[at][column])]
            if len(odd) == 1 < len(values):
                kinds[odd, column] = "word"
        self.filled = np.array([sum(map(bool, row[:width])) for row in rows])
        is_value, is_word = kinds == "value", kinds == "word"
        with_values = is_value.any(axis=1) & ~self.comment
        self.holds_values = is_value[with_values].sum(axis=0) > is_word[with_values].sum(axis=0)
        self.values = is_value[:, self.holds_values].sum(axis=1)
        self.words = is_word[:, self.holds_values].sum(axis=1)
        self.is_word = is_word
        typical = self.filled[with_values] if with_values.any() else self.filled
        self.full = self.filled > np.median(typical) / 2
        self.is_data = (self.values > self.words) & self.full & ~self.comment
        self.is_heading = (self.words > 0) & (self.words >= self.values)
        # Where only the row labels are numbers, the header has no word above a value.
        if width > 1 and not any(rows[0][:1]) and is_word[0, 1:].all():
            self.is_heading[0] = self.full[0] = True
        self.is_heading &= [not _RULE.fullmatch("".join(row)) for row in rows]

    def first_data_row(self) -> int | None:
        """Past any block of settings, such as `Rate,100`, that stands above a longer table."""
        data = np.flatnonzero(self.is_data)
        if not len(data):
            return None
        for at in np.flatnonzero(self.is_heading & self.full & (self.values == 0)).tolist():
            above, below = data[data < at], data[data > at]
            if not len(above) or len(below) < 2 or self.rows[at] in self.rows[:at]:
                continue
            is_wider = self.filled[at] > self.filled[:at].max()
            is_set_apart = self.filled[at - 1] == 0 and self.filled[at] > 1
            if is_wider or (is_set_apart and len(below) > len(above)):
                return int(below[0])
        return int(data[0])

    def header_above(self, first: int) -> int | None:
        """The row with the most names; of two with as many, the lower usually holds units."""
        found = [i for i in range(first) if self.is_heading[i] and self.full[i]]
        commented = [i for i in found[-1:] if not re.search("[:`]", self.rows[i][0])]
        found = [i for i in found if not self.comment[i]] or commented
        block = found[-1:]
        while block and block[0] - 1 in found:
            block.insert(0, block[0] - 1)
        if not block:
            return None
        if self.filled[block[-1]] <= 3:  # a title, or `Operator:,Ann`, is as wide as such a table
            is_setting = len(block) > 2 or self.rows[block[0]][0].endswith(":")
            names = [i for i in block[1:] if not self._has_unit(i) and not self.values[i]]
            if names and (is_setting or self.words[names[-1]] > 1):
                return names[-1]
        return max(block, key=lambda i: len(set(self.rows[i]) - {""}))

    def is_units(self, at: int) -> bool:
        """Words where values belong; a single one that is no unit is a stray in a data row."""
        return bool(self.words[at] > self.values[at] and (self.words[at] > 1 or self._has_unit(at)))

    def _has_unit(self, at: int) -> bool:
        return any(map(_UNIT.fullmatch, self.rows[at]))

    def is_named_by_numbers(self, at: int) -> bool:
        """Whether the values in a row are names: years, pandas' 0, 1, 2, or wavelengths."""
        row, below = self.rows[at], [row for row in self.rows[at + 1 :] if any(row)]
        columns = [c for c, holds in enumerate(self.holds_values[: len(row)]) if holds and row[c]]
        numbered = [c for c in columns if not self.is_word[at, c]]
        under = [cells[c] for cells in below for c in numbered if c < len(cells) and cells[c]]
        if not under or not all(row[c][:9].isdecimal() for c in numbered):
            return False
        names = [int(row[c][:9]) for c in numbered]
        steps = set(np.diff(names).tolist())
        if len(names) == 1:  # a year beside a name, above nothing like a year
            is_alone = not any(len(cell) == 4 and cell.isdecimal() for cell in under)
            return 1900 <= names[0] <= 2100 and is_alone and bool(self.is_word[at].any())
        if all(1900 <= name <= 2100 for name in names) and all(0 < abs(s) <= 10 for s in steps):
            years = sum(re.fullmatch(r"(19|20)\d\d(\.0)?", cell) is not None for cell in under)
            return years < len(under) / 2
        if len(steps) > 1 or min(steps) < 1:
            return False
        labelled = len(numbered) < len(columns) or (not row[0] and len(names) > 2)
        pandas_default = names[:2] == [0, 1] or len(names) > 4
        return labelled or (pandas_default and not any(cell.isdecimal() for cell in under))


def find_layout(rows: Sequence[Row], header_row: int | None) -> Layout:
    """`rows` are the first rows of a file, their cells stripped, blank rows included."""
    if not any(map(any, rows)):
        raise InputError(EMPTY)
    head = _Head(rows)
    first = head.first_data_row()
    if header_row is not None:
        if not 0 <= header_row <= len(rows) or (header_row and not any(rows[header_row - 1])):
            raise InputError(
                f"Row {header_row} cannot be the header. Choose a filled row between 1 and "
                f"{len(rows)}, or 0 for no header."
            )
        header = header_row - 1 if header_row else None
    elif first is None:
        header = int(np.argmax(head.full & ~head.comment))
    else:
        header = head.header_above(first)
        if (header is None or head.filled[header] < head.filled[first] - 1) and (
            head.is_named_by_numbers(first)
        ):
            header = first
    if header is None:
        return _without_header(head, first or 0, header_row)

    notes = _skipped(rows[:header])
    start = header + 1
    while first is not None and start < first:
        if any(rows[start]) and not head.comment[start]:
            if not head.is_units(start):
                break
            text = ", ".join(filter(None, rows[start]))
            notes.append(f"Skipped row {start + 1} as a units row: {quoted(text)}.")
        start += 1
    return Layout(_names(head, header), header + 1, start, notes)


def _without_header(head: _Head, first: int, header_row: int | None) -> Layout:
    """Keep the rows just above `first` that are data with gaps, or with a stray word."""
    for above in reversed(range(first)):
        has_numbers_only = head.values[above] and not head.words[above]
        is_like_data = head.full[above] and (header_row == 0 or not head.words[above])
        if head.comment[above] or not (has_numbers_only or is_like_data):
            break
        first = above
    return Layout([], 0, first, _skipped(head.rows[:first]))


def _names(head: _Head, header: int) -> list[str]:
    names = [re.sub(r"^'(.+)'$", r"\1", name) for name in head.rows[header]]
    if head.comment[header]:
        names[0] = re.sub(r"^(#+|//) +(?!of )", "", names[0])
    if header and head.filled[header - 1] > 1 and not head.comment[header - 1]:
        # A name merged over two rows sits in the upper one; a group's name tells repeats apart.
        repeats, group = Counter(names), ""
        for column, upper in enumerate(head.rows[header - 1][: len(names)]):
            group = upper or group
            names[column] = names[column] or upper
            if repeats[names[column]] > 1 and names[column]:
                names[column] = f"{group} {names[column]}"
    return names


def _skipped(rows: Sequence[Row]) -> list[str]:
    titles = [" ".join(row) for row in rows if any(row)]
    if not titles:
        return []
    return [f"Skipped {counted(len(titles), 'line')} above the table, from {quoted(titles[0])}."]
