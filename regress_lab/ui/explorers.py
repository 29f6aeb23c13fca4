"""The pages of k-NN and LWR: a screen, with other datasets one press away."""

import streamlit as st

from regress_lab.ui.controls.sidebar import data_shortcuts
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import SHORTCUTS, Visit
from regress_lab.views.screens import SCREENS


def show_explorer(name: str, visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading_row"):
        heading(SCREENS[name].title, visit.study)
        data_shortcuts(SHORTCUTS)
    show_view(SCREENS[name].view(address.link(), visit))
