"""How each variable acts, and which matter most."""

import streamlit as st

from regress_lab.analysis.job import Analysis
from regress_lab.analysis.verdict import CLEARLY_WORSE
from regress_lab.charts.effects import ABOUT_EFFECTS
from regress_lab.player.chart import Chart
from regress_lab.player.figure import LiveFigure
from regress_lab.player.markup import plain
from regress_lab.report.findings import Finding, findings
from regress_lab.ui.live import show_figure

_IN_A_ROW = 3


def effects_view(analysis: Analysis) -> None:
    found = analysis.study.remember(
        ("findings", analysis.model), lambda: _drawn(analysis), "Drawing"
    )
    if analysis.verdict.standings["mean"] != CLEARLY_WORSE:
        st.info("No model clearly beats the mean here, so what follows may be mere noise.")
    st.caption(ABOUT_EFFECTS)
    for index, (words, figure) in enumerate(found["effects"]):
        if index % _IN_A_ROW == 0:
            places = st.columns(_IN_A_ROW, gap="medium", vertical_alignment="bottom")
        with places[index % _IN_A_ROW]:
            st.markdown(plain(words))
            show_figure(figure)
    titles = {"importance": "Which variables matter", "interaction": "Two that act together"}
    for place, (kind, title) in zip(st.columns(2, gap="large"), titles.items(), strict=True):
        for words, figure in found[kind]:
            with place:
                st.subheader(title, anchor=False)
                show_figure(figure)
                st.caption(plain(words))


def _drawn(analysis: Analysis) -> dict[str, list[tuple[str, LiveFigure]]]:
    def live(each: Finding) -> tuple[str, LiveFigure]:
        return each.words, LiveFigure([Chart.of(each.key, each.figure, each.alt)])

    return {kind: [live(each) for each in some] for kind, some in findings(analysis).items()}
