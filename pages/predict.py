import streamlit as st

from regress_lab.ui.predict.predictions import predictions_view
from regress_lab.ui.predict.takeaway import downloads, settings_loader
from regress_lab.ui.predict.verdict import columns_view, verdict_view
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import heading

visit = open_page()
study = visit.study
heading("Which model should I trust?", study)
analysis, lead = verdict_view(visit)

st.header("Predict new rows", anchor=False)
predictions = predictions_view(analysis, lead)
left, right = st.columns(2, gap="large")
with left:
    st.header("Which columns matter", anchor=False)
    columns_view(lead)
with right:
    st.header("Take it away", anchor=False)
    downloads(study.source, lead, predictions)
    settings_loader(study.source)
