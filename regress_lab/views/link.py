"""A screen's choices, held as the text that the address bar shows.

Each is parsed where its options are known. A value that does not fit is dropped with a notice.
Links are stored by users: a key or spelling that has been released keeps its meaning.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from regress_lab.notation import exactly, split_unit
from regress_lab.studies.study import Source
from regress_lab.views.marks import TABLE_KEYS

T = TypeVar("T")
Spellings = Callable[[Any], Sequence[str]]  # the first is written; all are read

DATASET_KEYS = (
    *("rows", "noise", "target", "drop", "categories", "log", "split", "by", "test", "folds"),
    *("variable", "second", "scale", "neighbors", "k", "tau", "every", "query", "row"),
    *("grid", "sweep", "model", "typed", "typos", "without", "tab", "next", "against"),
    *("x", "y", "group", "smoothness", "pins"),
    *TABLE_KEYS,
)
LASTING_KEYS = (
    *("resist", "prediction", "slope", "robust", "overlay"),
    *("data", "seed", "hide", "method", "loss", "weights", "degree", "kernel", "ridge"),
    *("choose", "home_k", "bias_k", "bias_tau", "dimensions", "lesson", "step", "open"),
)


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


def _plainly(option: Any) -> list[str]:
    return [str(option)]


@dataclass
class Link:
    chosen: dict[str, str] = field(default_factory=dict)
    # A screen's own defaults. One that does not fit is passed over without a notice.
    suggested: Mapping[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def follow(self, settings: Mapping[str, str]) -> None:
        """Replace every choice."""
        self.chosen.clear()
        for key, text in settings.items():
            if key.lower() in DATASET_KEYS + LASTING_KEYS:
                self.chosen[key.lower()] = text
            else:
                self.notices.append(f"The link's “{key}” is not a setting, and was ignored.")

    def _parsed(self, key: str, parse: Callable[[str], T], default: T) -> T:
        if key in self.chosen:
            try:
                return parse(self.chosen[key].strip().casefold())
            except (KeyError, ValueError):
                given = f"{key}={self.chosen.pop(key)}"
                self.notices.append(f"“{given}” does not fit here, so the default is shown.")
        with contextlib.suppress(KeyError, ValueError):
            return parse(self.suggested[key].casefold())
        return default

    def one_of(
        self, key: str, options: Sequence[T], default: T, spellings: Spellings = _plainly
    ) -> Choice[T]:
        value = self._parsed(key, lambda text: _by_spelling(options, spellings)[text], default)
        return Choice(key, value, lambda option: spellings(option)[0], {"options": options})

    def some_of(
        self, key: str, options: Sequence[T], default: list[T], spellings: Spellings
    ) -> Choice[list[T]]:
        def parse(text: str) -> list[T]:
            known = _by_spelling(options, spellings)
            return [] if text == "none" else [known[part] for part in text.split(",")]

        def spell(values: list[T]) -> str:
            return ",".join(spellings(value)[0] for value in values) or "none"

        return Choice(key, self._parsed(key, parse, default), spell, {"options": options})

    def flag(self, key: str, default: bool = False) -> Choice[bool]:
        known = {"1": True, "true": True, "0": False, "false": False}
        return Choice(
            key, self._parsed(key, known.__getitem__, default), lambda on: str(int(on)), {}
        )

    def whole(self, key: str, low: int, high: int, default: int) -> Choice[int]:
        value = self._parsed(key, lambda text: _within(int(text), low, high), default)
        return Choice(key, value, str, {"min_value": low, "max_value": high})

    def wholes(self, key: str, low: int, high: int, default: list[int]) -> Choice[list[int]]:
        def parse(text: str) -> list[int]:
            return [_within(int(part), low, high) for part in text.split(",") if part != "none"]

        value = self._parsed(key, parse, default)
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
        value = self._parsed(
            key, lambda text: _within(float(text.replace(",", ".")), low, high), default
        )
        listed = sorted({*map(float, options), float(value)})
        return Choice(key, value, exactly, {"options": listed})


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


def _by_spelling(options: Sequence[T], spellings: Spellings) -> dict[str, T]:
    aliases = {text.casefold(): option for option in options for text in spellings(option)}
    return aliases | {spellings(option)[0].casefold(): option for option in options}


def _within(value: Any, low: float, high: float) -> Any:
    if not low <= value <= high:  # also false for NaN
        raise ValueError(value)
    return value
