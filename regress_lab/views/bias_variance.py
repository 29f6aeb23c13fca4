"""Fits to fresh noise around a known curve, and their bias and variance."""

import numpy as np

from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import decomposition_scene, resampled_scene
from regress_lab.notation import figures
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure
from regress_lab.player.text import sentence
from regress_lab.studies.resampling import MOST_ROWS, resample
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.views.comments import caption
from regress_lab.views.data_choices import sample_study
from regress_lab.views.knob import knob_slider


def bias_and_variance(study: Study, method: str) -> LiveFigure:
    if not (study.source.sample and study.source.sample.truth):
        study = sample_study("wave", study)
    return _figure(study.usual(method))


@remembered("Fitting fresh noise")
def _figure(setup: Setup) -> LiveFigure:
    result = resample(setup)
    values, name = result.values, setup.model.knob
    best = values[np.nanargmin(result.bias2 + result.variance)].item()
    knob = knob_slider(name, values.tolist(), best, key=f"bias_{name}")
    charts = [
        Chart.of("resampled", resampled_scene(result), "Fits to new noise, around the true curve"),
        Chart.of("parts", decomposition_scene(result, name), "Bias², variance and noise"),
    ]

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
            f"At **{KNOB_SYMBOLS[name]} = {values[at]:g}**, bias² is {figures(bias2, 3)}, "
            f"variance {figures(variance, 3)} and noise {figures(result.noise[at], 3)}. {reading}"
        )

    source, rows = setup.study.source, min(len(setup.dataset.train), MOST_ROWS)
    note = (
        "Bias is how far the mean fit lies from the truth; variance is how far the fits lie from "
        f"their mean. Both need a known truth, so this uses the generated {source.table.name}: the "
        f"same {rows:,} values of x, with fresh noise for each fit."
    )
    comments = sentence([comment(at) for at in range(len(values))])
    return LiveFigure([knob, ChartGrid(charts), comments, *caption(note)], knob)
