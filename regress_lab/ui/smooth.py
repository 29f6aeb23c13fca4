"""The files that a visitor takes from /smooth, as the slider stands."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from regress_lab.smoothing.job import Smooth
from regress_lab.smoothing.printing import DPI, SIZES, PageLayout
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.study import Study
from regress_lab.ui.live import rerun_on_release
from regress_lab.ui.visitor import address
from regress_lab.views.smooth import choose_smoothing


@st.fragment
def smooth_downloads(study: Study) -> None:
    address.catch_up()
    rerun_on_release()
    result = choose_smoothing(address.link(), study).at(address.link())
    st.header("Take it away", anchor=False)
    figure: Callable[[str], bytes] = partial(result.figure, **_layout(result))
    files: dict[str, tuple[str, Callable[[], bytes], str]] = {
        "SVG": ("smooth.svg", partial(figure, "svg"), "Sharp at any size, with editable text."),
        "PNG": ("smooth.png", partial(figure, "png"), f"At {DPI} dots an inch, for print."),
        "PDF": ("smooth.pdf", partial(figure, "pdf"), "Sharp at any size, for LaTeX."),
        "Curve CSV": ("smooth.csv", lambda: to_csv(result.curve), "The curve and its bands."),
        "Rows CSV": ("rows.csv", lambda: to_csv(result.rows), "Each row's fit and residual."),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, (name, write, about) in files.items():
            style: Any = {"help": about, "on_click": "ignore", "icon": ":material/download:"}
            st.download_button(label, write, name, key=f"download_{name}", **style)
        previews = st.toggle("Preview the figure", key="smooth_preview")
    if previews:
        st.image(figure("png"), width=700, alt="The figure, as it will download")
    address.write()


def _layout(result: Smooth) -> dict[str, Any]:
    """Labels may say what a table holds, so they stay out of the link."""
    usual, chosen = PageLayout(), dict[str, Any]()
    with st.container(horizontal=True):
        chosen["title"] = st.text_input("Title", key="smooth_title", width=260)
        for axis, variable in ("x", result.groups.x), ("y", result.groups.y):
            key = f"smooth_{axis}_{variable.name}"  # another column starts from its own name
            chosen[f"{axis}_label"] = st.text_input(
                f"Label of {axis}", variable.name, key=key, width=180
            )
        for name in "width", "height":
            label, size = f"{name.capitalize()}, cm", getattr(usual, name)
            chosen[name] = st.number_input(
                label, *SIZES, size, 0.5, "%g", f"smooth_{name}", width=120
            )
    return chosen
