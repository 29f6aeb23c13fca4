"""The visitor's choices, held as the text that the address bar shows.

A choice is parsed where its options are known. One that does not fit is dropped with a notice.
Links are stored by users: a key or spelling that has been released keeps its meaning.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from regress_lab.notation import exactly

T = TypeVar("T")

DATASET_KEYS = (
    *("rows", "noise", "target", "drop", "categories", "log", "split", "by", "test", "folds"),
    *("variable", "second", "scale", "neighbors", "k", "tau", "every", "query", "row"),
    *("grid", "sweep", "model", "typed"),
)
LASTING_KEYS = (
    *("data", "seed", "hide", "method", "loss", "weights", "degree", "kernel", "ridge"),
    *("choose", "home_k", "bias_k", "bias_tau", "dimensions", "lesson", "step", "open"),
)


def chosen() -> dict[str, str]:
    return st.session_state.setdefault("address.chosen", {})


def update(values: Mapping[str, str], *, forget: Iterable[str] = ()) -> None:
    """Change choices from a callback."""
    for key in forget:
        chosen().pop(key, None)
    chosen().update(values)
    st.session_state.setdefault("address.edited", set())


def suggest(defaults: Mapping[str, str]) -> None:
    """Give this page its own defaults. One that does not fit is passed over without a notice."""
    st.session_state["address.suggested"] = defaults


def notify(message: str) -> None:
    st.session_state.setdefault("address.notices", []).append(message)


def take_notices() -> list[str]:
    return st.session_state.pop("address.notices", [])


def read() -> None:
    """Follow a link, or the Back button. A page change empties the address: choices then stay."""
    suggest({})
    incoming = st.query_params.to_dict()
    # After an edit, the browser's copy of the address is the older of the two.
    if not incoming or "address.edited" in st.session_state:
        return
    chosen().clear()
    for key, text in incoming.items():
        if key.lower() in DATASET_KEYS + LASTING_KEYS:
            chosen()[key.lower()] = text
        else:
            notify(f"The link's “{key}” is not a setting, and was ignored.")


def write() -> None:
    st.session_state.pop("address.edited", None)
    if st.query_params.to_dict() != chosen():
        st.query_params.from_dict(chosen())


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
        **style: Any,
    ) -> T:
        """Draw the widget. Changing it forgets the choices that `resets` names."""
        if labels:
            style["format_func"] = labels.__getitem__

        def store() -> None:
            update({self.key: self.spell(st.session_state[self.key])}, forget=resets)
            st.session_state["address.edited"].add(self.key)

        # Echoing a value back would pull the thumb from under a held arrow key.
        just_sent = self.key in st.session_state.get("address.edited", ())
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
        return parse(st.session_state["address.suggested"][key].casefold())
    return default


Spellings = Callable[[Any], Sequence[str]]  # the first is written; all are read


def _plainly(option: Any) -> list[str]:
    return [str(option)]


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
