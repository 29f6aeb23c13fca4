"""The three costs of a miss."""

import streamlit as st

from regress_lab.charts.validation import costs_figure
from regress_lab.ui.live import show_chart


def costs() -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with left:
        show_chart("costs", costs_figure(target=2), "Three costs against the error")
    right.markdown(
        "A cost says how much a miss matters. The **squared** cost punishes large misses more than "
        "the **absolute** one. The third, s²(s − ŝ)², makes the same miss dearer "
        "when the true value s is large. Choose one as *Error* under *Options*, and the error "
        "curves use it."
    )
