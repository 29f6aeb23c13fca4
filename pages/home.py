import streamlit as st

from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page, page_path
from regress_lab.ui.views.hero import hero

study = open_page().study
heading("Regress Lab", study)
st.markdown("Predict a number from the rows that resemble it. **Drag k**, and watch the curve.")
chart, ways_on = st.columns([7, 3], gap="large")
with chart:
    hero(study)

with ways_on.container(border=True):
    st.page_link(
        page_path("knn"),
        label="**Lesson 1: nearest neighbours**",
        icon=":material/scatter_plot:",
        query_params={"data": "stock", "k": "9"},
    )
    st.caption("Baselines, overfitting, and choosing k without cheating.")
with ways_on.container(border=True):
    st.page_link(
        page_path("lwr"),
        label="**Lesson 2: local lines**",
        icon=":material/line_curve:",
        query_params={"data": "weighted", "tau": "0.5", "query": "0"},
    )
    st.caption("A new straight line for every query, and the bandwidth τ.")
with ways_on.container(border=True):
    st.page_link(page_path("data"), label="**Your own file**", icon=":material/upload_file:")
    st.caption("From a table to a model, an honest error and predictions.")
