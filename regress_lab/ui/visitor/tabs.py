"""A visitor's files belong to a browser tab, and so outlast a reload and a lost connection.

Each starts a new session. The tab then names its files by a secret key, which no address holds.
"""

import os
import threading
import time
from collections import Counter
from pathlib import Path

import streamlit as st

from regress_core import InputError
from regress_lab.ui.server import memory
from regress_lab.ui.visitor.files import OwnFiles, own_files, take_over

_in_the_tab = st.components.v2.component(
    "tab", js=Path(__file__).with_name("tab.js").read_text(encoding="utf-8")
)


def keep_seconds() -> int:
    """How long files wait for a tab that has gone."""
    minutes = os.environ.get("REGRESS_LAB_KEEP_MINUTES", "").strip() or "30"
    if not minutes.isdecimal():
        raise InputError(
            f"REGRESS_LAB_KEEP_MINUTES is {minutes!r}. Set it to a whole number, or unset it."
        )
    return 60 * int(minutes)


class Tabs:
    """The files of every tab, whether it is connected or away."""

    def __init__(self) -> None:
        self._by_key: dict[str, OwnFiles] = {}
        self._connections: Counter[str] = Counter()  # a duplicated tab shares its files
        self._left_at: dict[str, float] = {}  # the longest away comes first
        self._lock = threading.Lock()

    def find(self, key: str) -> OwnFiles | None:
        return self._by_key.get(key)

    def arrive(self, own: OwnFiles) -> None:
        with self._lock:
            self._by_key[own.key] = own
            self._connections[own.key] += 1
            self._left_at.pop(own.key, None)

    def leave(self, key: str) -> None:
        with self._lock:
            self._connections[key] -= 1
            if self._connections[key] == 0:
                del self._connections[key]
                self._left_at[key] = time.monotonic()

    def clear_away(self, seconds: float, most: int | None = None) -> int:
        """Clear the files of tabs that left so long ago, and return the number of tabs."""
        with self._lock:
            due = time.monotonic() - seconds
            keys = [key for key, left in self._left_at.items() if left <= due][:most]
            for key in keys:
                del self._left_at[key]
                self._by_key.pop(key).clear()
        return len(keys)


TABS = Tabs()


def make_room() -> bool:
    """Whether there is room. Those who left first give way, but a tab has time to reconnect."""
    while memory.is_nearly_full():
        if not TABS.clear_away(st.get_option("server.disconnectedSessionTTL"), most=10):
            return False
        memory.hand_back()
    return True


def meet_the_tab() -> None:
    """Give the tab its key or, in a new session, take the files that the tab names."""
    own = own_files()
    data = {"key": own.key if own.holds_files else None}
    said = _in_the_tab(key="unseen_tab", data=data, on_greeting_change=lambda: None).get("greeting")
    if isinstance(said, dict) and not own.holds_files:
        own = TABS.find(str(said.get("key"))) or own
        take_over(own)
    if own.holds_files:
        _stay(own.key, own)


@st.cache_resource(scope="session", max_entries=1, on_release=TABS.leave, show_spinner=False)
def _stay(key: str, _own: OwnFiles) -> str:
    """Streamlit releases a session's resources as soon as its connection ends."""
    TABS.arrive(_own)
    return key
