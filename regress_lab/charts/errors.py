"""Error against the knob."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regress_core import ErrorCurve
from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.labels import Room, Spot, annotation, level_lines, shares, shares_across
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


@dataclass(frozen=True)
class Rival:
    """Another fit's validation error. Its `value` is None if it has another knob."""

    name: str
    colour: str
    value: float | None
    error: float


def error_scene(
    curve: ErrorCurve,
    knob: str,
    loss: str,
    references: Mapping[str, float],
    *,
    live: bool = True,
    up_to: float = 0,
    layers: Layers = ALL_LAYERS,
    rivals: Sequence[Rival] = (),
) -> Scene:
    """`references` are validation errors to draw level; the first is the mean baseline's.

    Charts that are to be compared share their highest error, `up_to`.
    """
    errors, values = named_errors(curve, layers), curve.values
    stacked = np.array(list(errors.values()))
    highest = max(np.nanmax(stacked), up_to)
    cap = 2 * max(next(iter(references.values())), curve.least, up_to)
    placed = [each for each in rivals if each.value and values[0] <= each.value <= values[-1]]
    levels = dict(references) if "levels" in layers else {}
    levels |= {each.name: each.error for each in rivals if each not in placed}
    # Far-off levels would flatten the curves, so they are named above the chart instead.
    near = [level for level in levels.values() if level <= 1.6 * highest]
    headroom = 1.15 + 0.1 * (len(levels) - len(near))
    top = min(headroom * max([highest, *near]), cap) or 1.0

    traces = _uncertainty(curve) if curve.sampled and "Validation" in errors else []
    traces += [line(name, values, error, style.LINES[name]) for name, error in errors.items()]
    points = _minima(curve, style.KNOB_SYMBOLS[knob], layers)
    traces += points
    for each in placed:  # their colours name them
        square = {"color": each.colour, "symbol": "square", "size": 10}
        traces.append(dots(each.name, np.array([each.value]), [each.error], square))
    if (over := (stacked > top).any(axis=0)).any():
        arrow = {"color": style.NEUTRAL, "symbol": "triangle-up", "size": 8}
        edge = np.full(over.sum(), 0.985 * top)
        traces.append(dots("Off the chart", values[over], edge, arrow, hoverinfo="name"))
    moves: tuple[Move, ...] = ()
    if live:
        colours = [style.LINES[name]["color"] for name in errors]
        moves = (
            by_knob(len(traces), "x", np.repeat(values[:, None], 2, axis=1)),
            by_knob(len(traces) + 1, "x", np.repeat(values[:, None], len(errors), axis=1)),
            by_knob(len(traces) + 1, "y", stacked.T),
        )
        traces += [
            line("Current", [], [0, top], {"color": style.FIT, "width": 1.5}, hoverinfo="skip"),
            dots("Current errors", [], [], {"color": colours, "size": 9}, hoverinfo="skip"),
        ]
    y_axis = plain_axis(
        style.LOSS_NAMES[loss], range=[0, top], exponentformat="e" if top < 1 else "B"
    )
    x_axis, room = knob_axis(knob, values), Room()
    across = partial(shares_across, x_axis=x_axis)
    lines = {n: room.add_line(across(values), shares(y, [0, top])) for n, y in errors.items()}
    room.add_dots(across(curve.best), np.linspace(0, 1, 20))  # where the knob's line starts
    for point in points:
        room.add_dots(across(point["x"]), point["y"] / top + [-0.04, 0, 0.04], 20)
    marks = level_lines(room, levels, top, {each.name: each.colour for each in rivals})
    spots: list[tuple[str, Any, Spot | None]] = [
        (n, style.LINES[n]["color"], room.beside(n, heights)) for n, heights in lines.items()
    ]
    for point in points:
        name, x, y = point["name"], across(point["x"]).item(), point["y"].item() / top
        spots.append((name, point["marker"]["color"], room.near(name, x, y) if y <= 1 else None))
    marks["annotations"] += [
        annotation(name, colour, spot, x_axis["range"], [0, top])
        for name, colour, spot in spots
        if spot
    ]
    return Scene(
        figure(traces, xaxis=x_axis, yaxis=y_axis, showlegend=False, **marks), Motion(moves)
    )


def _uncertainty(curve: ErrorCurve) -> list[Trace]:
    low, high = (curve.validation + sign * 2 * curve.validation_se for sign in (-1, 1))
    band = {"fill": "tonexty", "fillcolor": faded(style.VALIDATION, 0.2)}
    return [
        line("−2 standard errors", curve.values, low, {"width": 0}),
        line("±2 standard errors", curve.values, high, {"width": 0}, **band),
    ]


def _minima(curve: ErrorCurve, symbol: str, layers: Layers) -> list[Trace]:
    star = {"color": style.VALIDATION, "symbol": "star", "size": 16}
    marks = [(f"Best {symbol} = ", curve.best_index, curve.validation, star)] * ("best" in layers)
    if "test-minimum" in layers and curve.test is not None and not np.isnan(curve.test).all():
        ring = {"color": style.TEST, "symbol": "circle-open", "size": 14, "line_width": 2}
        marks.append(
            (f"Test is lowest: {symbol} = ", int(np.nanargmin(curve.test)), curve.test, ring)
        )
    return [
        dots(f"{text}{curve.values[at]:g}", curve.values[[at]], error[[at]], mark, cliponaxis=False)
        for text, at, error, mark in marks
    ]
