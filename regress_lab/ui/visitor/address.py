"""The visitor's choices, held as the text that the address bar shows.

Links are stored by users: a key or spelling that has been released keeps its meaning.
"""

from collections.abc import Iterable, Mapping

import streamlit as st

from regress_lab.ui.visitor.marks import TABLE_KEYS

DATASET_KEYS = (
    *("rows", "noise", "target", "drop", "categories", "log", "split", "by", "test", "folds"),
    *("variable", "second", "scale", "neighbors", "k", "tau", "every", "query", "row"),
    *("grid", "sweep", "model", "typed"),
    *TABLE_KEYS,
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


def edited() -> set[str]:
    """The choices whose widgets started this run."""
    return st.session_state.get("address.edited", set())


def suggest(defaults: Mapping[str, str]) -> None:
    """Give this page its own defaults. One that does not fit is passed over without a notice."""
    st.session_state["address.suggested"] = defaults


def suggested() -> Mapping[str, str]:
    return st.session_state["address.suggested"]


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
