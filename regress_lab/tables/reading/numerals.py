"""Numbers as people write them: 1.234,5 and ($1,234.50) and 4.5% and 12.5k and 80 kg*.

A cell is digits inside a frame, such as `($0)`. A column has few distinct frames, so Python
reads those, and Arrow's engine reads the digits. The patterns suit both.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Mark = Literal[".", ","]

_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–\u00a0\u202f\u2009’￥", "--   '¥"
)
_ODD_FORM = f"[{''.join(map(chr, _PLAIN_FORMS))}]"
_EXPONENT = "(?:[eED][-+]?[0-9]{1,3})?"
_PARTS = (
    r"^(?P<before>(?:[A-Za-z]\.|[^0-9.,]){0,12})"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_EXPONENT})(?P<after>.{{0,24}})$"
)
_CURRENCY = (
    r"(?:US|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪₫₱₦฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|zł|Kč|kr\.?|Rs\.?"
)
_FRAME = re.compile(
    rf"(?P<limit>[<>]=?|[≤≥])? ?[~≈]?(?P<open>\()?(?P<sign>[-+])? ?(?P<first>{_CURRENCY})? ?"
    r"(?P<inner>[-+(])?0(?P<minus>-(?!\w))?(?: ?± ?[0-9.,]+)?"
    rf"(?: ?(?P<share>[%‰])|(?P<word> ?(?!{_CURRENCY})(?:°\w?|[^\W\d_¹²³][\w/^·]{{0,11}})))?"
    rf" ?(?P<last>{_CURRENCY})? ?(?P<close>\))?"
    r" ?(?:[*#†‡¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜ]+|(?:\[[\w ]{1,9}\])+|\([a-z0-9]{1,2}\))?"  # a footnote's mark
)
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_NEARLY_ALL = 0.9  # the rest are strays
_POWERS = {"%": -2, "‰": -3}
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_FLAG = re.compile(" (?:[bcdefnprsu]{1,3}|[A-FPR])")  # agencies' p for provisional, and the like
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]{1,2}|\.[0-9]{4,})?")  # the commonest case, settled at once


def _pattern(mark: Mark) -> str:
    point, group = (r"\.", ",") if mark == "." else (",", r"\.")
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = f"(?:{grouped}{lakhs}|[0-9]+)"
    digits = rf"(?:{whole}(?:{point}[0-9]+)?|{point}[0-9]+|[0-9]+\.){_EXPONENT}"
    return rf"[-+]?(?:{digits}|[iI]nf|INF|[iI]nfinity)"


_PATTERNS: dict[Mark, str] = {".": _pattern("."), ",": _pattern(",")}
_MATCHES = {mark: re.compile(pattern).fullmatch for mark, pattern in _PATTERNS.items()}
_SPLIT = re.compile(_PARTS).match


class Affixes(NamedTuple):
    sign: int = 1
    power: int = 0  # of ten
    currency: str = ""
    word: str = ""  # with the space before it, if there is one
    is_limit: bool = False  # as in <1


@dataclass(frozen=True)
class Units:
    """What the signs and words beside a column's numbers mean."""

    currency: str = ""
    unit: str = ""
    is_scaled: bool = False  # k and M are thousands and millions
    is_flagged: bool = False  # a letter after a space is a footnote
    refused: tuple[str, ...] = ()  # the words that are none of these
    currencies: tuple[str, ...] = ()  # all that were met

    def power(self, affixes: Affixes) -> int | None:
        """The power of ten that a cell is to be multiplied by; None if it is not on this scale."""
        word = affixes.word.strip()
        if affixes.is_limit or affixes.currency not in ("", self.currency) or word in self.refused:
            return None
        if _stem(word) in ("", _stem(self.unit)):
            return affixes.power
        if self.is_scaled and word.lower() in _SCALES:
            return _SCALES[word.lower()]
        return 0 if self.is_flagged and _FLAG.fullmatch(affixes.word) else None


class Numbers(NamedTuple):
    values: pd.Series  # NaN where a cell is no number on the column's scale
    units: Units
    seen: Counter[Affixes]


def marks_of(cell: str) -> list[Mark]:
    """The decimal marks under which a cell is a number.

    >>> marks_of("$1,234.50"), marks_of("0,125 kg"), marks_of("1,250"), marks_of("1.2.3")
    (['.'], [','], ['.', ','], [])
    """
    if len(cell) > 400:
        return []
    if plain := _PLAIN.fullmatch(cell):
        return ["."] if plain[1] else [".", ","]
    parts = _SPLIT(cell if cell.isascii() else cell.translate(_PLAIN_FORMS))
    digits, frame = (parts[2], f"{parts[1]}0{parts[3]}") if parts else (cell, "0")
    marks = [mark for mark, matches in _MATCHES.items() if matches(digits)]
    return marks if marks and _affixes(frame) else []


def shown_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark of most of the cells that can be read in only one way."""
    votes = [marks[0] for marks in map(marks_of, cells) if len(marks) == 1]
    return max(_PATTERNS, key=votes.count) if votes else None


def parse_numbers(cells: pd.Series, mark: Mark) -> pd.Series:
    """
    >>> parse_numbers(pd.Series(["4.5%", "($3)", "12.5k", "<1", "none"]), ".").tolist()
    [0.045, -3.0, 12500.0, nan, nan]
    """
    return read_numbers(cells, mark).values


def read_numbers(
    cells: pd.Series, mark: Mark, like: Units | None = None, *, bare: int = 0, strict: bool = False
) -> Numbers:
    """`bare` counts the column's other numbers. Unless `strict`, `mark` settles only doubts."""
    numbers = _parse_digits(cells, mark)
    seen = Counter({Affixes(): bare + numbers.count()})
    rest = cells[numbers.isna()]
    if rest.empty:
        return Numbers(numbers, like or Units(), seen)
    odd = rest.str.contains(_ODD_FORM)
    rest[odd] = rest[odd].str.translate(_PLAIN_FORMS).str.strip()
    parts = captures(rest, _PARTS)
    codes, frames = pd.factorize(parts["before"] + "0" + parts["after"])
    affixes = [_affixes(frame) for frame in frames.tolist()]
    for each, count in zip(affixes, np.bincount(codes).tolist(), strict=True):
        seen.update({each: count} if each else {})
    units = _learn_units(+seen, like or Units())

    signs = np.array([each.sign if each else 1 for each in affixes])[codes]
    powers = np.array([each and units.power(each) for each in affixes], dtype=float)[codes]
    for power in np.unique(powers[~np.isnan(powers)]):
        digits = parts["digits"][powers == power]
        found = _parse_digits(digits, mark, int(power))
        if not strict and found.hasnans:
            other: Mark = "," if mark == "." else "."
            found = found.fillna(_parse_digits(digits[found.isna()], other, int(power)))
        numbers.loc[found.index] = found * signs[powers == power]
    return Numbers(numbers, units, +seen)


def captures(cells: pd.Series, pattern: str) -> pd.DataFrame:
    """The named groups of the cells that match; a group that took no part is empty."""
    found = pc.extract_regex(pa.array(cells, pa.large_string()), pattern)
    groups = pa.Table.from_struct_array(found.drop_null()).to_pandas()
    return groups.set_axis(cells.index[np.asarray(found.is_valid())])


def _affixes(frame: str) -> Affixes | None:
    match = _FRAME.fullmatch(frame)
    if not match or bool(match["close"]) != ("(" in (match["open"], match["inner"])):
        return None
    signs = [sign for sign in match.group("open", "sign", "inner", "minus") if sign]
    if len(signs) > 1:
        return None
    currency = match["first"] or match["last"] or ""
    return Affixes(
        1 if signs in ([], ["+"]) else -1,
        _POWERS.get(match["share"], 0),
        _SAME_CURRENCY.get(currency, currency),
        match["word"] or "",
        bool(match["limit"]),
    )


def _learn_units(seen: Counter[Affixes], like: Units) -> Units:
    """A column has one scale. The currencies and words that `like` has met keep their meaning."""
    currencies, words = Counter[str](), Counter[str]()
    for affixes, count in seen.items():
        currencies[affixes.currency] += count
        words[affixes.word.strip()] += count
    bare = words.pop("", 0)
    currency = like.currency or _prevailing(currencies)
    unit, is_scaled = like.unit, like.is_scaled
    if words and not (unit or is_scaled):
        scaled = Counter({word: count for word, count in words.items() if word.lower() in _SCALES})
        scales = {_SCALES[word.lower()] for word in scaled}
        # Alone, m may be metres, and K after a space may be kelvins.
        is_plain = all(re.fullmatch(r"[kKM]| ?\w\w+|", each.word) for each in seen)
        is_scaled = scaled.total() >= _NEARLY_ALL * words.total()
        is_scaled &= len(scales) > 1 or bool(currency) or is_plain
        unit = _prevailing(words) if not is_scaled and words.total() >= bare else ""
    is_flagged = like.is_flagged or 0 < words.total() < 10 * bare
    met = tuple(sorted(set(currencies) - {""}))
    units = Units(currency, unit, is_scaled, is_flagged, like.refused, met)
    taken = {each.word.strip() for each in seen if units.power(Affixes(word=each.word)) is not None}
    return replace(units, refused=tuple(sorted(set(words) - taken | set(like.refused))))


def _prevailing(counts: Counter[str]) -> str:
    """The spelling that nearly all have, of those that have one."""
    spellings = [each for each, _ in counts.most_common() if each]
    share = sum(counts[each] for each in spellings if _stem(each) == _stem(spellings[0]))
    return (
        spellings[0] if spellings and share >= _NEARLY_ALL * (counts.total() - counts[""]) else ""
    )


def _stem(unit: str) -> str:
    """The same for KG and kg, and for day and days; but ms is not m."""
    return unit.lower().removesuffix("s" * (len(unit) > 2))


def _parse_digits(cells: pd.Series, mark: Mark, power: int = 0) -> pd.Series:
    if mark == "." and not power:
        with suppress(pa.ArrowInvalid):
            pa.array(cells.iloc[:100]).cast(pa.float64())  # to fail on many cells is slow
            return pd.Series(np.array(pa.array(cells).cast(pa.float64())), cells.index)
    matches = cells.str.fullmatch(_PATTERNS[mark]).to_numpy()
    plain = cells[matches].str.replace("[,' +]" if mark == "." else "[.' +]", "", regex=True)
    plain = plain.str.replace(",", ".").str.replace("D", "e")  # Fortran's exponent
    if power:  # as an exponent, so that 1.1% is the very number that 0.011 is
        plain = plain.str.replace("^([^eE]*)$", rf"\1e{power}", regex=True)
    numbers = np.full(len(cells), np.nan)
    numbers[matches] = plain.astype("float64[pyarrow]").to_numpy(dtype=float)
    if power:
        numbers[cells.str.contains("[eED]").to_numpy()] *= 10.0**power
    return pd.Series(numbers, cells.index)
