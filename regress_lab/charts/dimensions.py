"""Distances and errors as the number of variables grows."""

from collections.abc import Sequence

import numpy as np

from regress_lab.charts import style
from regress_lab.charts.labels import labelled
from regress_lab.charts.scene import Motion, Scene, by_knob
from regress_lab.charts.style import dots, faded, figure, line, plain_axis
from regress_lab.studies.dimensions import BIN_EDGES, DIMENSIONS, Spread


def distances_scene(spreads: Sequence[Spread]) -> Scene:
    heights = 100 * np.repeat([each.shares for each in spreads], 2, axis=1)
    top = 1.05 * heights.max()
    shade = {"fill": "tozeroy", "fillcolor": faded(style.TRAIN, 0.35)}
    traces = [
        line("All rows", np.repeat(BIN_EDGES, 2)[1:-1], [], {"color": style.TRAIN}, **shade),
        line("The nearest row", [], [0, top], {"color": style.QUERY, "dash": "dash", "width": 3}),
    ]
    moves = by_knob(0, "y", heights), by_knob(1, "x", [[each.nearness] * 2 for each in spreads])
    x_axis = plain_axis("distance, as a share of the farthest", range=[-0.02, 1.02])
    return Scene(
        figure(traces, xaxis=x_axis, yaxis=plain_axis("% of rows", range=[0, top])), Motion(moves)
    )


def dilution_scene(spreads: Sequence[Spread]) -> Scene:
    errors, baselines = [each.error for each in spreads], [each.baseline for each in spreads]
    traces = [
        line("k-NN, best k", DIMENSIONS, errors, style.LINES["Validation"]),
        line("Mean baseline", DIMENSIONS, baselines, {"color": style.NEUTRAL, "width": 1}),
        dots("Current", [], [], {"color": style.FIT, "size": 11}),
    ]
    moves = by_knob(2, "x", DIMENSIONS), by_knob(2, "y", errors)
    x_axis = plain_axis("variables", type="log", range=[-0.1, 3.1], tickvals=[1, 10, 100, 1000])
    y_axis = plain_axis("validation error", range=[0, 1.15 * baselines[0]])
    return Scene(labelled(traces, x_axis, y_axis), Motion(moves))
