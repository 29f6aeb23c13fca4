"""One column's cells as values of one type, and the style in which they are written."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Reading
from regress_lab.tables.reading.cells import MISSING, MISSING_AMONG_VALUES
from regress_lab.tables.reading.dates import Calendar, is_clock, is_date, parse_dates, parse_hours
from regress_lab.tables.reading.gaps import levels_like_gaps
from regress_lab.tables.reading.numerals import (
    Mark,
    Numbers,
    Units,
    marks_of,
    read_numbers,
    shown_mark,
)
from regress_lab.tables.roles import MOST_LEVELS, is_whole
from regress_lab.tables.table import Kind, Style
from regress_lab.wording import listed, named, quoted

_SAMPLE = 100
_NO_TEXT = pd.Series([], pd.Index([], dtype=int), dtype="str")
_DOUBTFUL = r"[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*"  # as in 1,200


@dataclass
class Column:
    """Every series is indexed by the file's row numbers."""

    values: pd.Series  # a number or a date for every row; all gaps in a column of text
    text: pd.Series  # the filled cells that the file gave as text
    words: pd.Series  # those of them that are neither a value nor a gap
    style: Style
    assumed: list[str] = field(default_factory=list)  # sentences that follow the column's name

    def only(self, keep: NDArray[np.bool_], rows: pd.Index) -> "Column":
        """`rows` are the numbers of the rows to `keep`; all columns share that one index."""
        dropped = self.values.index[~keep]
        text, words = (
            _without(cells, cells.index.isin(dropped)) for cells in (self.text, self.words)
        )
        return replace(self, values=self.values[keep].set_axis(rows), text=text, words=words)

    def is_filled(self, *, with_gaps: bool) -> NDArray[np.bool_]:
        """`with_gaps` counts NA and the like. The rows must still be all the file's."""
        filled = pd.notna(self.values.to_numpy())
        text = self.text if with_gaps else self.words
        filled[text.index.to_numpy() - self.values.index[0]] = True
        return filled

    def settle(self) -> None:
        """Decide the kind for good, which waits until the rows that are not data have gone."""
        currencies = self.style.units.currencies
        is_mixed = len(currencies) > 1 and not self.style.units.currency
        if is_mixed or self._is_text():
            self.style = Style("text", levels=levels_like_gaps(self.text))
            self.assumed = [f"mixes currencies ({listed(currencies)}), so it is text."] * is_mixed
        elif self.style.kind == "number" and (dates := _compact_dates(self.values)) is not None:
            self.assumed = [f"holds dates written as numbers, such as {self.values.min():.0f}."]
            self.values, self.style = dates, Style("date")

    def typed(self) -> pd.Series:
        if self.style.kind != "text":
            codes = self.style.codes
            return self.values.mask(self.values.isin(codes)) if codes else self.values
        is_gap = _is_among(self.text, MISSING) & ~self.text.isin(self.style.levels)
        text = _without(self.text, is_gap)
        if self.values.count():
            numbers = self.values.dropna().drop(self.text.index, errors="ignore")
            text = pd.concat([text, as_text(numbers)])
        return text.reindex(self.values.index)

    def _is_text(self) -> bool:
        """Words outnumber values, or they are levels beside them, as in 1, 2, 3, 4+."""
        if self.text.empty or self.style.kind == "text":
            return self.style.kind == "text"
        words = self.words[~self.words.str.match(r"[<>≤≥]=? ?[-0-9.,]")]  # <1 is no level
        count, values = len(words), self.values.count()
        if count >= values:  # none and unknown are words too, if nothing else is there
            return count > 0 or (not values and not _is_among(self.text, MISSING).all())
        if count <= max(1, values / 10):
            return False
        levels = self.values.nunique() + words.nunique()
        return self.style.kind == "date" or levels <= min(MOST_LEVELS, (count + values) / 2)


def as_text(values: pd.Series) -> pd.Series:
    text = values.astype("str")
    return text.str.removesuffix(".0") if values.dtype.kind == "f" else text


def read_column(
    pieces: list[pd.Series], rows: pd.Index, reading: Reading, like: Style, *, is_known: bool
) -> Column:
    """`pieces` hold values or text, and between them each of the `rows` once at most.

    `like` settles what the cells leave in doubt, and if `is_known`, the column's kind too.
    """
    typed = [piece for piece in pieces if piece.dtype.kind in "iufM"]
    texts = [piece.dropna() for piece in pieces if piece.dtype.kind not in "iufM"]
    values = pd.concat(typed).reindex(rows) if typed else pd.Series(np.nan, rows)
    text = cells = _NO_TEXT
    if any(map(len, texts)):
        text = pd.concat(texts).str.strip()
        text = _without(text, text == "")
        cells = _without(text, _is_among(text, MISSING_AMONG_VALUES))
    column = Column(values, text, cells, like)
    if not is_known:
        column.style = replace(like, kind=_likeliest_kind(cells, values))
    kind = column.style.kind
    if kind == "text":
        return column
    if (kind == "date") != (values.dtype.kind == "M"):  # numbers among dates, or the reverse
        cells = pd.concat([cells, as_text(values.dropna())])
        values = column.values = pd.Series(np.nan, rows)
    if kind == "number" and cells.empty:
        if reading.separator and not like.mark and not is_whole(values.iloc[:_SAMPLE]):
            column.style = replace(column.style, mark=".")
        return column
    if is_known and kind == "number":  # a frame's answers, for a column of 0 and 1
        cells = cells.mask(cells == "True", "1").mask(cells == "False", "0")
    read = {"number": _read_numbers, "date": _read_dates, "hours": _read_hours}[kind]
    parsed = read(cells, column, reading)
    column.values = values.fillna(parsed) if values.count() else parsed.reindex(rows)
    column.words = cells[parsed.isna()]
    return column


def own_mark(cells: pd.Series) -> tuple[Mark | None, float]:
    """The decimal mark that the cells prove, and the share of those with a mark that prove it."""
    marked = cells[cells.str.contains("[.,]")]
    proofs = marked[~marked.str.fullmatch(_DOUBTFUL)]
    return shown_mark(proofs.iloc[:_SAMPLE]), len(proofs) / max(len(marked), 1)


def _is_among(text: pd.Series, spellings: frozenset[str]) -> pd.Series:
    return text.str.lower().isin(spellings)


def _without(cells: pd.Series, is_dropped: Any) -> pd.Series:
    return cells[~is_dropped] if is_dropped.any() else cells


def _likeliest_kind(cells: pd.Series, values: pd.Series) -> Kind:
    """The kind of value that is commonest in a sample."""
    own: Kind = "date" if values.dtype.kind == "M" else "number"
    if cells.empty:
        return own
    sample = cells.iloc[:: max(1, len(cells) // _SAMPLE)].tolist()
    tests: dict[Kind, Callable[[str], object]] = {
        "number": marks_of,
        "date": is_date,
        "hours": is_clock,
    }
    votes = Counter({kind: sum(map(bool, map(test, sample))) for kind, test in tests.items()})
    votes["number"] -= sum(bool(marks_of(cell)) for cell in sample if is_date(cell))  # 2018Q1
    votes[own] += values.count() * len(sample) // len(cells)
    ((kind, count),) = votes.most_common(1)
    return kind if count > len(sample) / 5 else "text"


def _read_dates(cells: pd.Series, column: Column, reading: Reading) -> pd.Series:
    like, strict = column.style.calendar, reading.day_first is not None
    asked = Calendar(reading.day_first if strict else like.day_first, like.first_year)
    dates, calendar, is_guessed = parse_dates(cells, asked, strict=strict)
    if is_guessed:
        order, other = ("day", "month") if calendar.day_first else ("month", "day")
        column.assumed.append(f"was read {order} first; it could be {other} first.")
    if calendar.first_year != like.first_year and dates.count():
        guess = f"the century was guessed: the earliest is {dates.min().year}"
        column.assumed.append(f"has years of two digits, and {guess}.")
    column.style = replace(column.style, calendar=calendar)
    return dates


def _read_hours(cells: pd.Series, column: Column, _: Reading) -> pd.Series:
    hours, minutes_first = parse_hours(cells, column.style.minutes_first)
    if column.style.minutes_first is None:
        short = "; those like 59:50 are minutes and seconds" if minutes_first else ""
        column.assumed.append(f"holds times, read as hours{short}.")
    column.style = replace(column.style, minutes_first=minutes_first)
    return hours.fillna(read_numbers(cells[hours.isna()], column.style.mark or ".").values)


def _read_numbers(cells: pd.Series, column: Column, reading: Reading) -> pd.Series:
    mark = reading.decimal or _mark(cells, column, reading.separator)
    like, bare = column.style.units, column.values.count()
    numbers = read_numbers(cells, mark or ".", like, bare=bare, strict=bool(reading.decimal))
    column.assumed += _about_affixes(numbers, like)
    column.style = replace(column.style, mark=mark, units=numbers.units)
    return numbers.values


def _about_affixes(numbers: Numbers, like: Units) -> list[str]:
    units, sentences = numbers.units, []
    taken = [each for each in numbers.seen if units.power(each) is not None]
    if any(each.power for each in taken):
        sentences.append("holds percentages, read as hundredths: 4.5% is 0.045.")
    if (words := sorted({each.word.strip() for each in taken} - {""})) and not (
        like.unit or like.is_scaled
    ):
        meaning = "as thousands, millions or billions" if units.is_scaled else "without that"
        sentences.append(f"has {named(words)} after its numbers, which were read {meaning}.")
    return sentences


def _mark(cells: pd.Series, column: Column, separator: str | None) -> Mark | None:
    """The column's own evidence decides, then the style's, and then custom, with a note."""
    usual = column.style.mark
    own, share = own_mark(cells.iloc[:: 1 + len(cells) // 5000] if usual else cells)
    # A lone 1,5 among plain numbers must not turn every 1.234 into a thousand.
    if own and (not usual or share > 0.1):
        return own
    if usual or (doubtful := cells[cells.str.fullmatch(_DOUBTFUL)]).empty:
        return usual
    example = doubtful.iloc[0]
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


def _compact_dates(values: pd.Series) -> pd.Series | None:
    """Numbers such as 20230105 or 202301, if every one of them is a date."""
    if not re.fullmatch(r"(18|19|20)(\d\d){2,6}(\.0)?", str(np.fmax.reduce(values.to_numpy()))):
        return None
    numbers = values.dropna()
    cells = as_text(numbers)
    lengths = set(cells.str.len().unique())
    # By chance, one number of six digits in eight is a month.
    if len(lengths) > 1 or numbers.nunique() < (12 if lengths == {6} else 2):
        return None
    dates = parse_dates(cells).values
    return None if dates.hasnans else dates.reindex(values.index)
