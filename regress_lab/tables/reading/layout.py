"""Where a table starts. The block of data is found first, and then the header above it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from regress_core import InputError
from regress_lab.tables.names import folded
from regress_lab.tables.reading.cells import (
    JUDGED_COLUMNS,
    Row,
    first_kinds,
    is_comment,
    is_rule,
)
from regress_lab.wording import counted, quoted

HEAD_ROWS = 400
EMPTY = "The file is empty. Check that the table was saved, and try again."

_NOT_BARE = re.compile(r"\d(?![eED][-+\d])(-\d| ?[^\W\d])")
_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.*[°%$€£²³].*|\w{1,4}/\w{1,4}"
    r"|[kmcnµμ]?(m[23]?|g|s|l|v|a|w|wh|pa|hz|n|j|mol)"
    r"|k?(eur|usd|gbp)|deg ?[cf]?|h|min|sec|lbs?|ft|in|psi|bar|rpm|pp[mb]|count|units?"
    r"|(year|day|hour|minute|second|dollar|euro)s"
)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each field of a row, and perhaps blank
    header_row: int  # counted from 1; 0 without a header
    start: int  # rows before the data
    notes: list[str]


def find_block(rows: Sequence[Row]) -> list[int]:
    """The rows with values that have the width at which the file holds the most values.

    A row counts by its share of values, so that figures in prose weigh little.
    """
    weights, blocks = Counter[int](), dict[int, list[int]]()
    for at, row in enumerate(rows):
        kinds = first_kinds(row)
        if (values := kinds.count("value")) and not is_comment(row):
            weights[len(row)] += (values / (values + kinds.count("word"))) ** 2 * values**0.5
            blocks.setdefault(len(row), []).append(at)
    return blocks[weights.most_common(1)[0][0]] if blocks else []


def count_names(rows: Sequence[Row], known: Collection[str]) -> list[int]:
    """How many of a table's names each row holds, if it is wide enough to be a header."""
    if not known:
        return [0] * len(rows)
    names, width = (
        set(map(folded, known)),
        max((len(rows[at]) for at in find_block(rows)), default=0),
    )
    return [len(names.intersection(map(folded, row))) * (len(row) + 1 >= width) for row in rows]


class _Head:
    """The first rows, each scored by its words and values in the columns that hold values."""

    def __init__(self, rows: Sequence[Row], is_spaced: bool) -> None:
        block = find_block(rows)
        self.width = len(rows[block[0]]) if block else max(map(len, rows))
        self.rows = rows = [_fitted(row, self.width) if is_spaced else row for row in rows]
        kinds = np.full((len(rows), min(max(map(len, rows)), JUDGED_COLUMNS)), "gap", dtype=object)
        for at, row in enumerate(rows):
            kinds[at, : len(row)] = first_kinds(row)
        for column, cells in enumerate(kinds.T):  # above bare numbers, 10m or 2024-01 is a name
            values = np.flatnonzero(cells == "value").tolist()
            odd = [at for at in values if _NOT_BARE.search(rows[at][column])]
            if len(odd) == 1 < len(values):
                cells[odd] = "word"
        is_value, self.is_word = kinds == "value", kinds == "word"
        counts = is_value[block].sum(axis=0)  # a small table at the side is no part of the block
        self.holds_values = (counts > self.is_word[block].sum(axis=0)) & (counts > counts.max() / 5)
        self.values = is_value[:, self.holds_values].sum(axis=1)
        self.words = self.is_word[:, self.holds_values].sum(axis=1)
        self.filled = np.array([sum(map(bool, row[:JUDGED_COLUMNS])) for row in rows])
        self.full = self.filled > np.median(self.filled[block] if block else self.filled) / 2

        is_signed = np.array([is_comment(row[:1]) for row in rows])
        self.comment = np.array([is_comment(row, self.width) for row in rows])
        self.comment |= is_signed & (self.words > self.values) & is_spaced

        # Where spaces part the cells, or a comment does, only the right width makes a header.
        lengths = np.array([len(row) for row in rows])
        fits = (lengths == self.width) | ~(self.comment | is_spaced)
        self.is_data = (self.values > self.words) & self.full & ~self.comment & fits
        fits |= (lengths == self.width - 1) & ~self.comment & _are_labelled(rows, block)
        self.is_heading = (self.words > 0) & (self.words >= self.values) & self.full & fits
        # Where only the row labels are numbers, the header has no word above a value.
        if len(rows[0]) > 1 and not rows[0][0] and self.is_word[0, 1:].all():
            self.is_heading[0] = True
        self.is_heading &= [not is_rule(row) for row in rows]

    def first_data_row(self) -> int | None:
        """Past any block of settings, such as `Rate,100`, that stands above a longer table."""
        data = np.flatnonzero(self.is_data)
        for at in np.flatnonzero(self.is_heading & (self.values == 0) & ~self.comment).tolist():
            above, below = data[data < at], data[data > at]
            if not len(above) or len(below) < 2 or self.rows[at] in self.rows[:at]:
                continue
            is_wider = self.filled[at] > self.filled[above].max()
            is_set_apart = not self.is_data[at - 1] and self.filled[at] > 1
            if len(self.rows[at]) <= self.width and (
                is_wider or (is_set_apart and len(below) > len(above))
            ):
                data = below
        return int(data[0]) if len(data) else None

    def header_above(self, first: int) -> int | None:
        """Of the headings that stand together last, the one with the most names, or the upper."""
        found = [at for at in range(first) if self.is_heading[at]]
        if plain := [at for at in found if not self.comment[at]]:
            found = plain
        else:  # a comment is a header only just above the data
            near = [at for at in range(first) if self.filled[at] > 1][-2:] or [first - 1]
            found = [at for at in found if at in near and not re.search("[:`]", self.rows[at][0])]
        block = found[-1:]
        while block and block[0] - 1 in found:
            block.insert(0, block[0] - 1)
        if not block:
            return None
        top, last = block[0], block[-1]
        # A title, or `Operator:,Ann`, can be as wide as a narrow table. Descriptions are long.
        if self.filled[last] <= 3 or self.comment[last]:
            is_setting = len(block) > 2 or self.rows[top][0].endswith(":")
            names = [at for at in block[1:] if not self._has_unit(at) and not self.values[at]]
            if names and (is_setting or self.words[names[-1]] > 1):
                upper, lower = ("".join(self.rows[at]) for at in (top, names[-1]))
                if upper.count(" ") or lower.count(" ") < self.filled[last] or is_setting:
                    return names[-1]
        return max(block, key=lambda at: len(set(self.rows[at]) - {""}))

    def is_units(self, at: int) -> bool:
        """Words where values belong; a single one that is no unit is a stray in a data row."""
        return bool(self.words[at] > self.values[at] and (self.words[at] > 1 or self._has_unit(at)))

    def is_plainly_units(self, at: int) -> bool:
        return bool(self.words[at] > 1 and not self.values[at] and self._has_unit(at))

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


def find_layout(
    rows: Sequence[Row], header_row: int | None, known: Collection[str], separator: str = ""
) -> Layout:
    """`rows` are a file's first, stripped, with the blank ones. `known` are names to look for."""
    if not any(map(any, rows)):
        raise InputError(EMPTY)
    head = _Head(rows, separator == " ")
    first = head.first_data_row()
    matches = count_names(head.rows, known)
    if header_row is not None:
        if not 0 <= header_row <= len(rows) or (header_row and not any(rows[header_row - 1])):
            raise InputError(
                f"Row {header_row} cannot be the header. Choose a filled row between 1 and "
                f"{len(rows)}, or 0 for no header."
            )
        header = header_row - 1 if header_row else None
    elif max(matches) > 1 or matches[0]:
        header = int(np.argmax(matches))
    elif first is None:
        header = int(np.argmax(head.full * (2 - head.comment)))
    else:
        header = head.header_above(first)
        is_poor = header is None or head.filled[header] < head.filled[first] - 1
        if is_poor and head.is_named_by_numbers(first):
            header = first
    if header is None:
        start = _start_without_header(head, first or 0, header_row)
        return Layout([""] * head.width, 0, start, about_skipped(rows[:start]))

    notes, start = about_skipped(rows[:header]), header + 1
    for at in range(start, first or 0):
        if any(rows[at]) and not head.comment[at]:
            # New rows may be too few to tell a stray word from a unit.
            if not head.is_units(at) or (known and not head.is_plainly_units(at)):
                break
            text = ", ".join(filter(None, rows[at]))
            notes.append(f"Skipped row {at + 1} as a units row: {quoted(text)}.")
        start = at + 1
    names = _names(head, header)
    return Layout(_one_for_each_field(names, rows[start:], separator), header + 1, start, notes)


def _fitted(row: Row, width: int) -> Row:
    """Between spaces, `Data: y x` and `mass (kg) x` are too wide as headers, and need not be."""
    if len(row) <= width:
        return row
    cells: list[str] = []
    for cell in row[row[0].endswith(":") :]:
        if cells and cell.startswith(("(", "[")):
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells if len(cells) == width and "value" not in first_kinds(cells) else row


def _are_labelled(rows: Sequence[Row], block: Sequence[int]) -> bool:
    """Whether the rows could start with R's row labels, for which its header has no name."""
    labels = {rows[at][0] for at in block}
    is_label = (each.isdecimal() or first_kinds([each]) == ["word"] for each in labels)
    return len(labels) == len(block) > 0 and all(is_label)


def _start_without_header(head: _Head, first: int, header_row: int | None) -> int:
    """Keep the rows just above `first` that are data with gaps, or with a stray word."""
    for above in reversed(range(first)):
        has_numbers_only = head.values[above] and not head.words[above]
        is_like_data = head.full[above] and (header_row == 0 or not head.words[above])
        if head.comment[above] or not (has_numbers_only or is_like_data):
            break
        first = above
    return first


def _names(head: _Head, header: int) -> list[str]:
    names = [re.sub(r"^'(.+)'$", r"\1", name) for name in head.rows[header]]
    if head.comment[header] and names:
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


def _one_for_each_field(names: list[str], body: Sequence[Row], separator: str) -> list[str]:
    block = find_block(body)
    width = len(body[block[0]]) if block else 0
    if not any(any(body[at][len(names) :]) for at in block):
        return names + [""] * (width - len(names))  # trailing separators
    # Between commas, a field too many in every row may be a decimal comma.
    has_decimals = separator == "," and any(
        all(map(str.isdecimal, body[at][1:])) for at in block[:1]
    )
    is_labelled = width == len(names) + 1 and _are_labelled(body, block) and not has_decimals
    return ["", *names] if is_labelled else names


def about_skipped(rows: Sequence[Row]) -> list[str]:
    titles = [" ".join(row) for row in rows if any(row)]
    if not titles:
        return []
    return [f"Skipped {counted(len(titles), 'line')} above the table, from {quoted(titles[0])}."]
