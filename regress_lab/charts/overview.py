"""Small multiples: each variable against one column, and one fit at several settings."""

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Rows
from regress_lab.charts import style
from regress_lab.charts.style import axis, dots, figure, line, on_axis, padded
from regress_lab.studies.fits import Curves
from regress_lab.tables.dataset import Dataset


def scatter_panel(
    dataset: Dataset, index: int, versus: int | None, rows: Rows, height: int
) -> go.Figure:
    """One variable along the x axis, and up the y axis another, or else the target."""
    variable, x = dataset.variables[index], dataset.X[rows, index]
    outcome, y = dataset.outcome, dataset.y[rows]
    if versus is not None:
        outcome, y = dataset.variables[versus], dataset.X[rows, versus]
    marker = style.MARKERS["Train"] | {"size": 4 if len(dataset.variables) > 2 else 7}
    trace = dots("Train", on_axis(variable, x), on_axis(outcome, y), marker)
    if variable.kind == "category":  # a level's points would hide each other in one line
        del trace["mode"]
        trace |= {"type": "box", "boxpoints": "all", "jitter": 0.8, "pointpos": 0}
        trace |= {"line": {"color": style.NEUTRAL, "width": 1.5}, "fillcolor": "rgba(0,0,0,0)"}
    return figure(
        [trace],
        height,
        xaxis=axis(variable, padded(x)),
        yaxis=axis(outcome, padded(y)) | style.plain_axis(style.literal(outcome.name, 22)),
    )


def fit_panel(curves: Curves, name: str, position: int = 0, height: int = 230) -> go.Figure:
    """The training rows, and one of the curves."""
    variable, outcome, train = curves.variable, curves.outcome, curves.train
    grid = on_axis(variable, curves.grid)
    points = on_axis(variable, train.X[:, 0]), on_axis(outcome, train.y)
    fit = on_axis(outcome, curves.fits[position])
    traces = [
        dots("Train", *points, style.MARKERS["Train"] | {"size": 5}, showlegend=False),
        line(name, grid, fit, {"color": style.FIT, "width": 2.5}, showlegend=True),
    ]
    return figure(
        traces,
        height,
        xaxis=axis(variable, padded(curves.grid, 0.02)),
        yaxis=axis(outcome, padded(np.asarray(train.y), 0.1)),
    )
