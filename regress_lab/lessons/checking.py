"""Right answers, and whether what a student typed or picked is one of them."""

import re
from dataclasses import dataclass

import pandas as pd

from regress_core import InputError
from regress_lab.notation import figures
from regress_lab.tables.reading.numerals import marks_of, parse_numbers
from regress_lab.wording import quoted


@dataclass(frozen=True)
class Measure:
    """A number that may be rounded. Differences below `noise` come from the arithmetic."""

    value: float
    noise: float = 0.0

    def __str__(self) -> str:
        return figures(0 if abs(self.value) <= self.noise else self.value)

    def accepts(self, response: str) -> bool:
        """A margin of 1% would take STOCK's training baseline for its test baseline."""
        margin = max(0.002 * abs(self.value), self.noise)
        rounded = [float(f"{self.value:.{digits}g}") for digits in (2, 3)]
        typed = readings(response)
        if any(each in rounded or abs(each - self.value) <= margin for each in typed):
            return True
        if float(f"{self.value:.1g}") in typed:
            raise InputError("That is close. Give it to three significant figures.")
        return False


@dataclass(frozen=True)
class Exact:
    """A count or a setting. Any of `tied` is as right as `value`."""

    value: float
    tied: tuple[float, ...] = ()

    def __str__(self) -> str:
        return f"{self.value:,.10g}"

    def accepts(self, response: str) -> bool:
        return any(typed in (self.value, *self.tied) for typed in readings(response))


@dataclass(frozen=True)
class Pick:
    """One of `options`. Any of `tied` is as right as `value`."""

    value: str
    options: tuple[str, ...]
    tied: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.value

    def accepts(self, response: str) -> bool:
        return response in (self.value, *self.tied)


Answer = Measure | Exact | Pick


def readings(response: str) -> list[float]:
    """Each number that a response can mean.

    >>> readings("k = 11"), readings("0,135"), readings("1,797")
    ([11.0], [0.135], [1797.0, 1.797])
    """
    number = re.split("[=≈~]", response)[-1].strip()
    if not (marks := marks_of(number)):
        raise InputError(f"{quoted(response)} is not a number. Type one, such as 12 or 0.25.")
    cell = pd.Series([number.replace("%", "")], dtype="str")
    numbers = list(dict.fromkeys(parse_numbers(cell, mark).item() for mark in marks))
    return numbers + [round(each / 100, 12) for each in numbers if "%" in number]
