import streamlit as st

from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.explorer import explorer
from regress_lab.ui.views.knn_notes import against_the_line, in_scikit_learn, weights_compared

study = open_page().study
heading("What does k do?", study)
setup = explorer(study, "knn", in_scikit_learn)

with st.expander("Parametric against non-parametric"):
    against_the_line(setup)
panel = st.expander("Uniform against distance weights", key="compared", on_change="rerun")
if panel.open:
    with panel:
        weights_compared(study)
