"""The next steps of a series: its history, the forecast and its band."""

import pandas as pd
import streamlit as st

from regress_lab.analysis.future import usual_steps
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import ADDED, Predictions
from regress_lab.player.markup import plain
from regress_lab.report.findings import forecast
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.live import show_chart
from regress_lab.ui.visitor import address
from regress_lab.wording import named

MOST_STEPS = 1_000


def forecast_view(analysis: Analysis) -> Predictions:
    later = analysis.asking("later")
    timeline = later.dataset.timeline
    assert timeline
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    count = show_choice(
        address.link().whole("next", 1, MOST_STEPS, usual_steps(later.dataset)),
        controls.number_input,
        "Steps to forecast",
        help="A step is the table's own: a month for monthly rows, a day for daily ones.",
        width=180,
    )
    rows, chart = later.next_rows(count), st.container()
    if needed := later.needed_in(rows):
        rows = _ask_for(rows, needed, f"future {later.study.key} {count}")
        if rows[needed].isna().to_numpy().any():
            chart.warning(
                f"This forecast depends on {plain(named(needed))}. Give their future values in "
                "the table below. Until then they are guessed, and the band is wider for it."
            )
    predictions = later.predict(rows)

    series = None
    if name := timeline.series:
        series = controls.selectbox(plain(name), rows[name].unique(), width=220)
    with chart:
        found = forecast(later, predictions, series)
        st.markdown(plain(found.words))
        show_chart(found.key, found.figure, found.alt)
        if predictions.added.iloc[:, ADDED.index("far_from_data")].any():
            st.caption("Some steps lie beyond what was tested, so their band may be too narrow.")
    return predictions


def _ask_for(rows: pd.DataFrame, needed: list[str], key: str) -> pd.DataFrame:
    return st.data_editor(
        rows,
        key=key,
        disabled=[name for name in rows if name not in needed],
        hide_index=True,
        height=min(38 + 35 * len(rows), 320),
        placeholder="",
    )
