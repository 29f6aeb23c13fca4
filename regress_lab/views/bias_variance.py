"""Fits to fresh noise around a known curve, and their bias and variance."""

from dataclasses import replace

import numpy as np

from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import decomposition_scene, resampled_scene
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure
from regress_lab.player.text import sentence
from regress_lab.studies.resampling import MOST_ROWS, resample, true_curve
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.views.blocks import Controls, View
from regress_lab.views.comments import caption
from regress_lab.views.data_choices import sample_study
from regress_lab.views.knob import knob_label, knob_slider
from regress_lab.views.link import Link
from regress_lab.views.model_choices import choose_options, method_control
from regress_lab.wording import figures


def bias_view(link: Link, study: Study) -> View:
    method = method_control(link)
    setup, options = choose_options(link, method.choice.value, _with_a_true_curve(study))
    # Only squared errors split into these parts.
    yield Controls([method], [each for each in options if each.choice.key != "loss"])
    yield _figure(replace(setup, loss="squared"))


def bias_and_variance(study: Study, method: str) -> LiveFigure:
    """For a screen that offers no options."""
    return _figure(_with_a_true_curve(study).usual(method))


def _with_a_true_curve(study: Study) -> Study:
    return study if true_curve(study) else sample_study("wave", study)


@remembered("Fitting fresh noise")
def _figure(setup: Setup) -> LiveFigure:
    result = resample(setup)
    values, name = result.values, setup.model.knob
    best = values[np.nanargmin(result.bias2 + result.variance)].item()
    knob = knob_slider(name, values.tolist(), best, key=f"bias_{name}", label=knob_label(setup))
    charts = [
        Chart.of("resampled", resampled_scene(result), "Fits to new noise, around the true curve"),
        Chart.of("parts", decomposition_scene(result, name), "Bias², variance and noise"),
    ]

    def comment(at: int) -> str:
        bias2, variance = result.bias2[at], result.variance[at]
        if np.isnan(bias2):
            return (
                f"At **τ = {values[at]:g}** the fits have gaps, so they cannot be scored. Raise τ."
            )
        if values[at] == best:
            reading = "This is where their sum is lowest."
        elif bias2 > 2 * variance:
            reading = "The fits agree with each other, but miss the truth in the same way."
        elif variance > 2 * bias2:
            reading = "The fits are nearly right on average, but each chases its own noise."
        else:
            reading = "Bias and variance are about in balance."
        return (
            f"At **{KNOB_SYMBOLS[name]} = {values[at]:g}**, bias² is {figures(bias2, 3)}, "
            f"variance {figures(variance, 3)} and noise {figures(result.noise[at], 3)}. {reading}"
        )

    source, rows = setup.study.source, min(len(setup.dataset.train), MOST_ROWS)
    curve = true_curve(setup.study)
    note = (
        "Bias is how far the mean fit lies from the true curve. Variance is how far the fits lie "
        "from their mean. We need to know the true curve for that, so this uses generated data: "
        f"{rows:,} training rows of “{source.table.name}”, with fresh noise for each fit."
    )
    if curve and curve.disturb_every > 1:
        note += (
            f" As in the dataset, one row in {curve.disturb_every} gets noise, so “noise” is the "
            "average over all rows."
        )
    comments = sentence([comment(at) for at in range(len(values))])
    return LiveFigure([knob, ChartGrid(charts), comments, *caption(note)], knob)
