"""Which character parts the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from regress_core import InputError
from regress_lab.tables.reading.cells import first_kinds, kind_of
from regress_lab.tables.reading.layout import is_comment
from regress_lab.tables.reading.numerals import marks_of

ALIGNED = "  "  # two spaces or more, so that a cell may hold single ones
# Those that are least often part of a cell come first.
NAMES = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    " ": "spaces",
    ALIGNED: "runs of spaces",
}


def records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The stripped cells of each row; a blank line gives none."""
    is_spaced = separator.startswith(" ")
    if separator == ALIGNED:
        lines, separator = (re.sub(r"\s\s+", "\t", line.strip()) + "\n" for line in lines), "\t"
    elif separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if is_spaced and len(row) > 1 and row[0] in ("#", "##", "%", "//"):
                row[:2] = [f"{row[0]} {row[1]}"]  # a comment sign is no cell of its own
            yield [cell.strip() for cell in row]
    except csv.Error as error:
        raise InputError(
            "A cell runs on for too long to be data. "
            "Look for a quotation mark that is never closed."
        ) from error


def checked(separator: str) -> str:
    separator = {"\\t": "\t", "tab": "\t", "space": " "}.get(separator, separator)
    is_one = len(separator) == 1 and separator.isascii() and separator not in '"\r\n\0'
    if not is_one and separator != ALIGNED:
        raise InputError(f"The separator is {separator!r}. Give one character, such as ; or ,.")
    return separator


def find_separator(lines: Sequence[str], decimal: str | None) -> str:
    """The first separator that cuts nearly the most rows into equally many cells with values."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment([line.strip()])] or lines
    # Titles and settings come first, so the later lines show the table best.
    tables = {
        separator: list(records(lines, separator))[-60:]
        for separator in NAMES
        if any(separator in line for line in lines) or separator == " "
    }
    shapes = {separator: _shape(rows) for separator, rows in tables.items()}
    shapes = {separator: shape for separator, shape in shapes.items() if shape[0] > 1}
    if _is_one_column([line.strip() for line in lines], decimal, bool(shapes)):
        return "\t"
    if not shapes:
        with_text = (s for s, rows in tables.items() if s.strip(" ") and _is_even(rows))
        return next(with_text, "," if "," in lines[0] and "," in lines[-1] else "\t")
    most = max(rows for _, rows in shapes.values())
    close = [separator for separator, (_, rows) in shapes.items() if rows >= 0.75 * most]
    best = next((each for each in close if _are_values(tables[each][-5:])), close[0])
    if "\t" in shapes and not _is_even(tables["\t"]) and best == " " and not _is_even(tables[" "]):
        return "\t"  # only in a table lined up by hand do tabs stand for spaces
    if best == " " and ALIGNED in shapes and shapes[ALIGNED][1] >= shapes[" "][1]:
        widths = {len(row) for row in records(lines, ALIGNED)}
        if len(widths) == 1 and not _is_even(list(records(lines, " "))):
            return ALIGNED
    return best


def _shape(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest width among rows that hold a value, and how many rows have it."""
    widths = Counter(len(row) for row in rows if "value" in first_kinds(row))
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))


def _are_values(rows: list[list[str]]) -> bool:
    return _is_even(rows) and not any("word" in first_kinds(row) for row in rows[1:])


def _is_even(rows: list[list[str]]) -> bool:
    return len(rows[-1]) > 1 and all(len(row) == len(rows[-1]) for row in rows[len(rows) // 4 :])


def _is_one_column(lines: list[str], decimal: str | None, could_be_cut: bool) -> bool:
    """Whether lines such as 118,4 or 1 200 are one value each, not two."""
    kinds = [kind_of(line) for line in lines]
    values = [line for line, kind in zip(lines, kinds, strict=True) if kind == "value"]
    if len(values) <= kinds[1:].count("word") * 3:
        return False
    if not could_be_cut or not any(map(marks_of, values)):
        return True
    cut = [line for line in values if "," in line or " " in line]
    above = lines[: kinds.index("value")]
    if above and above[-1].lower() not in ("na", "nan"):
        return not re.search("," if any("," in line for line in cut) else " ", above[-1])
    padded = any(re.search(r"[, ]0\d", line) for line in cut)
    return decimal == "," or padded or len(cut) < len(values) * 0.95
