import streamlit as st

from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.explorer import explorer
from regress_lab.ui.views.lwr_notes import formula, gallery

study = open_page().study
heading("What does τ do?", study)
setup = explorer(study, "lwr", formula)

panel = st.expander("A gallery: τ from 0.1 to 20", key="gallery", on_change="rerun")
if panel.open:
    with panel:
        gallery(setup)
