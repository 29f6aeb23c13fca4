"""The view that /knn and /lwr share: a fit and its errors, following the knob."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from regress_core import ErrorCurve
from regress_lab.charts.errors import error_scene, named_errors
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.notation import figures
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import score_baselines, sweep
from regress_lab.ui.controls.choice import flag
from regress_lab.ui.controls.knob import choose_knob
from regress_lab.ui.controls.model_choices import choose_options, choose_variables, control_rows
from regress_lab.ui.live import Cursor, follow, listen, show_chart
from regress_lab.ui.text import plain
from regress_lab.ui.views.comments import (
    gaps_note,
    judge_knob,
    sampling_note,
    typical_miss,
    units_note,
    weak_fit_note,
)
from regress_lab.ui.views.queries import CloudView, CurveView
from regress_lab.ui.visitor import address

MOST_SWEPT = 12  # beyond this, the best single variable is left to the Variables page
Extras = Callable[[Setup, float], None]


def explorer(
    study: Study, method: str, extras: Extras | None = None, *, brief: bool = False
) -> Setup:
    """`extras` draws whatever else depends on the knob, below the charts."""
    _, charts, shared = control_rows(brief)
    with shared:
        setup = choose_options(method, choose_variables(study))
        knob, errors = choose_knob(setup)
        if method == "knn":
            every = flag("every")
            every.show(
                st.toggle,
                "Every k",
                resets=["k"] if every.value else [],  # the shorter range may not hold it
                help="Let k run up to the number of training rows.",
            )
    digits = 15 if study.source.has_published_figures and not brief else 6
    values = errors.values
    view = CurveView(setup, values, digits) if setup.dataset.is_curve else CloudView(setup, values)
    levels = references(setup, study)
    scenes = {"fit": view.scene, "errors": error_scene(errors, knob.name, setup.loss, levels)}
    cursor = Cursor(knob.position(), view.position())
    folds = describe_folds(study)

    left, right = charts.columns([11, 9], gap="medium")
    knob_slot = left.container(key="knob")
    with left:
        show_chart("fit", scenes["fit"], "The fit, with the query point", cursor)
    query_slot = left.container()
    metrics_slot = right.container(horizontal=True, wrap=False, gap="xsmall")
    with right:
        show_chart("errors", scenes["errors"], "Train, validation and test error", cursor)
    verdict_slot = right.container()
    follow("frames", scenes, knob.slider, view.slider)

    @st.fragment
    def on_release() -> None:
        with knob_slot:
            by_neighbours = setup.model.get_params().get("neighbors")
            cursor.knob = knob.show(by_neighbours and "τ, the bandwidth, in neighbour distances")
        value = knob.values[cursor.knob]
        with query_slot:
            cursor.query = view.show_slider()
            st.markdown(view.explain(cursor))
        with metrics_slot:
            _metrics(setup, errors, cursor.knob, folds)
        verdict_slot.markdown(judge_knob(errors, cursor.knob, KNOB_SYMBOLS[knob.name]))
        listen("clicks", view.move_to, scenes, view.patches(cursor))
        view.details(cursor)
        if extras:
            extras(setup, value)
        address.write()

    on_release()
    notes = [weak_fit_note(setup.study, study, errors, levels), gaps_note(setup.study)]
    notes += [sampling_note(setup.study, errors), "" if brief else units_note(setup)]
    if any(notes):
        right.caption(" ".join(notes))
    return setup


def references(setup: Setup, everything: Study) -> dict[str, float]:
    """The validation errors that the method has to beat."""
    baselines = score_baselines(setup.study, setup.loss)
    levels = {"Mean baseline": baselines.mean, "Straight line": baselines.line}
    if len(setup.study.names) > 1 and len(everything.names) <= MOST_SWEPT:
        curves = sweep(replace(setup, study=everything), True)
        levels["Best single variable"] = min(curve.least for curve in curves)
    return levels


def _metrics(setup: Setup, errors: ErrorCurve, position: int, folds: str) -> None:
    helps = {
        "Train": "The error on the rows that the model was fitted on. It flatters.",
        "Validation": f"The error on training rows held out in turn, by {plain(folds)}. "
        "It alone chooses the best setting. The chart's grey levels are validation errors too.",
        "Test": "The error on rows that were kept back from everything.",
    }
    for name, values in named_errors(errors).items():
        miss = typical_miss(setup.dataset.outcome, setup.loss, values[position], "{}")
        value = figures(values[position])
        st.metric(f"{name} error", value, help=helps[name], delta_description=miss or None)
