"""What is in a dataset: its size, its baseline and its scatter grid."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st

from regress_core.splits import sample_rows
from regress_lab.charts.overview import scatter_panel
from regress_lab.notation import figures
from regress_lab.studies.columns import most_promising, opens_on_promising
from regress_lab.studies.study import Study
from regress_lab.studies.tuning import score_mean
from regress_lab.ui.controls.choice import one_of
from regress_lab.ui.live import show_chart
from regress_lab.ui.text import plain
from regress_lab.ui.views.comments import typical_miss

PANELS_A_PAGE = 9
POINTS_A_PANEL = 850


def page_of(study: Study, key: str, size: int) -> Sequence[int]:
    """The positions of the variables to show; a wide table gets a control to page through."""
    count = len(study.names)
    if count <= size:
        return range(count)
    pages = {str(n + 1): range(count)[n * size :][:size] for n in range(math.ceil(count / size))}
    labels = {"top": f"The {size} most promising"}
    labels |= {
        name: f"{page[0] + 1} to {page[-1] + 1} of {count:,}" for name, page in pages.items()
    }
    name = one_of(key, list(labels), "top" if opens_on_promising(study) else "1").show(
        st.selectbox,
        "Variables shown",
        labels=labels,
        help="A quick screen of every variable, on the training rows, finds the most promising.",
        width=220,
    )
    return pages[name] if name in pages else most_promising(study, size)


def facts(study: Study, *, brief: bool = False) -> None:
    dataset = study.dataset
    with st.container(horizontal=True):
        st.metric("Rows", f"{len(dataset.y):,}", help="A row, or pattern, is one observation.")
        st.metric("Variables", f"{len(study.names):,}", help="The columns to predict from.")
        st.metric("Training rows", f"{len(dataset.train):,}")
        st.metric("Test rows", f"{study.test_rows:,}")
    train, test = score_mean(study)
    if math.isinf(train):
        st.markdown("The target is too large to square. Give it a larger unit, or a log scale.")
        return
    written = "{:.12g}".format if study.source.has_published_figures and not brief else figures
    miss = partial(typical_miss, dataset.outcome, "squared")
    tested = "" if test is None else f", test **{written(test)}**{miss(test)}"
    logged = "the log of " if dataset.outcome.log else ""
    st.markdown(
        f"The **baseline** always predicts the training mean of {logged}{plain(dataset.target)}. "
        f"Its mean squared error is: train **{written(train)}**{miss(train)}{tested}."
    )


def scatter_grid(study: Study) -> None:
    is_small = len(study.names) > 3
    grid = st.container(key="small_panels" if is_small else None)  # above its pages' control
    dataset, shown = study.dataset, page_of(study, "grid", PANELS_A_PAGE)
    rows = sample_rows(dataset.train, POINTS_A_PANEL)
    width = min(len(study.names), 3)
    for first in range(0, len(shown), width):
        for cell, index in zip(grid.columns(width), shown[first:], strict=False):
            panel = scatter_panel(dataset, index, rows, 210 if is_small else 340)
            with cell:
                show_chart(
                    f"scatter_{index + 1}", panel, f"Variable {index + 1} against the target"
                )
    some = "A sample of the" if len(rows) < len(dataset.train) else "The"
    grid.caption(f"{some} training rows: each variable against the target.")
