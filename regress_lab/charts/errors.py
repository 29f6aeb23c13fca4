"""Error against the knob, and against the variable."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from regress_core import ErrorCurve
from regress_core.checks import Floats
from regress_lab.charts import style
from regress_lab.charts.scene import Move, Scene, by_knob
from regress_lab.charts.style import Trace, dots, faded, figure, line, literal, plain_axis

_LABEL_FONT = {"size": 12, "shadow": "auto"}  # the halo keeps it readable where a line crosses


def knob_axis(knob: str, values: Floats) -> dict[str, Any]:
    low, high = float(values[0]), float(values[-1])
    title = "k (neighbours)" if knob == "k" else "τ (bandwidth)"
    if knob == "k" and high <= 200:
        return plain_axis(title, range=style.padded([low, high], 0.03), tickformat="d")
    ticks = [10.0**power for power in range(-3, 8)]
    return plain_axis(
        title, type="log", range=style.padded(np.log10([low, high]), 0.03), tickvals=ticks
    )


def named_errors(curve: ErrorCurve) -> dict[str, Floats]:
    errors = {"Train": curve.train, "Validation": curve.validation, "Test": curve.test}
    return {name: values for name, values in errors.items() if values is not None}


def error_scene(
    curve: ErrorCurve,
    knob: str,
    loss: str,
    references: Mapping[str, float],
    *,
    live: bool = True,
) -> Scene:
    """`references` are validation errors to draw level; the first is the mean baseline's."""
    errors, values = named_errors(curve), curve.values
    stacked = np.array(list(errors.values()))
    highest = np.nanmax(stacked)
    # Far-off references would flatten the curves, so they are named above the chart instead.
    near = {name: level for name, level in references.items() if level <= 1.6 * highest}
    baseline = next(iter(references.values()))
    cap = 2 * max(baseline, curve.validation[curve.best_index])
    headroom = 1.15 + 0.08 * (len(references) - len(near))
    top = min(headroom * max([highest, *near.values()]), cap) or 1.0

    traces = _uncertainty(curve) if curve.sampled else []
    traces += [line(name, values, error, style.LINES[name]) for name, error in errors.items()]
    traces += _minima(curve, style.KNOB_SYMBOLS[knob])
    if (over := (stacked > top).any(axis=0)).any():
        arrow = {"color": style.NEUTRAL, "symbol": "triangle-up", "size": 8}
        edge = np.full(over.sum(), 0.985 * top)
        traces.append(dots("Off the chart", values[over], edge, arrow, hoverinfo="name"))
    moves: tuple[Move, ...] = ()
    if live:
        mark = {"showlegend": False, "hoverinfo": "skip"}
        colours = [style.LINES[name]["color"] for name in errors]
        moves = (
            by_knob(len(traces), "x", np.repeat(values[:, None], 2, axis=1)),
            by_knob(len(traces) + 1, "x", np.repeat(values[:, None], len(errors), axis=1)),
            by_knob(len(traces) + 1, "y", stacked.T),
        )
        traces += [
            line("Current", [], [0, top], {"color": style.FIT, "width": 1.5}, **mark),
            dots("Current errors", [], [], {"color": colours, "size": 9}, **mark),
        ]
    levels = _levels({name: level for name, level in near.items() if level < top})
    if above := [f"{name} {level:.3g}" for name, level in references.items() if level >= top]:
        levels["annotations"].append(_label("↑ " + "<br>↑ ".join(above), 1, top, "top"))
    y_axis = plain_axis(style.LOSS_NAMES[loss], range=[0, top])
    return Scene(figure(traces, xaxis=knob_axis(knob, values), yaxis=y_axis, **levels), moves)


def _uncertainty(curve: ErrorCurve) -> list[Trace]:
    low, high = (curve.validation + sign * 2 * curve.validation_se for sign in (-1, 1))
    band = {"fill": "tonexty", "fillcolor": faded(style.VALIDATION, 0.2)}
    return [
        line("−2 standard errors", curve.values, low, {"width": 0}, showlegend=False),
        line("±2 standard errors", curve.values, high, {"width": 0}, **band),
    ]


def _minima(curve: ErrorCurve, symbol: str) -> list[Trace]:
    star = {"color": style.VALIDATION, "symbol": "star", "size": 15}
    least = curve.validation[curve.best_index]
    marks = [
        _marked(
            "Best", f"best {symbol} = {curve.best:g}", curve, curve.best_index, least, star, "top"
        )
    ]
    if curve.test is not None and not np.isnan(curve.test).all():
        at = np.nanargmin(curve.test)
        ring = {"color": style.TEST, "symbol": "circle-open", "size": 12, "line_width": 2}
        text = f"test minimum: {curve.values[at]:g}"
        marks.append(_marked("Test minimum", text, curve, int(at), curve.test[at], ring, "bottom"))
    return marks


def _marked(
    name: str, text: str, curve: ErrorCurve, at: int, error: float, marker: Trace, side: str
) -> Trace:
    """One labelled point, with its label on the side that has room."""
    across = ("right", "center", "center", "left")[4 * at // len(curve.values)]
    label = {
        "mode": "markers+text",
        "text": [text],
        "textfont": _LABEL_FONT,
        "textposition": f"{side} {across}",
    }
    return dots(
        name, [curve.values[at]], [error], marker, showlegend=False, cliponaxis=False, **label
    )


def _label(text: str, x: float, y: float, side: str) -> dict[str, Any]:
    place = {"xref": "paper", "x": x, "y": y, "yanchor": side, "showarrow": False}
    return {"text": text, "font": _LABEL_FONT, "align": "right", **place}


def _levels(references: Mapping[str, float]) -> dict[str, Any]:
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    rule |= {"line": {"color": style.NEUTRAL, "width": 1}}
    return {
        "shapes": [rule | {"y0": level, "y1": level} for level in references.values()],
        # Each label has its own stretch of the width, so that equal levels stay readable.
        "annotations": [
            _label(name, x, level, "bottom")
            for x, (name, level) in zip((0.3, 0.62, 1), references.items(), strict=False)
        ],
    }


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
    ticks = {"tickvals": list(range(len(names))), "ticktext": [literal(n, 18) for n in names]}
    y_axis = plain_axis(title, type="log") if log else plain_axis(title, rangemode="tozero")
    if baseline and max(np.nanmax(each) for each in heights.values()) > 2 * baseline:
        y_axis["range"] = [0, 2 * baseline]
    return figure(
        traces,
        380,
        xaxis=plain_axis("variable", range=[-0.6, len(names) - 0.4], **ticks),
        yaxis=y_axis,
        **_levels({} if baseline is None else {"Mean baseline": baseline}),
    )
