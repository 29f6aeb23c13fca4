"""A screen's choices, held as the text that the address bar shows.

Each is parsed where its options are known. A value that does not fit is dropped. That gets a
notice if a link has just brought it, and none if another choice has made it lose its meaning.
Links are stored by users: a key or spelling that has been released keeps its meaning.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from regress_lab.studies.study import Source
from regress_lab.views.marks import TABLE_KEYS
from regress_lab.wording import exactly, figures, listed, quoted, split_unit

T = TypeVar("T")
Spellings = Callable[[Any], Sequence[str]]  # the first is written; all are read

DATASET_KEYS = (
    *("rows", "noise", "target", "drop", "categories", "log", "split", "by", "test", "folds"),
    *("variable", "second", "scale", "neighbors", "k", "tau", "every", "query", "row"),
    *("grid", "sweep", "model", "typed", "typos", "without", "tab", "next", "against"),
    *("x", "y", "group", "smoothness", "pins", "versus", "outlier_points"),
    *TABLE_KEYS,
)
LASTING_KEYS = (
    *("resist", "prediction", "slope", "robust", "overlay", "points", "topic"),
    *("homework", "student"),
    *("data", "seed", "hide", "method", "loss", "weights", "degree", "kernel", "ridge"),
    *("choose", "home_k", "bias_k", "bias_tau", "dimensions", "lesson", "step", "open"),
)
# How a notice names a setting, where its key does not say it.
_MEANINGS = {
    "data": "the dataset",
    "rows": "the number of rows",
    "drop": "the columns to drop",
    "categories": "the columns to treat as categories",
    "log": "the columns on a log scale",
    "by": "the column to split by",
    "test": "the share of test rows",
    "without": "the rows to leave out",
    "second": "the second variable",
    "row": "the query row",
    "every": "“Every k”",
    "hide": "the hiding of the test error",
    "loss": "the kind of error",
    "choose": "the way to choose k or τ",
    "neighbors": "the bandwidth from neighbours",
    "open": "the open panels",
    "typed": "the typed row",
    "next": "the steps to forecast",
    **dict.fromkeys(("grid", "sweep"), "the page of variables"),
    **dict.fromkeys(("against", "versus"), "the column to plot against"),
    **dict.fromkeys(("k", "home_k", "bias_k"), "k"),
    **dict.fromkeys(("tau", "bias_tau"), "τ"),
}


@dataclass(frozen=True)
class Choice(Generic[T]):
    """One setting's current value, and how a link spells it."""

    key: str
    value: T
    spell: Callable[[T], str]
    limits: Mapping[str, Any]  # its options, or its bounds

    @property
    def spelled(self) -> str:
        return self.spell(self.value)


class _Misfit(ValueError):
    """Its text says what would fit, as the end of a notice's sentence."""


def _plainly(option: Any) -> list[str]:
    return [str(option)]


@dataclass
class Link:
    chosen: dict[str, str] = field(default_factory=dict)
    # A screen's own defaults. One that does not fit is passed over without a notice.
    suggested: Mapping[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    is_new: bool = False  # whether the choices are still as a link brought them

    def follow(self, settings: Mapping[str, str]) -> None:
        """Replace every choice."""
        self.chosen.clear()
        self.is_new = True
        for key, text in settings.items():
            if key.lower() in DATASET_KEYS + LASTING_KEYS:
                self.chosen[key.lower()] = text
            else:
                self.notices.append(f"The link's {quoted(key)} is not a setting, and was ignored.")

    def parsed(self, key: str, parse: Callable[[str], T], default: T) -> T:
        """`parse` raises KeyError or ValueError for a text that does not fit."""
        if key in self.chosen:
            try:
                return parse(self.chosen[key].strip().casefold())
            except (KeyError, ValueError) as error:
                given, reason = self.chosen.pop(key), error if isinstance(error, _Misfit) else ""
                if self.is_new:
                    self.notices.append(
                        f"The link sets {_MEANINGS.get(key, f'the {key}')} to {quoted(given)}, "
                        f"which does not fit here{reason}. The usual value is shown instead."
                    )
        with contextlib.suppress(KeyError, ValueError):
            return parse(self.suggested[key].casefold())
        return default

    def one_of(
        self, key: str, options: Sequence[T], default: T, spellings: Spellings = _plainly
    ) -> Choice[T]:
        value = self.parsed(key, lambda text: _named([text], options, spellings)[0], default)
        return Choice(key, value, lambda option: spellings(option)[0], {"options": options})

    def some_of(
        self, key: str, options: Sequence[T], default: list[T], spellings: Spellings
    ) -> Choice[list[T]]:
        def parse(text: str) -> list[T]:
            return [] if text == "none" else _named(text.split(","), options, spellings)

        def spell(values: list[T]) -> str:
            return ",".join(spellings(value)[0] for value in values) or "none"

        return Choice(key, self.parsed(key, parse, default), spell, {"options": options})

    def flag(self, key: str, default: bool = False) -> Choice[bool]:
        choice = self.one_of(key, [False, True], default, lambda on: [str(int(on)), str(on)])
        return replace(choice, limits={})

    def whole(self, key: str, low: int, high: int, default: int) -> Choice[int]:
        value = self.parsed(key, lambda text: _within(int, text, low, high), default)
        return Choice(key, value, str, {"min_value": low, "max_value": high})

    def wholes(self, key: str, low: int, high: int, default: list[int]) -> Choice[list[int]]:
        def parse(text: str) -> list[int]:
            return [_within(int, part, low, high) for part in text.split(",") if part != "none"]

        value = self.parsed(key, parse, default)
        return Choice(key, value, lambda numbers: ",".join(map(str, numbers)) or "none", {})

    def number(
        self,
        key: str,
        options: Iterable[float],
        default: float,
        low: float = 0,
        high: float = math.inf,
    ) -> Choice[float]:
        """One of `options`, which grow to hold any value between the bounds that a link gives."""
        value = self.parsed(
            key, lambda text: _within(float, text.replace(",", "."), low, high), default
        )
        offered = sorted({*map(float, options), float(value)})
        return Choice(key, value, exactly, {"options": offered})


def column_spellings(source: Source) -> Spellings:
    """How a link names a column. For an upload it writes the position, not the name."""
    return source.cache.get((source.key, column_spellings), lambda: _spell(source)).__getitem__


def _spell(source: Source) -> dict[str | None, list[str]]:
    columns = list(source.table.frame.columns)
    shorts = [split_unit(name)[0] for name in columns]
    spellings: dict[str | None, list[str]] = {None: ["none"]}
    for position, (column, short) in enumerate(zip(columns, shorts, strict=True), 1):
        is_taken = "," in short or short.isdigit() or short.casefold() in ("all", "none")
        is_readable = source.sample and len(columns) <= 50 and shorts.count(short) == 1
        first = short if is_readable and not is_taken else str(position)
        spellings[column] = [first, str(position), column, short]
    return spellings


def _named(texts: Sequence[str], options: Sequence[T], spellings: Spellings) -> list[T]:
    known = {text.casefold(): option for option in options for text in spellings(option)}
    known |= {spellings(option)[0].casefold(): option for option in options}
    if not known.keys() >= set(texts):
        offered = [spellings(option)[0] for option in options]
        raise _Misfit(f": the choice is among {listed(offered, 12)}" * (len(offered) > 1))
    return [known[text] for text in texts]


def _within(kind: Callable[[str], Any], text: str, low: float, high: float) -> Any:
    with contextlib.suppress(ValueError):
        if low <= (value := kind(text)) <= high:  # also false for NaN
            return value
    least, most = (figures(end, 6) for end in (low, high))
    raise _Misfit(f": it has to be a {'whole ' * (kind is int)}number from {least} to {most}")
