from functools import partial

import streamlit as st

from regress_lab.player.markup import plain
from regress_lab.ui.controls.columns import column_controls, next_step, roles_table
from regress_lab.ui.controls.upload import upload_box
from regress_lab.ui.live import show_figure
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.visitor import address
from regress_lab.views.overview import facts, training_rows_csv
from regress_lab.views.screens import SCREENS

PREVIEW_CELLS = 20_000

visit = open_page()
study, source = visit.study, visit.study.source
heading(SCREENS["data"].title, study)
left, right = st.columns(2, gap="large")
with left:
    show_figure(facts(study, False))
    about = [source.sample.about] if source.sample else []
    st.caption(plain(" ".join([*about, *source.table.notes, *study.dataset.notes])))
with right:
    upload_box()
    if source.sample is None:
        next_step(visit)
column_controls(visit)
show_view(SCREENS["data"].view(address.link(), visit))
st.download_button(
    "Download the training rows",
    partial(training_rows_csv, study),
    "training-rows.csv",
    "text/csv",
    key="csv_grid",
    on_click="ignore",
    icon=":material/download:",
)

is_own = source.sample is None
roles = st.expander("How each column is used, and why", is_own, on_change="rerun")
if roles.open:
    with roles:
        roles_table(visit)
rows = st.expander("The first rows, as they were read", key="first_rows", on_change="rerun")
if rows.open:
    frame = source.table.frame
    first = frame.head(min(200, PREVIEW_CELLS // frame.shape[1]))
    rows.dataframe(first.set_axis(first.index + 1), placeholder="")
