"""A series' history, and its forecast with the interval."""

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.style import axis, figure, line, literal, on_axis, padded, plain_axis
from regress_lab.tables.variable import Variable

MOST_POINTS = 3_000
HISTORY = 10  # times the length of the forecast, so that a long past does not squeeze it


def forecast_chart(
    time: Variable, target: str, history: tuple[Floats, Floats], future: Floats, answers: Floats
) -> go.Figure:
    """`history` is (times, values); `answers` is (predicted, low, high) for the `future` times."""
    order = np.argsort(history[0], kind="stable")[-MOST_POINTS:]
    times, values = history[0][order], history[1][order]
    start = times[-1] - HISTORY * (future.max() - times[-1])
    shown = (times >= start) | (np.arange(len(times)) >= len(times) - 60)
    (predicted, low, high), x = answers, on_axis(time, future)
    band = {"fill": "toself", "fillcolor": style.faded(style.FIT, 0.18), "hoverinfo": "skip"}
    traces = [
        line("History", on_axis(time, times), values, {"color": style.TRAIN, "width": 1.5}),
        line("90% interval", np.r_[x, x[::-1]], np.r_[low, high[::-1]], {"width": 0}, **band),
        line("Forecast", x, predicted, {"color": style.FIT, "width": 2.5})
        | {"mode": "lines+markers" if len(x) <= 12 else "lines"},
    ]
    return figure(
        traces,
        380,
        xaxis=axis(time, padded(np.r_[times[shown], future], 0.01)),
        yaxis=plain_axis(literal(target), range=padded(np.r_[values[shown], low, high])),
    )
