"""The next steps of a series: its history, the forecast and its band."""

import numpy as np
import pandas as pd
import streamlit as st

from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import ADDED, Predictions
from regress_lab.charts.forecast import forecast_chart
from regress_lab.player.markup import plain
from regress_lab.tables.variable import Variable, level_codes
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.live import show_chart
from regress_lab.ui.visitor import address
from regress_lab.wording import named

MOST_STEPS = 1_000


def forecast_view(analysis: Analysis) -> Predictions:
    later = analysis.asking("later")
    dataset, timeline = later.dataset, later.dataset.timeline
    assert timeline and dataset.times is not None
    usual = int(np.clip(len(np.unique(dataset.times)) // 10, 1, 24))
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    count = show_choice(
        address.link().whole("next", 1, MOST_STEPS, usual),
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

    past, future = np.ones(len(dataset.y), bool), np.ones(len(rows), bool)
    if name := timeline.series:
        shown = controls.selectbox(plain(name), rows[name].unique(), width=220)
        codes = level_codes(
            pd.concat([later.table.frame[name].iloc[dataset.rows], pd.Series([shown])])
        )
        past, future = codes[:-1] == codes[-1], (rows[name] == shown).to_numpy()
    clock = timeline.clock
    time = Variable(" and ".join(clock.columns) or "row", "date" if clock.is_calendar else "number")
    times = clock.read(rows) + (0 if clock.columns else dataset.times.max() + 1)
    history = dataset.times[past], dataset.outcome.to_user(dataset.y[past])
    answers = predictions.added.to_numpy(float).T[:3, future]
    with chart:
        error = later.led_by(predictions).off_by(later.model)
        st.markdown(plain(f"This forecast is typically off by {error}."))
        figure = forecast_chart(time, dataset.target, history, times[future], answers)
        show_chart("forecast", figure, "The history, the forecast and its 90% interval")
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
