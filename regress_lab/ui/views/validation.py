"""Choosing the knob without cheating: the folds, time order, and the costs."""

from dataclasses import replace

import numpy as np
import streamlit as st

from regress_core import KNN
from regress_lab.charts.errors import error_scene
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import costs_figure, folds_figure
from regress_lab.studies.folds import describe_folds, map_folds
from regress_lab.studies.tuning import score_baselines, score_values
from regress_lab.tables.samples import BUILT_IN
from regress_lab.ui.live import show_chart
from regress_lab.ui.model_choices import (
    Setup,
    choose_method,
    choose_options,
    choose_variables,
    tuned,
)
from regress_lab.ui.sidebar import Visit
from regress_lab.ui.study import open_sample
from regress_lab.ui.text import figures
from regress_lab.ui.verdicts import sampling_note
from regress_lab.ui.views.explorer import references


def folds_view(visit: Visit) -> Setup:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = choose_method()
        visit.choices.folds.show(
            st.segmented_control,
            "Folds",
            format_func=lambda folds: "Leave one out" if folds == "loo" else str(folds),
            required=True,
            help="Each fold is held out in turn, and predicted from the other training rows.",
        )
        setup = choose_options(method, choose_variables(visit.study))
    errors, knob, dataset = tuned(setup), setup.model.knob, setup.study.dataset
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_chart(
            "fold_map", folds_figure(visit.study.compute(map_folds)), "The rows of each fold"
        )
    with right:
        scene = error_scene(errors, knob, setup.loss, references(setup, visit.study), live=False)
        show_chart("fold_errors", scene, "Train, validation and test error")

    symbol, at = KNOB_SYMBOLS[knob], errors.best_index
    text = (
        f"Validation by {describe_folds(dataset)} chooses **{symbol} = {errors.best:g}**, with an "
        f"error of {figures(errors.validation[at])} ± {figures(errors.validation_se[at], 2)}."
    )
    if errors.test is not None:
        text += (
            f" Refitted on all {len(dataset.train):,} training rows, it scores "
            f"**{figures(errors.test[at])}** on the test rows. Reading {symbol} off the test curve "
            "would be cheating: the test error would no longer be an honest estimate."
        )
    st.markdown(text)
    fixed = dataset.cv() == "loo" and (setup.model.get_params()["scale"] or dataset.prepare)
    note = " Leave-one-out learns the scaling and any filling of gaps once, from all training rows."
    if caption := sampling_note(setup.study, errors) + (note if fixed else ""):
        st.caption(caption)
    return setup


def time_order() -> None:
    """The same random walk, validated on shuffled folds and on forward folds."""
    source, scores = open_sample(BUILT_IN["walk"]), []
    for column, rule in zip(st.columns(2, gap="medium"), ("random", "time"), strict=True):
        study = source.study(replace(source.defaults, split=rule, test_share=0))  # type: ignore[arg-type]
        errors = study.compute(score_values, KNN(1), np.arange(1, 41), doing="Scoring")
        baseline = {"Mean baseline": study.compute(score_baselines, "squared").mean.validation}
        scores.append(figures(errors.validation[2], 3))
        with column:
            st.markdown("**Shuffled folds**" if rule == "random" else "**Forward folds**")
            scene = error_scene(errors, "k", "squared", baseline, live=False)
            show_chart(f"walk_{rule}", scene, f"Errors on a random walk, split by {rule}")
    st.markdown(
        "Five random walks predict a sixth, to which they are unrelated. On shuffled folds k = 3 "
        f"scores **{scores[0]}**, because a held-out day's nearest neighbour is the next day. "
        f"Trained on the past and asked about the future, it scores **{scores[1]}**. STOCK is a "
        "shuffled time series too: in time order, k = 3 scores 0.45 on shuffled folds and 51 on "
        "forward folds. Its file holds no dates, so that cannot be shown here."
    )


def costs() -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with left:
        show_chart("costs", costs_figure(target=2), "Three costs against the error")
    right.markdown(
        "A cost says how much a miss matters. The **squared** cost punishes large misses most. The "
        "**absolute** cost forgives outliers. The third, s²(s − ŝ)², makes the same miss dearer "
        "when the true value s is large. Choose one under *Options*, and the error curves use it."
    )
