"""Rows of text that are not as wide as their table: gaps at the end, remarks, prose or an error."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from regress_core import InputError
from regress_lab.tables.reading.cells import first_kinds, is_comment, kind_of
from regress_lab.wording import listed

RowKind = Literal["even", "comment", "short", "remarked", "prose"]


@dataclass
class Mender:
    separator: str
    width: int
    named_width: int  # without the blank names that trailing separators leave
    _lines: dict[RowKind, list[int]] = field(default_factory=dict)

    def mended(self, rows: Iterable[list[str]], first_row: int) -> str:
        """The same rows between tabs, none too wide, with a comment or prose in one cell."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\r\n")
        end: tuple[int, int] | None = None  # a line that data cannot follow, and its width
        is_set_apart = False
        for line, cells in enumerate(rows, first_row):
            row = [cell.strip() for cell in cells]
            kind = self._kind(row, is_set_apart)
            is_text = kind in ("comment", "prose")
            if kind is None or (end and not is_text and "value" in first_kinds(row)):
                raise self._uneven(*end or (line, len(row)))
            # Between spaces, only the last row, such as this year's, can be known to stop short.
            if kind == "prose" or (kind == "short" and self.separator.startswith(" ")):
                end = end or (line, len(row))
            if kind in ("short", "remarked"):
                self._lines.setdefault(kind, []).append(line)
            is_set_apart = not any(row) or (is_set_apart and kind == "prose")
            writer.writerow([self.separator[0].join(cells)] if is_text else cells[: self.width])
        return text.getvalue()

    def notes(self) -> list[str]:
        sentences = {
            "short": f"fewer than {self.width} fields, so the last are gaps.",
            "remarked": "the words after the last column were left out.",
        }
        return [f"Line {listed(lines)}: {sentences[kind]}" for kind, lines in self._lines.items()]

    def _kind(self, row: list[str], is_set_apart: bool) -> RowKind | None:
        if len(row) == self.width or not any(row):
            return "even"
        if is_comment(row, self.width):
            return "comment"
        kinds, is_spaced = first_kinds(row), self.separator.startswith(" ")
        if len(row) > self.width and not any(row[self.named_width :]):
            return "even"
        if len(row) < self.width and not is_spaced:
            return "short" if len(row) < self.named_width and "value" in kinds else "even"
        if is_spaced and len(row) > 1 and "word" not in kinds[: self.width]:
            if len(row) < self.width:
                return "short"
            if all(kind_of(cell) == "word" for cell in row[self.width :]):
                return "remarked"
        is_prose = "value" not in kinds or ":" in row[0] or is_set_apart
        return "prose" if kinds[0] == "word" and is_prose else None

    def _uneven(self, line: int, fields: int) -> InputError:
        advice = (
            "Look for a stray separator or decimal comma, or put the cell in quotes."
            if fields > self.width
            else "Write NA where a value is missing."
        )
        return InputError(f"Line {line:,} has {fields} fields, {self.width} expected. {advice}")
