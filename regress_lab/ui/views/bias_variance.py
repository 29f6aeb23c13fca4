"""Bias and variance, on generated data, where the truth is known."""

import numpy as np
import streamlit as st

from regress_core.bias_variance import bias_variance
from regress_core.splits import sample_rows
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import decomposition_scene, resampled_scene
from regress_lab.notation import figures
from regress_lab.studies.knobs import k_values, tau_values
from regress_lab.tables.generators import Curve
from regress_lab.ui.knob import Knob, knob_over_charts
from regress_lab.ui.model_choices import usual_model
from regress_lab.ui.study import Study, sample_study

MOST_ROWS = 1_000


def bias_and_variance(study: Study, method: str) -> None:
    sample = study.source.sample
    if not (sample and isinstance(sample.generator, Curve)):
        study = sample_study("wave")
    source, dataset, model = study.source, study.dataset, usual_model(method, study)
    assert source.sample and source.recipe and isinstance(source.sample.generator, Curve)
    truth, recipe = source.sample.generator.truth, source.recipe
    x = dataset.X[sample_rows(dataset.train, MOST_ROWS), 0]
    values = (
        k_values(min(len(x), 60), len(x)) if method == "knn" else tau_values(dataset, curve=True)
    )
    result = study.remember(
        (bias_variance, model),
        lambda: bias_variance(model, x, truth, recipe.noise, values, seed=recipe.seed),
    )
    best = values[np.nanargmin(result.bias2 + result.variance)].item()
    knob = Knob(model.knob, f"bias_{model.knob}", values.tolist(), best)
    charts = {
        "resampled": (resampled_scene(result), "Fits to resampled data, around the true curve"),
        "parts": (decomposition_scene(result, knob.name), "Bias², variance and noise"),
    }

    def comment(at: int) -> str:
        bias2, variance = result.bias2[at], result.variance[at]
        if values[at] == best:
            reading = "This is where their sum is lowest."
        elif bias2 > 2 * variance:
            reading = "The fits agree with each other, but miss the truth in the same way."
        elif variance > 2 * bias2:
            reading = "The fits are nearly right on average, but each chases its own noise."
        else:
            reading = "Bias and variance are about in balance."
        return (
            f"At **{KNOB_SYMBOLS[knob.name]} = {values[at]:g}**, bias² is {figures(bias2, 3)}, "
            f"variance {figures(variance, 3)} and noise {figures(result.noise[at], 3)}. {reading}"
        )

    knob_over_charts(knob, charts, comment)
    st.caption(
        "Bias is how far the mean fit lies from the truth; variance is how far the fits lie from "
        f"their mean. Both need a known truth, so this uses the generated {source.table.name}: the "
        f"same {len(x):,} values of x, with fresh noise for each fit."
    )
