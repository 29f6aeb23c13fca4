"""One column's cells as values of one type, with the words that would not be read."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Reading
from regress_lab.tables.reading.cells import MISSING, MISSING_AMONG_VALUES
from regress_lab.tables.reading.dates import is_clock, is_date, parse_dates, parse_hours
from regress_lab.tables.reading.numerals import Mark, marks_of, parse_numbers, shown_mark, unit_of
from regress_lab.tables.roles import MOST_LEVELS
from regress_lab.wording import quoted

_SAMPLE = 100


@dataclass
class Column:
    """Every series is indexed by the file's row numbers."""

    values: pd.Series  # a number or a date for every row; all gaps in a column of text
    text: pd.Series  # the filled cells that the file gave as text
    words: pd.Series  # those of them that are no value
    assumed: list[str] = field(default_factory=list)  # sentences that follow the column's name
    mark: Mark | None = None
    day_first: bool | None = None
    written: pd.Series | None = None  # every filled cell as text, where that was asked for

    def only(self, keep: NDArray[np.bool_], rows: pd.Index) -> "Column":
        """`rows` are the numbers of the rows to `keep`; all columns share that one index."""
        dropped = self.values.index[~keep]
        text, words = (cells[~cells.index.isin(dropped)] for cells in (self.text, self.words))
        return replace(self, values=self.values[keep].set_axis(rows), text=text, words=words)

    def is_text(self) -> bool:
        """Words outnumber values, or they are levels beside them, as in 1, 2, 3, 4+."""
        words, values = len(self.words), self.values.count()
        if words >= values:
            return words > 0
        if words <= max(1, values / 10):
            return False
        levels = self.values.nunique() + self.words.nunique()
        return bool(levels <= min(MOST_LEVELS, (words + values) / 2))

    def as_text(self) -> pd.Series:
        values = self.values.dropna().drop(self.text.index, errors="ignore")
        if values.empty:
            return self.text.reindex(self.values.index)
        written = values.astype("str").str.removesuffix(".0")
        return pd.concat([self.text, written]).reindex(self.values.index)


def read_column(
    pieces: list[pd.Series], rows: pd.Index, reading: Reading, file_mark: Mark | None
) -> Column:
    """`pieces` hold numbers or text, and between them each of the `rows` once at most."""
    numbers = [piece for piece in pieces if piece.dtype.kind in "if"]
    texts = [piece.dropna() for piece in pieces if piece.dtype.kind not in "if"]
    values = pd.concat(numbers).reindex(rows) if numbers else pd.Series(np.nan, rows)
    if not texts:
        nothing = pd.Series([], rows[:0], dtype="str")
        return Column(values, nothing, nothing)
    text = pd.concat(texts).str.strip()
    lower = text.str.lower()
    candidates = text[~lower.isin(MISSING_AMONG_VALUES)]
    text = text[~lower.isin(MISSING)] if len(candidates) < len(text) else candidates
    column = Column(values, text, text)
    parsed = _parse(candidates, column, reading, file_mark)
    if parsed is not None:
        if parsed.dtype.kind == "M":  # numbers among dates are strays too
            candidates = pd.concat([candidates, values.dropna().astype("str")])
            column.values = parsed.reindex(rows)
        else:
            column.values = values.fillna(parsed) if numbers else parsed.reindex(rows)
        column.words = candidates[parsed.reindex(candidates.index).isna()]
    elif values.count() > len(candidates):
        column.words = candidates
    return column


def _parse(
    cells: pd.Series, column: Column, reading: Reading, file_mark: Mark | None
) -> pd.Series | None:
    """Read the cells as the kind of value that is commonest in a sample; None for plain text."""
    sample = cells.iloc[:: max(1, len(cells) // _SAMPLE)].tolist()
    numbers, dates, clocks = (sum(map(bool, map(f, sample))) for f in (marks_of, is_date, is_clock))
    units = Counter(filter(None, map(unit_of, sample)))
    if len(units) == 1 and units.total() > len(sample) / 2 > column.values.count():
        (unit,) = units
        # Beside 12k, a bare 500 would be in another unit.
        if not (numbers and unit in "kKMB"):
            column.assumed.append(f"is in {quoted(unit)}.")
            cells, numbers = cells.str.removesuffix(unit).str.strip(), units.total()
    if max(numbers, dates, clocks) <= len(sample) / 5 and not column.values.count():
        return None
    if dates > numbers + column.values.count():
        parsed, column.day_first, guessed = parse_dates(cells, reading.day_first)
        if guessed:
            order, other = ("day", "month") if column.day_first else ("month", "day")
            column.assumed.append(f"was read {order} first; it could be {other} first.")
        return parsed
    if clocks > numbers + column.values.count():
        column.assumed.append("holds clock times, read as hours.")
        return parse_hours(cells)
    column.mark = reading.decimal or _mark(cells, column, reading.separator, file_mark)
    return parse_numbers(cells, column.mark or ".", strict=reading.decimal is not None)


def _mark(
    cells: pd.Series, column: Column, separator: str | None, file_mark: Mark | None
) -> Mark | None:
    """The column's own evidence decides, then the file's, and then custom, with a note."""
    marked = cells[cells.str.contains("[.,]")]
    doubtful = marked.str.fullmatch(r"[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*")
    own = shown_mark(marked[~doubtful].iloc[:_SAMPLE])
    # A lone 1,5 among plain numbers must not turn every 1.234 into a thousand.
    if own and (own == file_mark or not file_mark or (~doubtful).sum() > len(marked) / 10):
        return own
    if file_mark or not doubtful.any():
        return file_mark
    example = marked[doubtful].iloc[0]
    has_hundreds = cells.str.fullmatch("-?[0-9]{3}").any()
    if "," in example:
        groups = separator != ";" or has_hundreds
    else:
        groups = separator == ";" and has_hundreds
    digits = re.sub("[^0-9.,]", "", example)
    read = re.sub("[.,]", "" if groups else ".", digits)
    if groups or "," in example or separator == ";" or (has_hundreds and separator != ","):
        column.assumed.append(
            f"has {quoted(example)}, read as {read}; set the decimal mark if that is wrong."
        )
    return "," if ("," in example) != groups else "."
