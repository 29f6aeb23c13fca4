"""The folds, and the knob that they choose."""

from functools import partial

import streamlit as st

from regress_lab.charts.errors import error_scene
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import folds_figure
from regress_lab.notation import figures
from regress_lab.studies.folds import describe_folds, map_folds
from regress_lab.studies.study import Setup
from regress_lab.ui.controls.model_choices import (
    choose_method,
    choose_options,
    choose_variables,
    control_rows,
    tuned,
)
from regress_lab.ui.controls.sidebar import Visit
from regress_lab.ui.live import show_chart
from regress_lab.ui.views.comments import sampling_note, typical_miss
from regress_lab.ui.views.explorer import references


def folds_view(visit: Visit, *, brief: bool = False) -> Setup:
    own, charts, shared = control_rows(brief)
    with own:
        visit.choices.folds.show(
            st.segmented_control,
            "Folds",
            format_func=lambda folds: "Leave one out" if folds == "loo" else str(folds),
            required=True,
            help="Each fold is held out in turn, and predicted from the other training rows.",
        )
    with shared:
        setup = choose_options(choose_method(), choose_variables(visit.study))
    errors, knob, dataset = tuned(setup), setup.model.knob, setup.study.dataset
    left, right = charts.columns([2, 3], gap="medium")
    with left:
        show_chart("fold_map", folds_figure(map_folds(visit.study)), "The rows of each fold")
    with right:
        scene = error_scene(errors, knob, setup.loss, references(setup, visit.study), live=False)
        show_chart("fold_errors", scene, "Train, validation and test error")

    symbol, at, folds = KNOB_SYMBOLS[knob], errors.best_index, describe_folds(visit.study)
    miss = partial(typical_miss, dataset.outcome, setup.loss)
    text = (
        f"Validation by {folds} chooses **{symbol} = {errors.best:g}**, with an "
        f"error of {figures(errors.validation[at])} ± {figures(errors.validation_se[at], 2)} "
        f"(one standard error{miss(errors.validation[at], '; {}')})."
    )
    if errors.test is not None:
        text += (
            f" Refitted on all {len(dataset.train):,} training rows, it scores "
            f"**{figures(errors.test[at])}** on the test rows{miss(errors.test[at])}. "
            f"Reading {symbol} off the test curve would be cheating: the test error would no "
            "longer be an honest estimate."
        )
    charts.markdown(text)
    fixed = dataset.cv() == "loo" and (setup.model.scale or dataset.prepare)
    note = " Leave-one-out learns the scaling and any filling of gaps once, from all training rows."
    if caption := sampling_note(setup.study, errors) + (note if fixed else ""):
        charts.caption(caption)
    return setup
