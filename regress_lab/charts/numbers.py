"""A chart's numbers, as a table."""

import html
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go


def chart_numbers(figure: go.Figure) -> pd.DataFrame:
    """One row a point: its series, x and y, and its label or height where it has one."""
    series = []
    for trace in figure.data:
        x, y = (np.asarray(() if trace[axis] is None else trace[axis]) for axis in "xy")
        columns: dict[str, Any] = {}
        if trace.type == "heatmap":
            x, y = (each.ravel() for each in np.meshgrid(x, y))
            columns["z"] = np.ravel(trace.z)
        elif isinstance(trace.text, tuple):
            columns["label"] = [html.unescape(text) for text in trace.text]
        if len(x) == len(y):  # otherwise the browser fills the trace in
            points = {
                "x": _in_units(x, figure.layout.xaxis),
                "y": _in_units(y, figure.layout.yaxis),
            }
            frame = pd.DataFrame({"series": html.unescape(trace.name or ""), **points, **columns})
            series.append(frame.dropna(subset="x"))
    return pd.concat(series, ignore_index=True)


def _in_units(values: np.ndarray, axis: go.layout.XAxis | go.layout.YAxis) -> np.ndarray:
    if axis.type == "date":
        return pd.to_datetime(values.astype(float), unit="ms").to_numpy()
    return values
