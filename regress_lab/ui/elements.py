"""Small things that any page may show: an error, a wait, or a script of our own."""

import contextlib
import time
from collections.abc import Iterator

import streamlit as st

from regress_core.engine import Progress
from regress_lab.player.markup import plain
from regress_lab.ui.server.internals import is_in_a_run

PROGRESS_SLOT = "progress slot"


@contextlib.contextmanager
def on_the_page(doing: str) -> Iterator[Progress]:
    """A spinner in place and, for slow work, a bar across the top of the window."""
    if not is_in_a_run():
        yield lambda fraction: None
        return
    due, bar = time.monotonic() + 0.5, None

    def report(fraction: float) -> None:
        nonlocal due, bar
        if time.monotonic() > due:
            bar = st.session_state[PROGRESS_SLOT].progress(min(fraction, 1.0))
            due = time.monotonic() + 0.2

    with st.spinner(f"{doing}…", show_time=True):
        yield report
    if bar:
        bar.empty()


def show_error(error: object) -> None:
    st.error(plain(error), icon=":material/error:")


def run_script(key: str, script: str) -> None:
    """Run JavaScript in the page, and again whenever its text changes."""
    with st.container(key=f"unseen_{key}"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
