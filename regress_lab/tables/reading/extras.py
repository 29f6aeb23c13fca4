"""Rows among the data that are not data: totals, notes and repeats of the header."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from regress_core.checks import Floats
from regress_lab.tables.reading.column import Column
from regress_lab.tables.reading.layout import FOOTER_ROWS

_TOTAL = r"(?:grand |sub-? ?)?(?:totals?|sum)|totale|totaal|totaux|summe|(?:ins)?gesamt|suma|somme"
_STATISTIC = (
    r"mean|average|avg|median|std|st\.? ?dev|sd|standard deviation|count|n|all|overall"
    r"|min|max|minimum|maximum|mittelwert|durchschnitt|moyenne|media|promedio"
)
_NOTE = (
    r"(?i)[*©†(#]|(?:sources?|notes?|quelle|fuente|exported|generated|created|end of)\b|[-=:+ ]+$"
)
_MOST_SUMMARIES = 500


def find_extras(
    columns: Sequence[Column], names: Sequence[str], rows: pd.Index
) -> dict[str, list[int]]:
    """The numbers of such rows among the filled `rows`, under a name for each kind."""
    has_value = np.zeros(len(rows), dtype=bool)
    measured = []
    for column in columns:
        known = column.values.notna().to_numpy()
        if np.count_nonzero(known) > len(column.words) / 2:
            measured.append(column)
            has_value |= known
    if not measured:
        return {}
    valueless = rows[~has_value]
    headers = _repeated_headers(columns, names, rows, valueless)
    notes = _notes(columns, measured, rows, valueless.difference(headers))
    numeric = [column for column in measured if column.values.dtype.kind != "M"]
    totals = _summaries(columns, numeric, rows, _without(rows, valueless.union(notes)))
    found = {"repeated header": headers, "note": notes, "totals row": totals}
    return {kind: sorted(numbers) for kind, numbers in found.items() if len(numbers)}


def _without(rows: pd.Index, others: Sequence[int]) -> pd.Index:
    return rows[~rows.isin(others)] if len(others) else rows


def _repeated_headers(
    columns: Sequence[Column], names: Sequence[str], rows: pd.Index, valueless: pd.Index
) -> list[int]:
    repeats = valueless if any(names) else valueless[:0]
    for column, name in zip(columns, names, strict=True):
        if name and len(repeats):
            repeats = repeats[column.words.reindex(repeats) == name]
    return list(repeats)


def _notes(
    columns: Sequence[Column], measured: Sequence[Column], rows: pd.Index, valueless: pd.Index
) -> list[int]:
    """Text with no value beside it: where a value belongs, worded as a note, or in a footer."""
    first = columns[0]
    tail = rows[-FOOTER_ROWS:]
    # A footer starts after a blank row, and its rows are too thin to be data.
    cells = (column.values.to_numpy()[-len(tail) :] for column in measured)
    thin = pd.Series(sum(map(pd.notna, cells)), tail)
    labels = first.words.reindex(tail)
    thin = (thin == 0) | labels.str.match(f"{_NOTE}|.*:$") & (thin == 1) & (len(measured) > 1)
    footer = tail[thin[::-1].cummin()[::-1].to_numpy()]
    parted = [row for row in footer if row - 1 not in rows and row != rows[0]]
    notes = set(footer[footer >= parted[0]] if parted else footer.difference(valueless))
    if len(valueless) and len(columns) > 1:
        words = first.words.reindex(valueless).dropna()
        for column in columns[1:]:
            words = words[~words.index.isin(column.words.index) | words.str.match(_NOTE)]
        is_misplaced = first is measured[0]
        # Where a row has only one value, a name beside a gap is common: ask for a sentence.
        is_prose = words.index.isin(footer) & (words.str.count(" ") > (0 if measured[1:] else 2))
        notes |= set(words.index[words.str.match(_NOTE) | is_misplaced | is_prose])
    elif len(valueless):
        notes |= set(footer.intersection(first.words.index))
    return list(notes)


def _summaries(
    columns: Sequence[Column], numeric: Sequence[Column], rows: pd.Index, data: pd.Index
) -> list[int]:
    """Rows labelled as totals or statistics that bear the label out, and a last row of sums."""
    if not numeric or len(data) < 3:
        return []
    pattern = rf"(?i)\W*(?:{_TOTAL}|{_STATISTIC})\b|.* total$"
    words = (column.words for column in (*columns[:3], *numeric[:20], columns[-1]))
    matches = [cells[cells.str.match(pattern)] for cells in words if len(cells)]
    labels = pd.concat(matches or [columns[0].words])
    labels = labels[~labels.index.duplicated() & (data.get_indexer(labels.index) >= 0)].sort_index()
    labels = labels.iloc[-_MOST_SUMMARIES:]
    is_total = labels.str.contains(rf"(?i)\b(?:{_TOTAL})\b")
    is_bare_total = labels.str.fullmatch(rf"(?i)\W*(?:{_TOTAL})\W*")
    plain = _without(data, labels.index)
    if len(plain) < 2:
        return []

    def at(chosen: Sequence[int]) -> Iterator[Floats]:
        for column in numeric[:20]:
            span = column.values.loc[chosen[0] : chosen[-1]]
            yield (span if len(span) == len(chosen) else span.loc[chosen]).to_numpy(dtype=float)

    found, previous = [], rows[0] - 1
    for row, label in labels.items():
        is_last = row > plain[-1]
        if is_last and is_bare_total[row] and (labels == label).sum() == 1:
            found.append(row)
        elif is_last or is_total[row]:
            since = plain[plain.searchsorted(previous) : plain.searchsorted(row)]
            blocks = [since, plain] if is_last or row < plain[0] else [since]
            if any(_agrees(at([row]), at(block), label) for block in blocks if len(block)):
                found.append(row)
        previous = row if is_total[row] else previous
    # Without a label, only exact sums of several columns are proof enough.
    last = plain[-1:]
    has_blank = any(np.isnan(c.values.get(last[0]) or 0) for c in numeric) or any(
        len(c.words) > 1 and last[0] not in c.words.index for c in columns
    )
    if not found and len(plain) > 3 and _are_sums(at(last), at(plain[:-1]), 2 - has_blank):
        found.append(last[0])
    return found


def _agrees(row: Iterator[Floats], block: Iterator[Floats], label: str) -> bool:
    """Whether most of the row's numbers are, to rounding, a statistic of the block."""
    votes = []
    for (value,), values in zip(row, block, strict=True):
        known = values[np.isfinite(values)]
        if not np.isfinite(value) or not len(known):
            continue
        with np.errstate(all="ignore"):
            figures = [known.sum(), known.mean(), np.median(known), len(known)]
            figures += [known.std(), known.std(ddof=min(1, len(known) - 1))]
            if label.lower().startswith(("min", "max")):
                figures = [known.min(), known.max()]
            elif re.search(rf"(?i)\b(?:{_TOTAL})\b", label):
                figures = figures[:1]
            decimals = len(np.format_float_positional(value).partition(".")[2])
            rounding = min(0.51 * 10.0**-decimals, abs(value) / 50)
            votes.append(np.isclose(value, figures, rtol=1e-4, atol=rounding).any())
    return bool(any(votes) and sum(votes) >= len(votes) / 2)


def _are_sums(row: Iterator[Floats], block: Iterator[Floats], least: int) -> bool:
    proofs = 0
    for (value,), values in zip(row, block, strict=True):
        with np.errstate(all="ignore"):
            if not np.isnan(value) and not np.isclose(value, np.nansum(values), rtol=1e-9, atol=0):
                return False
        proofs += bool(np.isfinite(value) and value != 0 and not (values == value).any())
    return proofs >= least
