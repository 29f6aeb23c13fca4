"""One setting, parsed from the address where its options are known, and shown as a widget.

A value that does not fit is dropped with a notice.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from regress_lab.notation import exactly, split_unit
from regress_lab.studies.study import Source
from regress_lab.ui.visitor.address import chosen, edited, notify, suggested, update

T = TypeVar("T")


@dataclass(frozen=True)
class Choice(Generic[T]):
    """One setting's current value, and the means to show it as a widget."""

    key: str
    value: T
    spell: Callable[[T], str]
    limits: Mapping[str, Any]  # the widget's options, or its bounds

    def show(
        self,
        widget: Callable[..., Any],
        label: str,
        *,
        labels: Mapping[Any, str] | None = None,
        resets: Iterable[str] = (),
        then: Callable[[T], None] | None = None,
        **style: Any,
    ) -> T:
        """Draw the widget. A change forgets the choices that `resets` names, and calls `then`."""
        if labels:
            style["format_func"] = labels.__getitem__

        def store() -> None:
            update({self.key: self.spell(st.session_state[self.key])}, forget=resets)
            edited().add(self.key)
            if then:
                then(st.session_state[self.key])

        # Echoing a value back would pull the thumb from under a held arrow key.
        just_sent = self.key in edited()
        if not just_sent or st.session_state.get(self.key) != self.value:
            st.session_state[self.key] = self.value
        widget(label, key=self.key, on_change=store, **self.limits, **style)
        return self.value


def _parsed(key: str, parse: Callable[[str], T], default: T) -> T:
    if key in chosen():
        try:
            return parse(chosen()[key].strip().casefold())
        except (KeyError, ValueError):
            notify(f"“{key}={chosen().pop(key)}” does not fit here, so the default is shown.")
    with contextlib.suppress(KeyError, ValueError):
        return parse(suggested()[key].casefold())
    return default


Spellings = Callable[[Any], Sequence[str]]  # the first is written; all are read


def _plainly(option: Any) -> list[str]:
    return [str(option)]


def column_spellings(source: Source) -> Spellings:
    """How a link names a column. For an upload it writes the position, not the name."""
    columns = source.table.frame.columns
    shorts = (
        [split_unit(name)[0] for name in columns] if source.sample and len(columns) <= 50 else []
    )

    def spellings(column: str | None) -> list[str]:
        if column is None:
            return ["none"]
        position, short = str(columns.get_loc(column) + 1), split_unit(column)[0]
        is_taken = "," in short or short.isdigit() or short.casefold() in ("all", "none")
        is_readable = shorts.count(short) == 1 and not is_taken
        return [short if is_readable else position, position, column, short]

    return spellings


def _by_spelling(options: Sequence[T], spellings: Spellings) -> dict[str, T]:
    aliases = {text.casefold(): option for option in options for text in spellings(option)}
    return aliases | {spellings(option)[0].casefold(): option for option in options}


def one_of(
    key: str, options: Sequence[T], default: T, spellings: Spellings = _plainly
) -> Choice[T]:
    value = _parsed(key, lambda text: _by_spelling(options, spellings)[text], default)
    return Choice(key, value, lambda option: spellings(option)[0], {"options": options})


def some_of(
    key: str, options: Sequence[T], default: list[T], spellings: Spellings
) -> Choice[list[T]]:
    def parse(text: str) -> list[T]:
        known = _by_spelling(options, spellings)
        return [] if text == "none" else [known[part] for part in text.split(",")]

    def spell(values: list[T]) -> str:
        return ",".join(spellings(value)[0] for value in values) or "none"

    return Choice(key, _parsed(key, parse, default), spell, {"options": options})


def flag(key: str, default: bool = False) -> Choice[bool]:
    known = {"1": True, "true": True, "0": False, "false": False}
    return Choice(key, _parsed(key, known.__getitem__, default), lambda on: str(int(on)), {})


def _within(value: Any, low: float, high: float) -> Any:
    if not low <= value <= high:  # also false for NaN
        raise ValueError(value)
    return value


def whole(key: str, low: int, high: int, default: int) -> Choice[int]:
    value = _parsed(key, lambda text: _within(int(text), low, high), default)
    return Choice(key, value, str, {"min_value": low, "max_value": high})


def number(
    key: str, options: Iterable[float], default: float, low: float = 0, high: float = math.inf
) -> Choice[float]:
    """One of `options`, which grow to hold any value between the bounds that a link gives."""
    value = _parsed(key, lambda text: _within(float(text.replace(",", ".")), low, high), default)
    listed = sorted({*map(float, options), float(value)})
    return Choice(key, value, exactly, {"options": listed})
