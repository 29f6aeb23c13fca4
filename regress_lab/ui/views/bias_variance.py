"""Bias and variance, on generated data, where the truth is known."""

import numpy as np
import streamlit as st

from regress_core.bias_variance import bias_variance
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import decomposition_scene, resampled_scene
from regress_lab.studies.fits import drawn
from regress_lab.studies.knobs import k_values, tau_values
from regress_lab.tables.generators import Curve
from regress_lab.ui import address
from regress_lab.ui.live import Cursor, follow, show_chart
from regress_lab.ui.model_choices import Knob, usual_model
from regress_lab.ui.study import Study, sample_study
from regress_lab.ui.text import figures

MOST_ROWS = 1_000


def bias_and_variance(study: Study, method: str) -> None:
    sample = study.source.sample
    if not (sample and isinstance(sample.generator, Curve)):
        st.caption(
            "This needs a known truth, so it uses Wave. Choose a generated dataset to vary it."
        )
        study = sample_study("wave")
    source, dataset, model = study.source, study.dataset, usual_model(method, study)
    assert source.sample and source.recipe and isinstance(source.sample.generator, Curve)
    truth, recipe = source.sample.generator.truth, source.recipe
    x = dataset.X[drawn(dataset.train, MOST_ROWS), 0]
    values = (
        k_values(min(len(x), 60), len(x)) if method == "knn" else tau_values(dataset, curve=True)
    )
    result = study.remember(
        (bias_variance, model),
        lambda: bias_variance(model, x, truth, recipe.noise, values, seed=recipe.seed),
    )
    best = values[np.nanargmin(result.bias2 + result.variance)].item()
    knob = Knob(model.knob, f"bias_{model.knob}", values.tolist(), best)
    scenes = {"resampled": resampled_scene(result), "parts": decomposition_scene(result, knob.name)}
    cursor, knob_slot = Cursor(knob.position()), st.container()
    alts = "Fits to resampled data, around the true curve", "Bias², variance and noise"
    for column, (key, scene), alt in zip(
        st.columns(2, gap="medium"), scenes.items(), alts, strict=True
    ):
        with column:
            show_chart(key, scene, alt, cursor)
    follow("bias_frames", scenes, knob.slider)

    @st.fragment
    def on_release() -> None:
        with knob_slot:
            at = cursor.knob = knob.show()
        bias2, variance = result.bias2[at], result.variance[at]
        larger = (
            "The fits agree with each other, but miss the truth in the same way."
            if bias2 > variance
            else "The fits are right on average, but each chases its own noise."
        )
        st.markdown(
            f"At **{KNOB_SYMBOLS[knob.name]} = {values[at]:g}**, bias² is {figures(bias2, 3)}, "
            f"variance {figures(variance, 3)} and noise {figures(result.noise[at], 3)}. {larger} "
            f"Each fit sees the same {len(x):,} values of x, with fresh noise on every one."
        )
        address.write()

    on_release()
