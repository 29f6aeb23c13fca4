"""Expanders that the address remembers, so that a link opens the same ones."""

import streamlit as st
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer

from regress_lab.ui.controls.choice import some_of
from regress_lab.ui.visitor import address

_NAMES = ("rows", "code", "parametric", "weights", "formula", "gallery")


def panel(name: str, label: str) -> ExpanderContainer:
    """Its `open` says whether costly content is needed."""
    opened, key = some_of("open", _NAMES, [], lambda each: [each]), f"open_{name}"

    def store() -> None:
        # Read afresh: a fragment may have opened another since this one was drawn.
        names = {*address.chosen().get("open", "").casefold().split(",")} - {name}
        names |= {name} if st.session_state[key] else set()
        address.update({"open": opened.spell([each for each in _NAMES if each in names])})

    st.session_state[key] = name in opened.value
    return st.expander(label, key=key, on_change=store)
