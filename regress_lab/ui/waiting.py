"""What a visitor sees while a result is computed."""

import contextlib
import time
from collections.abc import Iterator

import streamlit as st

from regress_core.scoring import Progress
from regress_lab.studies.study import Source, Study
from regress_lab.tables.samples import BUILT_IN

PROGRESS_SLOT = "progress slot"


@contextlib.contextmanager
def on_the_page(doing: str) -> Iterator[Progress]:
    """A spinner in place and, for slow work, a bar across the top of the window."""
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


def sample_study(name: str) -> Study:
    """A built-in sample with its own settings, whatever the visitor has chosen."""
    return Source.of_sample(BUILT_IN[name], on_the_page).study()
