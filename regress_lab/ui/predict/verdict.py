"""The verdict, its charts and cautions, and the columns that matter."""

import time
from dataclasses import replace
from typing import get_args

import streamlit as st

from regress_core import InputError
from regress_lab.analysis.candidates import TITLES
from regress_lab.analysis.cautions import Caution
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.questions import in_words
from regress_lab.analysis.sentences import about_the_question, about_the_verdict
from regress_lab.analysis.verdict import with_unit
from regress_lab.charts import verdict as charts
from regress_lab.player.chart import Chart
from regress_lab.player.figure import LiveFigure
from regress_lab.player.markup import plain
from regress_lab.settings import ModelChoice, Settings
from regress_lab.studies.study import Source, Study
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.controls.columns import is_guessed, target_control
from regress_lab.ui.controls.sidebar import adopt
from regress_lab.ui.live import show_chart, show_figure
from regress_lab.ui.predict.predictions import uploaded_predictions
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import own_files
from regress_lab.views.data_choices import Visit

_COMPARISON = "The validation error of each model"
_PARAGRAPHS = about_the_verdict, about_the_question
_QUESTION = "question"
_METHOD = (
    "Each bar is a root mean squared error (RMSE): the size of a typical miss, ± one standard "
    "error. Every model predicted the same held-out rows, without seeing them first. Models are "
    "compared row by row, so one can be clearly better even where the bars overlap."
)


def verdict_view(visit: Visit) -> tuple[Analysis, Analysis]:
    """The table's own analysis, and the one on screen, which new rows may have chosen."""
    study = visit.study
    words, picker = st.columns([3, 1], gap="medium")
    target_control(visit, picker)
    if is_guessed(visit) and not study.source.known:
        picker.caption(":orange[:material/warning:] **This target is a guess.** Check it.")
    choice = address.link().one_of("model", get_args(ModelChoice), study.source.defaults.model)
    analysis = _held_analysis(study, choice.value)
    offered = [name for name in TITLES if name in (*analysis.titles, choice.value)]
    show_choice(
        replace(choice, limits={"options": ["recommended", *offered]}),
        picker.selectbox,
        "Predict with",
        format_func=({"recommended": "Recommended"} | TITLES).__getitem__,
        help="The model behind the test error, the two scatter charts and the predictions.",
    )
    headline, reasons, working = words.empty(), words.empty(), words.container()
    bars, fitted, missed = st.columns([4, 3, 3])
    bars.caption("**Error on held-out rows**", help=_METHOD)
    slot = bars.empty()
    with working:
        patience = time.monotonic() + 0.3  # scores that are known already need no chart
        for name in [name for name in analysis.titles if name not in analysis.scores]:
            analysis.score(name)
            if time.monotonic() > patience:
                headline.markdown("## Comparing the models…", anchors=False)
                growing = charts.comparison(analysis.dataset, analysis.scores, analysis.titles)
                with slot.container():
                    show_chart(f"comparison_{name}", growing, _COMPARISON)
        uploaded = uploaded_predictions(analysis)
        lead = analysis.led_by(uploaded) if uploaded else analysis
        headline.markdown(f"## {_unbroken(lead.verdict.headline)}", anchors=False)
        figures = _figures(lead)
    with slot.container():
        show_figure(figures["comparison"])
    with fitted:
        st.caption(f"**{TITLES[lead.model]}: predicted against actual**")
        show_figure(figures["predicted"])
    with missed:
        st.caption("**Its residuals**")
        show_figure(figures["residuals"])
    with working:
        reasons.markdown("\n\n".join(_unbroken(" ".join(about(lead))) for about in _PARAGRAPHS))
        _question_control(study.source, lead)
    for caution in lead.cautions:
        _warn(study.source, lead, caution)
    if notes := [*lead.dataset.notes, *lead.verdict.notes]:
        st.caption(plain(" ".join(notes)))
    if len(lead.dataset.typos) or (visit.choices.typos.value and not study.source.sample):
        show_choice(visit.choices.typos, st.toggle, "Fit the rows that look mistyped too")
    return analysis, lead


def _held_analysis(study: Study, model: ModelChoice) -> Analysis:
    """The visitor keeps their last analysis, since a large fit may not stay in the cache."""
    held = own_files().analysis
    if held is None or (held.study.key, held.dataset.settings.model) != (study.key, model):
        held = own_files().analysis = Analysis(study, model)
    return held


def _figures(analysis: Analysis) -> dict[str, LiveFigure]:
    def draw() -> dict[str, LiveFigure]:
        dataset, verdict, score = (
            analysis.dataset,
            analysis.verdict,
            analysis.in_full(analysis.model),
        )
        comparison = charts.comparison(
            dataset, verdict.scores, analysis.titles, verdict.recommended
        )
        predicted = charts.predicted_against_actual(analysis.table, dataset, score)
        drawn = {
            "comparison": (comparison, _COMPARISON),
            "predicted": (predicted, "Held-out predictions against the actual values"),
            "residuals": (
                charts.residuals(analysis.table, dataset, score),
                "Residuals against predictions",
            ),
        }
        return {key: LiveFigure([Chart.of(key, *each)]) for key, each in drawn.items()}

    return analysis.study.remember(("verdict charts", analysis.model), draw, "Drawing")


def _question_control(source: Source, analysis: Analysis) -> None:
    if len(analysis.choices) < 2:
        return
    st.session_state[_QUESTION] = analysis.question
    st.segmented_control(
        "Choose the model for",
        list(analysis.choices),
        format_func=lambda question: in_words(analysis.structure, question).capitalize(),
        required=True,
        key=_QUESTION,
        on_change=lambda: _follow(source, analysis.choices[st.session_state[_QUESTION]]),
        help="This sets how rows are held out, on every page. Whichever you choose, each new row "
        "gets the model and the interval for its own kind.",
    )


def _unbroken(text: str) -> str:
    return plain(text).replace(" ± ", "\u00a0±\u00a0")


def _warn(source: Source, analysis: Analysis, caution: Caution) -> None:
    estimates = (
        f"- {plain(question)} **{_unbroken(with_unit(analysis.dataset, error))}**"
        for question, error in caution.answers.items()
    )
    finding = f"**This may be too good to be true.** {plain(f'{caution.finding} {caution.advice}')}"
    st.warning("\n".join([finding, *estimates]), icon=":material/warning:")
    if caution.remedy:
        st.button(
            "Leave out",
            key=f"remedy_{caution.kind}",
            on_click=_follow,
            args=(source, caution.remedy),
        )


def _follow(source: Source, remedy: Settings) -> None:
    try:
        adopt(source, remedy)
    except InputError as error:
        address.notify(str(error))
