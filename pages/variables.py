import streamlit as st

from regress_lab.ui.controls.sidebar import data_shortcuts
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.visitor import address
from regress_lab.views.screens import SCREENS

visit, screen = open_page(), SCREENS["variables"]
heading(screen.title, visit.study)
if len(visit.study.names) == 1:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("This dataset has only one variable. To compare several, try:", width="content")
        data_shortcuts(("concrete", "stock"))
show_view(screen.view(address.link(), visit))
