"""The visitor's link, kept in step with the address bar.

A slider tells the server nothing when it moves. `live.js` writes the new address into a hidden
field, which arrives with whatever starts the next run, also on another page or in a new session.
"""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from regress_lab.views.link import Link
from regress_lab.wording import exactly

_FIELD = "moved_address"
_link: ContextVar[Link] = ContextVar("link")  # a run has its own thread, and asks dozens of times


def link() -> Link:
    if (own := _link.get(None)) is None:
        _link.set(own := st.session_state.setdefault("address.link", Link()))
    return own


def chosen() -> dict[str, str]:
    return link().chosen


def update(values: Mapping[str, str], *, forget: Iterable[str] = ()) -> None:
    """Change choices from a callback."""
    catch_up()  # the sliders moved first
    for key in forget:
        chosen().pop(key, None)
    chosen().update(values)
    st.session_state.setdefault("address.edited", set())


def edited() -> set[str]:
    """The choices whose widgets started this run."""
    return st.session_state.get("address.edited", set())


def notify(message: str) -> None:
    link().notices.append(message)


def take_notices() -> list[str]:
    taken, link().notices = link().notices, []
    return taken


def read() -> None:
    """Follow a link, or the Back button. A page change empties the address: choices then stay."""
    st.text_area("Address", key=_FIELD, on_change="ignore")
    link().suggested, incoming = {}, st.query_params.to_dict()
    # After an edit, the browser's copy of the address is the older of the two.
    if incoming and incoming != chosen() and "address.edited" not in st.session_state:
        if chosen():
            _take_moves()  # they belong to the screen that was left
        # The history holds screens from before the test error was hidden. Only Reveal may show it.
        hiding = {"hide": "1"} if link().flag("hide").value else {}
        link().follow(incoming | hiding)
    if edited():
        link().is_new = False
    catch_up()
    st.session_state["address.sliders"] = {}


def write() -> None:
    is_edited = st.session_state.pop("address.edited", None) is not None
    if is_edited or st.query_params.to_dict() != chosen():
        st.query_params.from_dict(chosen())


def put_slider(key: str, value: Any) -> None:
    st.session_state[key] = st.session_state["address.sliders"][key] = value


def catch_up() -> None:
    """Take in what the sliders did since the last run. A fragment must then `write`."""
    if moves := _take_moves():
        chosen().update(moves)
        st.session_state.setdefault("address.edited", set())


def _take_moves() -> dict[str, str]:
    state, moves = st.session_state, {}
    shown = state.get("address.sliders", {})
    for key, value in shown.items():  # these serve where no script runs, as under AppTest
        if state.get(key, value) != value:
            shown[key], moves[key] = state[key], exactly(state[key])
    if (text := state.get(_FIELD, "")) != state.get("address.field", ""):
        state["address.field"] = text
        _, sliders, query = (text + "  ").split(" ")[:3]
        # Streamlit keeps a frame's `embed` settings to itself.
        moved = {key: value for key, value in parse_qsl(query) if not key.startswith("embed")}
        own = {key: moved.pop(key) for key in sliders.split(",") if key in moved}
        if moved.items() <= chosen().items():  # a new session may hear of a screen long left
            moves |= own
    return moves
