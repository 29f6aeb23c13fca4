"""Error against the knob."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regress_core import ErrorCurve
from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.labels import levels
from regress_lab.charts.scene import Motion, Move, Scene, by_knob
from regress_lab.charts.style import Trace, dots, faded, figure, line, plain_axis
from regress_lab.studies.layers import ALL_LAYERS, Layers


def knob_axis(knob: str, values: Floats) -> dict[str, Any]:
    low, high = float(values[0]), float(values[-1])
    title = "k (neighbours)" if knob == "k" else "τ (bandwidth)"
    if knob == "k" and high <= 200:
        return plain_axis(title, range=style.padded([low, high], 0.03), tickformat="d")
    ticks = [10.0**power for power in range(-3, 8)]
    return plain_axis(
        title, type="log", range=style.padded(np.log10([low, high]), 0.03), tickvals=ticks
    )


def named_errors(curve: ErrorCurve, layers: Layers = ALL_LAYERS) -> dict[str, Floats]:
    errors = {"Train": curve.train, "Validation": curve.validation, "Test": curve.test}
    return {
        name: values
        for name, values in errors.items()
        if values is not None and f"{name.lower()}-error" in layers
    }


def error_scene(
    curve: ErrorCurve,
    knob: str,
    loss: str,
    references: Mapping[str, float],
    *,
    live: bool = True,
    up_to: float = 0,
    layers: Layers = ALL_LAYERS,
) -> Scene:
    """`references` are validation errors to draw level; the first is the mean baseline's.

    Charts that are to be compared share their highest error, `up_to`.
    """
    errors, values = named_errors(curve, layers), curve.values
    stacked = np.array(list(errors.values()))
    highest = max(np.nanmax(stacked), up_to)
    baseline = next(iter(references.values()))
    references = references if "levels" in layers else {}
    # Far-off references would flatten the curves, so they are named above the chart instead.
    near = {name: level for name, level in references.items() if level <= 1.6 * highest}
    cap = 2 * max(baseline, curve.least, up_to)
    headroom = 1.15 + 0.08 * (len(references) - len(near))
    top = min(headroom * max([highest, *near.values()]), cap) or 1.0

    traces = _uncertainty(curve) if curve.sampled and "Validation" in errors else []
    traces += [line(name, values, error, style.LINES[name]) for name, error in errors.items()]
    traces += _minima(curve, style.KNOB_SYMBOLS[knob], layers)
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
    y_axis = plain_axis(
        style.LOSS_NAMES[loss], range=[0, top], exponentformat="e" if top < 1 else "B"
    )
    x_axis = knob_axis(knob, values)
    spaced = np.geomspace if x_axis.get("type") == "log" else np.linspace
    across = spaced(values[0], values[-1], 60)
    as_drawn = np.array([np.interp(across, values, error) for error in stacked])
    marks = levels(references, as_drawn, top)
    return Scene(figure(traces, xaxis=x_axis, yaxis=y_axis, **marks), Motion(moves))


def _uncertainty(curve: ErrorCurve) -> list[Trace]:
    low, high = (curve.validation + sign * 2 * curve.validation_se for sign in (-1, 1))
    band = {"fill": "tonexty", "fillcolor": faded(style.VALIDATION, 0.2)}
    return [
        line("−2 standard errors", curve.values, low, {"width": 0}, showlegend=False),
        line("±2 standard errors", curve.values, high, {"width": 0}, **band),
    ]


def _minima(curve: ErrorCurve, symbol: str, layers: Layers) -> list[Trace]:
    """The legend names them: a label beside the point would lie on a curve."""
    star = {"color": style.VALIDATION, "symbol": "star", "size": 16}
    marks = [(f"Best {symbol} = ", curve.best_index, curve.validation, star)] * ("best" in layers)
    if "test-minimum" in layers and curve.test is not None and not np.isnan(curve.test).all():
        ring = {"color": style.TEST, "symbol": "circle-open", "size": 14, "line_width": 2}
        marks.append((f"Test min. {symbol} = ", int(np.nanargmin(curve.test)), curve.test, ring))
    return [
        dots(f"{text}{curve.values[at]:g}", curve.values[[at]], error[[at]], mark, cliponaxis=False)
        for text, at, error, mark in marks
    ]
