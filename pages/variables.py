import streamlit as st

from regress_lab.ui.controls.sidebar import data_shortcuts
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import show_screen

visit = open_page()
show_screen("variables", visit)
if len(visit.study.names) == 1:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "This dataset has only one variable. These have several to compare:", width="content"
        )
        data_shortcuts(("concrete", "stock"))
