"""Right answers, and whether what a student typed or picked is one of them."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypedDict

import pandas as pd

from regress_core import InputError
from regress_lab.tables.reading.numerals import marks_of, parse_numbers
from regress_lab.wording import figures

REFUSALS = {
    "empty": "Give an answer first.",
    "no number": "That is not a number. Type one, such as 12 or 0.25.",
    "close": "That is close. Give it to three significant figures.",
}


class Accepted(TypedDict):
    """All that a page needs to check a response, so that it only compares."""

    options: list[str]
    ranges: list[tuple[float, float]]
    close: list[float]  # right, but rounded too far


class _Checked(ABC):
    @property
    @abstractmethod
    def accepted(self) -> Accepted: ...

    def accepts(self, response: str) -> bool:
        """Raises InputError for a response that does not count as a try."""
        accepted = self.accepted
        if not response:
            raise InputError(REFUSALS["empty"])
        if accepted["options"]:
            return response in accepted["options"]
        typed = readings(response)
        if any(low <= each <= high for each in typed for low, high in accepted["ranges"]):
            return True
        if {*typed} & {*accepted["close"]}:
            raise InputError(REFUSALS["close"])
        return False


@dataclass(frozen=True)
class Measure(_Checked):
    """A number that may be rounded. Differences below `noise` come from the arithmetic."""

    value: float
    noise: float = 0.0

    def __str__(self) -> str:
        return figures(0 if abs(self.value) <= self.noise else self.value)

    @property
    def accepted(self) -> Accepted:
        """A margin of 1% would take STOCK's training baseline for its test baseline."""
        margin = max(0.002 * abs(self.value), self.noise)
        one, two, three = (float(f"{self.value:.{digits}g}") for digits in (1, 2, 3))
        ranges = [(self.value - margin, self.value + margin), (two, two), (three, three)]
        return Accepted(options=[], ranges=ranges, close=[one])


@dataclass(frozen=True)
class Exact(_Checked):
    """A count or a setting. Any of `tied` is as right as `value`."""

    value: float
    tied: tuple[float, ...] = ()

    def __str__(self) -> str:
        return f"{self.value:,.10g}"

    @property
    def accepted(self) -> Accepted:
        ranges = [(each, each) for each in (self.value, *self.tied)]
        return Accepted(options=[], ranges=ranges, close=[])


@dataclass(frozen=True)
class Pick(_Checked):
    """One of `options`. Any of `tied` is as right as `value`."""

    value: str
    options: tuple[str, ...]
    tied: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.value

    @property
    def accepted(self) -> Accepted:
        return Accepted(options=[self.value, *self.tied], ranges=[], close=[])

    def meant_by(self, saved: str) -> str:
        """The option in a file, where a spreadsheet may have replaced signs outside ASCII.

        >>> Pick("ŝ²", ("ŝ²", "ŝ", "All")).meant_by("?²")
        'ŝ²'
        """
        patterns = {each: re.sub(r"[^ -~]", ".", re.escape(each)) for each in self.options}
        fitting = [each for each in self.options if re.fullmatch(patterns[each], saved, re.I)]
        return fitting[0] if len(fitting) == 1 else saved


Answer = Measure | Exact | Pick


def readings(response: str) -> list[float]:
    """Each number that a response can mean.

    >>> readings("k = 11"), readings("0,135"), readings("1,797")
    ([11.0], [0.135], [1797.0, 1.797])
    """
    number = re.split("[=≈~]", response)[-1].strip()
    if not (marks := marks_of(number)):
        raise InputError(REFUSALS["no number"])
    cell = pd.Series([number.replace("%", "")], dtype="str")
    numbers = list(dict.fromkeys(parse_numbers(cell, mark).item() for mark in marks))
    return numbers + [round(each / 100, 12) for each in numbers if "%" in number]
