"""A view on the page: its heading, controls, figures and panels."""

from collections.abc import Callable, Sequence

import streamlit as st

from regress_lab.player.figure import LiveFigure
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.study import Study
from regress_lab.ui.controls.choice import show_controls
from regress_lab.ui.controls.sidebar import data_shortcuts
from regress_lab.ui.live import rerun_on_release, show_figure
from regress_lab.ui.visitor import address
from regress_lab.views.blocks import PANELS, Controls, Lookup, Panel, View, open_panels
from regress_lab.views.data_choices import SHORTCUTS, Visit
from regress_lab.views.knob import position_of
from regress_lab.views.screens import SCREENS, about_rows


def show_screen(name: str, visit: Visit) -> None:
    heading(SCREENS[name].title, visit.study, SCREENS[name].about)
    show_view(SCREENS[name].view(address.link(), visit))


def heading(question: str, study: Study, about: Callable[[Study], str] = about_rows) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.title(question, anchor=False, width="content")
        st.caption(about(study), width="content")
        if study.hidden_test_rows and about is about_rows:
            st.button(
                "Reveal the test error",
                icon=":material/visibility:",
                on_click=lambda: address.update({}, forget=["hide"]),
            )


def show_view(view: View) -> None:
    panels = []
    for block in view:
        if isinstance(block, Controls):
            show_controls(block)
        elif isinstance(block, LiveFigure):
            show_figure(block)
        else:
            panels.append(block)
    if panels:
        _show_panels(panels)


@st.fragment
def _show_panels(panels: Sequence[Panel | Lookup]) -> None:
    """In a fragment, so that opening one leaves the charts, and their zoom, alone."""
    address.catch_up()
    opened = open_panels(address.link()).value
    for panel in panels:
        key = f"open_{panel.name}"
        st.session_state[key] = panel.name in opened
        inside = st.expander(panel.label, key=key, on_change=_store, args=(panel.name,))
        if panel.name in opened:
            with inside:
                _fill(panel)
    address.write()


def _store(name: str) -> None:
    opened = open_panels(address.link())
    names = {*opened.value, name} if st.session_state[f"open_{name}"] else {*opened.value} - {name}
    address.update({"open": opened.spell([each for each in PANELS if each in names])})


def _fill(panel: Panel | Lookup) -> None:
    if isinstance(panel, Panel):
        show_figure(panel.figure())
        return
    rerun_on_release()
    found = panel.at(position_of(address.link(), panel.follows))
    st.markdown(found.caption)
    if found.table is not None:
        st.dataframe(found.table, placeholder="")
        st.download_button(
            "Download all the rows",
            lambda: to_csv(found.every_row().reset_index()),
            f"{panel.name}.csv",
            "text/csv",
            key=f"download_{panel.name}",
            icon=":material/download:",
            on_click="ignore",
        )


def show_explorer(name: str, visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading_row"):
        heading(SCREENS[name].title, visit.study)
        data_shortcuts(SHORTCUTS)
    show_view(SCREENS[name].view(address.link(), visit))
