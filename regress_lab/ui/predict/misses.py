"""The rows that the model misses most, and its residuals against any variable."""

import numpy as np
import streamlit as st

from regress_lab.analysis.job import Analysis
from regress_lab.analysis.misses import worst_rows
from regress_lab.charts.verdict import residuals_against
from regress_lab.tables.variable import Variable
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.live import show_chart
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit
from regress_lab.views.link import column_spellings


def misses_view(visit: Visit, analysis: Analysis) -> None:
    score, without = analysis.in_full(analysis.model), visit.choices.without
    rows = worst_rows(analysis.table, analysis.dataset, [score, *filter(None, [analysis.test])])
    st.caption(
        "The rows that the model missed most when they were held out. Tick one only if it is "
        "wrong: leaving out a row that is merely hard makes the error look smaller than it is."
    )
    tick, key = "Leave out", f"worst_{without.spell(without.value)}"
    while tick in rows:
        tick += " "
    rows.insert(0, tick, rows.index.isin(without.value))

    def store() -> None:
        ticks = rows[tick].copy()
        for place, edit in st.session_state[key]["edited_rows"].items():
            ticks.iloc[int(place)] = edit[tick]
        address.update({without.key: without.spell(sorted(ticks.index[ticks]))})

    # Every miss gets the decimals that suit the typical one.
    places = int(np.clip(2 - np.floor(np.log10(score.error.rmse or 1)), 0, 12))
    numbers = st.column_config.NumberColumn(format=f"%.{places}f")
    for name in rows.select_dtypes("datetime"):
        rows[name] = rows[name].astype("str")  # which leaves out the time if it is always midnight
    st.data_editor(
        rows,
        key=key,
        on_change=store,
        disabled=["_index", *rows.columns[1:]],
        column_config={name: numbers for name in rows if name not in (*analysis.table.frame, tick)},
        height=min(38 + 35 * len(rows), 320),
        placeholder="",
    )
    _residuals(visit, analysis)


def _residuals(visit: Visit, analysis: Analysis) -> None:
    dataset, score = analysis.seen, analysis.in_full(analysis.model)
    options = [*dataset.names, None]
    usual = analysis.clock.columns[0] if analysis.clock and analysis.clock.columns else options[0]
    spell = column_spellings(visit.study.source)
    name = show_choice(
        address.link().one_of("against", options, usual if usual in options else None, spell),
        st.selectbox,
        "Residuals against",
        format_func=lambda name: name or "The order of the rows",
        placeholder="The order of the rows",
        help="A pattern here is something that the model has not caught.",
        width=280,
    )
    at = dataset.names.index(name) if name else None
    variable = Variable("row") if at is None else dataset.variables[at]
    x = (dataset.rows + 1).astype(float) if at is None else dataset.X[:, at]
    figure = residuals_against(analysis.table, dataset, score, variable, x[score.rows])
    show_chart("residuals_against", figure, "Residuals against one variable")
