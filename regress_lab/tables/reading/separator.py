"""Which character parts the cells of a text file."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from regress_core import InputError
from regress_lab.settings import Reading
from regress_lab.tables.reading.cells import first_kinds, is_comment, is_rule, kind_of
from regress_lab.tables.reading.layout import count_names, find_block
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
_JUDGED_LINES = 60  # from the start and from the end of a file's head


def records(lines: Iterable[str], separator: str, *, strip: bool = True) -> Iterator[list[str]]:
    """The cells of each row; a blank line gives none."""
    is_spaced = separator.startswith(" ")
    if separator == ALIGNED:
        lines, separator = (re.sub(r"\s\s+", "\t", line.strip()) + "\n" for line in lines), "\t"
    elif separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=strip or is_spaced)
    try:
        for row in reader:
            if is_spaced and len(row) > 1 and row[0] in ("#", "##", "%", "//"):
                row[:2] = [f"{row[0]} {row[1]}"]  # a comment sign is no cell of its own
            yield [cell.strip() for cell in row] if strip else row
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


def find_separator(lines: Sequence[str], usual: Reading, known: Collection[str]) -> str:
    """The one that shows the most `known` names; else the one that gives the best block of data."""
    lines = [line for line in lines if line.strip()]
    lines = lines[:_JUDGED_LINES] + lines[_JUDGED_LINES:][-_JUDGED_LINES:]
    tables = {
        separator: list(records(lines, separator))
        for separator in dict.fromkeys([*NAMES, usual.separator or ","])
        if any(separator in line for line in lines) or separator == " "
    }
    names = {each: max(count_names(rows, known)) for each, rows in tables.items()}
    if max(names.values()) > 1:
        return max(names, key=names.__getitem__)
    scores = {each: _score(rows) for each, rows in tables.items()}
    plain = [line.strip() for line in lines if not is_comment([line.strip()])]
    if _is_one_column(plain, usual.decimal, any(scores.values())):
        return "\t"
    if not any(scores.values()):
        with_text = (s for s, rows in tables.items() if s.strip(" ") and _is_even(rows))
        return next(with_text, "," if "," in lines[0] and "," in lines[-1] else "\t")
    close = [each for each, score in scores.items() if score >= 0.75 * max(scores.values())]
    best = next((each for each in close if _are_values(tables[each][-5:])), close[0])
    if best != " ":
        return best
    if scores.get("\t") and not _is_even(tables["\t"]) and not _is_even(tables[" "]):
        return "\t"  # only in a table lined up by hand do tabs stand for spaces
    return ALIGNED if scores.get(ALIGNED, 0) > scores[" "] else " "


def _score(rows: list[list[str]]) -> int:
    """The rows of the block, and one more if the row above them could be their header."""
    block = find_block(rows)
    if not block or len(rows[block[0]]) < 2:
        return 0
    above = [row for row in rows[: block[0]] if not is_rule(row)][-1:]
    return len(block) + sum(len(row) == len(rows[block[0]]) for row in above)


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
