"""The verdict, its charts and cautions, and the columns that matter."""

from typing import get_args

import streamlit as st

from regress_core import InputError
from regress_lab.analysis.candidates import TITLES
from regress_lab.analysis.cautions import Caution
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.verdict import CLEARLY_WORSE, with_unit
from regress_lab.charts import verdict as charts
from regress_lab.player.markup import plain
from regress_lab.settings import ModelChoice, Settings
from regress_lab.studies.study import Source, Study
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.controls.columns import is_guessed, target_control
from regress_lab.ui.controls.sidebar import adopt
from regress_lab.ui.live import show_chart
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit

_COMPARISON = "The validation error of each of five models"
_REMEDIES = {"time": "Split by time", "groups": "Split by group", "giveaway": "Leave out"}
_METHOD = (
    "Errors are root mean squared errors (RMSE), ± one standard error. Every model met the same "
    "folds of the training rows, and was prepared and tuned inside each fold. Whether a lead is "
    "beyond the noise is judged row by row, so overlapping bars can still differ."
)


def verdict_view(visit: Visit) -> Analysis:
    study = visit.study
    words, picker = st.columns([3, 1], gap="medium")
    target_control(visit, picker)
    if is_guessed(visit):
        picker.caption(":orange[:material/warning:] **This target is a guess.** Check it.")
    model = show_choice(
        address.link().one_of("model", get_args(ModelChoice), study.source.defaults.model),
        picker.selectbox,
        "Predict with",
        format_func=({"recommended": "Recommended"} | TITLES).__getitem__,
        help="The model behind the test error, the two scatter charts and the predictions.",
    )
    analysis = _held_analysis(study, model)
    headline, reasons, working = words.empty(), words.empty(), words.container()
    bars, fitted, missed = st.columns([4, 3, 3])
    bars.caption("**Error on held-out rows**", help=_METHOD)
    slot = bars.empty()
    with working:
        for name in [name for name in TITLES if name not in analysis.scores]:
            headline.markdown("## Comparing five models…", anchors=False)
            analysis.score(name)
            with slot.container():
                growing = charts.comparison(analysis.dataset, analysis.scores)
                show_chart(f"comparison_{name}", growing, _COMPARISON)

    dataset, verdict, score = analysis.dataset, analysis.verdict, analysis.in_full(analysis.model)
    headline.markdown(f"## {_unbroken(verdict.headline)}", anchors=False)
    with slot.container():
        comparison = charts.comparison(dataset, verdict.scores, verdict.recommended)
        show_chart("comparison", comparison, _COMPARISON)
    with fitted:
        st.caption(f"**{score.title}: predicted against actual**")
        figure = charts.predicted_against_actual(dataset, score)
        show_chart("predicted", figure, "Held-out predictions against the actual values")
    with missed:
        st.caption("**Its residuals**")
        show_chart("residuals", charts.residuals(dataset, score), "Residuals against predictions")
    with working:
        reasons.markdown(_unbroken(" ".join(analysis.sentences())))
    for caution in analysis.cautions:
        _warn(study.source, analysis, caution)
    if notes := [*dataset.notes, *verdict.notes]:
        st.caption(plain(" ".join(notes)))
    return analysis


def _held_analysis(study: Study, model: ModelChoice) -> Analysis:
    """The visitor keeps their last analysis, since a large fit may not stay in the cache."""
    key, analysis = st.session_state.get("analysis", (None, None))
    if key != (study.key, model):
        analysis = Analysis(study, model)
        st.session_state["analysis"] = (study.key, model), analysis
    return analysis


def _unbroken(text: str) -> str:
    return plain(text).replace(" ± ", "\u00a0±\u00a0")


def _warn(source: Source, analysis: Analysis, caution: Caution) -> None:
    estimates = (
        f"- {plain(question)} **{_unbroken(with_unit(analysis.dataset, error))}**"
        for question, error in caution.answers.items()
    )
    finding = f"**This error may flatter.** {plain(caution.finding)} {plain(caution.advice)}"
    st.warning("\n".join([finding, *estimates]), icon=":material/warning:")
    if caution.remedy:
        label, key = _REMEDIES[caution.kind], f"remedy_{caution.kind}"
        st.button(label, key=key, on_click=_follow, args=(source, caution.remedy))


def _follow(source: Source, remedy: Settings) -> None:
    try:
        adopt(source, remedy)
    except InputError as error:
        address.notify(str(error))


def columns_view(analysis: Analysis) -> None:
    if len(analysis.dataset.variables) == 1:
        st.markdown(f"There is only one variable: {plain(analysis.dataset.variables[0].name)}.")
        return
    show_chart("columns", charts.importances(analysis.importances), "Each column's share")
    st.caption(charts.ABOUT_SHARES)
    if analysis.verdict.standings["mean"] != CLEARLY_WORSE:
        st.caption("No model clearly beats the mean here, so these shares may be mere noise.")
