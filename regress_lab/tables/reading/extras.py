"""Rows among the data that plainly are not data: totals, notes and repeats of the header."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from regress_lab.tables.reading.cells import COMMENT_SIGN, kind_of
from regress_lab.tables.reading.column import Column

FOOTER_ROWS = 30
_TOTAL = (
    r"(?:grand |sub-? ?)?(?:totals?|sum)|totale|totaal|totaux|summe|(?:ins)?gesamt|suma|somme"
    r"|all|overall|total .*|.* total"
)
_STATISTICS: dict[str, Callable[[Any], float]] = {
    _TOTAL: np.sum,
    "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio": np.mean,
    "median": np.median,
    r"std|st\.? ?dev|sd|standard deviation": lambda values: np.std(values, ddof=1),
}
# Max is a name and N a level, so these count only where a value belongs, or in a footer.
_WEAK = "min|max|minimum|maximum|count|n"
_LABEL = rf"(?i)\W*(?:{'|'.join(_STATISTICS)}|{_WEAK})\W*"
_NOTE = (
    rf"(?i)(?:{COMMENT_SIGN}|[*©†(]|[-=_:+| ]{{3,}}$"
    r"|(?:sources?|notes?|quelle|fuente|exported|generated|created|end of)\b)"
)
_NUMBERED = r"# ?[0-9]+"  # an order or a sample, and no comment
_MOST_SUMMARIES = 500  # more are a level of their column


def find_extras(columns: Sequence[Column], names: Sequence[str]) -> dict[str, list[int]]:
    """The numbers of such rows, under a name for each kind."""
    rows = columns[0].values.index
    is_measured = [column.values.count() > len(column.words) / 2 for column in columns]
    measured = list(compress(columns, is_measured))
    if not measured:
        return {}
    values = np.zeros(len(rows), dtype=np.int16)
    for column in measured:
        values += pd.notna(column.values.to_numpy())
    headers = _repeated_headers(measured, list(compress(names, is_measured)))
    notes = _notes(columns, is_measured[0], rows[values == 0])
    notes = notes.union(_footer(columns, values, len(measured))).difference(headers)
    values[rows.get_indexer([*notes, *headers])] = 0
    totals = _summaries(columns, measured, rows if values.all() else rows[values > 0])
    found: dict[str, Collection[int]] = {
        "repeated header": headers,
        "note": notes,
        "totals row": totals,
    }
    return {kind: sorted(numbers) for kind, numbers in found.items() if len(numbers)}


def _repeated_headers(measured: Sequence[Column], names: Sequence[str]) -> list[int]:
    """Rows that have the name of each measured column, in that column."""
    named = [each for each in zip(measured, names, strict=True) if kind_of(each[1]) == "word"]
    if not named or any(column.words.empty for column, _ in named):
        return []
    return list(set.intersection(*({*c.words.index[c.words == name]} for c, name in named)))


def _notes(columns: Sequence[Column], first_is_measured: bool, valueless: pd.Index) -> set[int]:
    """Comments, and text with no value beside it that is worded or placed as a note."""
    words = columns[0].words
    if words.empty or not (len(valueless) or first_is_measured):
        return set()
    alone = words[words.index.isin(valueless)]
    notes = set(alone.index[alone.str.match(_NOTE) & ~alone.str.fullmatch(_NUMBERED)])
    if first_is_measured:  # a value belongs here
        notes |= set(words.index[words.str.match(COMMENT_SIGN) & ~words.str.fullmatch(_NUMBERED)])
        if beside := [column.text.index for column in columns[1:]]:
            notes |= set(alone.index.difference(np.concatenate(beside)))
    return notes


def _footer(columns: Sequence[Column], values: np.ndarray, most: int) -> list[int]:
    """The last rows that are too thin to be data, from the first that is plainly a remark.

    `values` counts each row's values, of which there can be `most`.
    """
    rows = columns[0].values.index
    thin: list[tuple[int, list[str], bool]] = []
    for row, count in zip(rows[::-1][:FOOTER_ROWS], values[::-1], strict=False):
        label = columns[0].words.get(row, "")
        is_worded = bool(re.match(rf"{_NOTE}|.*:$", label)) and not re.fullmatch(_NUMBERED, label)
        if count > (is_worded and most > 1):
            break
        words = [column.words[row] for column in columns if row in column.words.index]
        thin.insert(0, (row, words, is_worded))
    labels = columns[0].words.loc[: thin[0][0] - 1].iloc[-FOOTER_ROWS:] if thin else []
    usual_spaces = max((label.count(" ") for label in labels), default=0)  # as in New Town
    is_scattered = any(words and row not in columns[0].words.index for row, words, _ in thin[1:])
    for at, (row, words, is_worded) in enumerate(thin):
        spaces = "".join(words).count(" ")
        is_set_apart = row - 1 not in rows and row != rows[0]
        is_sparse = len(words) < len(columns) / 2 and (spaces > usual_spaces or is_scattered)
        if words and (is_set_apart or is_worded or is_sparse or (len(words) == 1 and spaces > 2)):
            return [row for row, _, _ in thin[at:]]
    return []


def _summaries(columns: Sequence[Column], measured: Sequence[Column], data: pd.Index) -> list[int]:
    """Rows whose label names a statistic that their numbers are, and a last row of exact sums."""
    numeric = [column.values for column in measured if column.values.dtype.kind != "M"][:20]
    if not numeric or len(data) < 3:
        return []
    labels, misplaced = dict[int, str](), set[int]()
    for column in {id(each): each for each in (*columns[:3], *measured[:20], columns[-1])}.values():
        found = column.words
        found = found[found.str.fullmatch(_LABEL)] if len(found) else found
        if 0 < len(found) <= _MOST_SUMMARIES:
            labels |= {row: label for row, label in found.items() if row in data}
            misplaced |= set(found.index) if any(column is each for each in measured) else set()
    plain = data.drop(list(labels)) if labels else data
    if len(plain) < 2:
        return []
    table = np.column_stack(numeric) if labels else np.empty(0)
    place = columns[0].values.index.get_indexer

    summaries: list[int] = []
    for row, label in sorted(labels.items()):
        is_alone = list(labels.values()).count(label) == 1
        is_footer = is_alone and row > plain[-1]
        since = plain[slice(*plain.searchsorted([summaries[-1] if summaries else 0, row]))]
        blocks = [since] * _is(_TOTAL, label) + [plain] * (
            is_alone and not plain[0] < row < plain[-1]
        )
        is_placed_so = row in misplaced or row - 1 not in data or row - 1 in summaries
        if (is_footer and is_placed_so) or any(
            _bears_out(label, table[place([row])[0]], table[place(block)], is_footer)
            for block in blocks
        ):
            summaries.append(row)
    # A label that some rows do not bear out is a level, and the others match it by chance.
    levels = {label for row, label in labels.items() if row not in summaries}
    summaries = [row for row in summaries if labels[row] not in levels]
    if not summaries and len(plain) > 3 and _is_row_of_sums(columns, numeric, plain[-1]):
        summaries.append(plain[-1])
    return summaries


def _is(pattern: str, label: str) -> bool:
    return re.fullmatch(rf"(?i)\W*(?:{pattern})\W*", label) is not None


def _bears_out(label: str, figures: np.ndarray, block: np.ndarray, is_footer: bool) -> bool:
    """Whether most of a row's figures, or one in a last total, are the statistic of `block`."""
    statistic = next((each for name, each in _STATISTICS.items() if _is(name, label)), None)
    votes = []
    for figure, values in zip(figures, block.T, strict=True):
        known = values[np.isfinite(values)]
        if statistic and np.isfinite(figure) and figure and len(known) > (statistic is not np.sum):
            decimals = len(np.format_float_positional(figure).partition(".")[2])
            rounding = min(0.51 * 10.0**-decimals, abs(figure) / 50)
            exact = statistic(known)
            # A total may also count rows that were filtered out.
            is_more = is_footer and statistic is np.sum and figure > exact > known.max()
            votes.append(is_more or np.isclose(figure, exact, rtol=1e-3, atol=rounding))
    return any(votes) and (
        2 * sum(votes) + is_footer > len(votes) or (is_footer and statistic is np.sum)
    )


def _is_row_of_sums(columns: Sequence[Column], numeric: list[pd.Series], last: int) -> bool:
    """Without a label, the proof is an exact sum beside a blank cell, or two exact sums."""
    sums = 0
    for values in numeric:
        if not np.isnan(figure := float(values[last])):
            above = values.loc[: last - 1].to_numpy(dtype=float)
            with np.errstate(all="ignore"):
                if not np.isclose(figure, np.nansum(above), rtol=1e-9, atol=0):
                    return False
            sums += bool(np.isfinite(figure) and figure and figure not in above)
    has_blank = any(pd.isna(each.values[last]) and last not in each.text.index for each in columns)
    return sums + has_blank > 1
