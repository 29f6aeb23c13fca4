"""Stem plots over the variables."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.labels import levels
from regress_lab.charts.style import Trace, dots, figure, literal, plain_axis
from regress_lab.notation import split_unit


def stems(
    names: Sequence[str],
    heights: Mapping[str, Floats],
    title: str,
    *,
    baseline: float | None = None,
    log: bool = False,
) -> go.Figure:
    """One stem a variable for each entry of `heights`."""
    traces: list[Trace] = []
    floor = min(np.nanmin(each) for each in heights.values()) / 2 if log else 0
    for order, (name, height) in enumerate(heights.items()):
        stroke = style.LINES.get(name, {"color": style.FIT})
        x = np.arange(len(names)) + 0.22 * (order - (len(heights) - 1) / 2)
        marker = {"color": stroke["color"], "size": 10, "symbol": "diamond" if order else "circle"}
        drop = {"type": "data", "symmetric": False, "array": 0 * height, "width": 0}
        drop |= {"arrayminus": height - floor, "color": stroke["color"]}
        hover = {"text": list(map(literal, names)), "hoverinfo": "text+y+name"}
        traces.append(dots(name, x, height, marker, error_y=drop, showlegend=True, **hover))
    short = [split_unit(name)[0] for name in names]
    ticks = {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(n, 18) for n in short],
        "tickangle": -40,
    }
    y_axis = plain_axis(title, type="log") if log else plain_axis(title, rangemode="tozero")
    stacked = np.array(list(heights.values()))
    if stacked.dtype.kind == "i" and stacked.max() < 8:
        y_axis["dtick"] = 1
    top = min(1.12 * max(np.nanmax(stacked), baseline), 2 * baseline) if baseline else np.inf
    if baseline:
        y_axis["range"] = [0, top]
    return figure(
        traces,
        xaxis=plain_axis("variable", range=[-0.6, len(names) - 0.4], **ticks),
        yaxis=y_axis,
        **levels({"Mean baseline": baseline} if baseline else {}, stacked, top),
    )
