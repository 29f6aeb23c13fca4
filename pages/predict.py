import streamlit as st

from regress_lab.ui.predict.tabs import predict_tabs
from regress_lab.ui.predict.takeaway import downloads, settings_loader
from regress_lab.ui.predict.verdict import verdict_view
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import heading

visit = open_page()
study = visit.study
is_handed_over = bool(study.source.known)
heading("What does this model predict?" if is_handed_over else "Which model should I trust?", study)
# Whoever opens a saved model has come to predict, so there the form comes first.
answer, details = (st.container(), st.container())[:: -1 if is_handed_over else 1]
with answer:
    analysis, lead = verdict_view(visit)
with details:
    predictions = predict_tabs(visit, analysis, lead)

st.header("Take it away", anchor=False)
downloads(study.source, analysis, lead, predictions)
settings_loader(study.source)
