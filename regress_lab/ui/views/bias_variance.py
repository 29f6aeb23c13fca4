"""Fits to fresh noise around a known curve, and their bias and variance."""

import numpy as np
import streamlit as st

from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import decomposition_scene, resampled_scene
from regress_lab.notation import figures
from regress_lab.studies.resampling import MOST_ROWS, resample
from regress_lab.studies.study import Study
from regress_lab.ui.controls.knob import Knob, knob_over_charts
from regress_lab.ui.waiting import sample_study


def bias_and_variance(study: Study, method: str) -> None:
    if not (study.source.sample and study.source.sample.truth):
        study = sample_study("wave")
    setup = study.usual(method)
    result = resample(setup)
    values, name = result.values, setup.model.knob
    best = values[np.nanargmin(result.bias2 + result.variance)].item()
    knob = Knob(name, f"bias_{name}", values.tolist(), best)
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
    source, rows = study.source, min(len(study.dataset.train), MOST_ROWS)
    st.caption(
        "Bias is how far the mean fit lies from the truth; variance is how far the fits lie from "
        f"their mean. Both need a known truth, so this uses the generated {source.table.name}: the "
        f"same {rows:,} values of x, with fresh noise for each fit."
    )
