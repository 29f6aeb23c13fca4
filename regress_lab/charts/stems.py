"""Stem plots over the variables."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.labels import levels
from regress_lab.charts.style import Trace, dots, figure, literal, plain_axis
from regress_lab.wording import split_unit


def stems(
    names: Sequence[str],
    heights: Mapping[str, Floats],
    title: str,
    winner: int,
    *,
    baseline: float | None = None,
    log: bool = False,
) -> go.Figure:
    """One stem a variable for each entry of `heights`. A band and a star mark the `winner`."""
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
    labels = [literal(name, 18) for name in short]
    labels[winner] = f"<b>★ {labels[winner]}</b>"
    ticks = {
        "tickvals": list(range(len(names))),
        "ticktext": labels,
        "tickangle": -40,
    }
    y_axis = plain_axis(title, type="log") if log else plain_axis(title, rangemode="tozero")
    stacked = np.array(list(heights.values()))
    if stacked.dtype.kind == "i" and stacked.max() < 8:
        y_axis["dtick"] = 1
    top = min(1.12 * max(np.nanmax(stacked), baseline), 2 * baseline) if baseline else np.inf
    if baseline:
        y_axis["range"] = [0, top]
    marks = levels({"Mean baseline": baseline} if baseline else {}, stacked, top)
    band = {"type": "rect", "x0": winner - 0.4, "x1": winner + 0.4, "yref": "paper"}
    band |= {"y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    marks["shapes"].append(band | {"fillcolor": style.faded(style.QUERY, 0.16)})
    x_axis = plain_axis("variable", range=[-0.6, len(names) - 0.4], **ticks)
    return figure(traces, xaxis=x_axis, yaxis=y_axis, **marks)
