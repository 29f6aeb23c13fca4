import streamlit as st

from regress_lab.ui.controls.upload import upload_box
from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.text import plain
from regress_lab.ui.views.columns import column_controls, next_step, roles_table
from regress_lab.ui.views.overview import facts, scatter_grid

PREVIEW_CELLS = 20_000

visit = open_page()
study, source = visit.study, visit.study.source
heading("What is in the data?", study)
left, right = st.columns(2, gap="large")
with left:
    facts(study)
    about = [source.sample.about] if source.sample else []
    st.caption(plain(" ".join([*about, *source.table.notes, *study.dataset.notes])))
with right:
    upload_box()
    if source.sample is None:
        next_step(visit)
column_controls(visit)
scatter_grid(study)

with st.expander("Columns: each one's role, and why", expanded=source.sample is None):
    roles_table(visit)
with st.expander("The first rows, as they were read"):
    frame = source.table.frame
    first = frame.head(min(200, PREVIEW_CELLS // frame.shape[1]))
    st.dataframe(first.set_axis(first.index + 1), placeholder="")
