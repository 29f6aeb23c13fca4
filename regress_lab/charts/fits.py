"""What a fitted model looks like: a curve, a surface, or predicted against actual."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.labels import Room, Spot, annotation, moving_label, shares
from regress_lab.charts.scene import Clickable, Motion, Move, Neighbourhood, Rings, Scene, by_knob
from regress_lab.charts.style import Trace, axis, dots, faded, figure, line, on_axis, padded
from regress_lab.studies.fits import CloudFit, Curves, QueryFits
from regress_lab.studies.layers import ALL_LAYERS, Layers
from regress_lab.studies.nearest import Nearest
from regress_lab.tables.variable import MILLISECONDS_A_DAY

LOCAL_FITS = ("Local mean", "Local line", "Tangent")  # what is drawn at the query, by degree
_RINGS = {"color": "rgba(0,0,0,0)", "line": {"color": style.QUERY, "width": 1.5}, "opacity": 1}
_QUERY = {"color": "#1d2130", "size": 14, "symbol": "x", "line": {"color": "white", "width": 1.5}}
_IGNORED = {"color": style.NEUTRAL, "symbol": "square-open", "size": 12, "line_width": 1.5}
_OVERFLOW = {"color": style.FIT, "symbol": "diamond-tall", "size": 9}
_STRAIGHT = {"color": style.NEUTRAL, "dash": "longdash", "width": 1.5}
_NAMED = {"showlegend": False}  # by a label beside it
_WEIGHTS_AXIS = {"overlaying": "y", "range": [0, 4], "visible": False, "fixedrange": True}
_ALONG = [0.4, -0.4, 0.65, -0.65, 0.22, -0.22]  # from the query, in shares of the chart
_UNPLACED = np.array([np.nan])  # until the browser places it; Plotly drops an empty trace


@dataclass(frozen=True, eq=False)
class StillCurve:
    """A line that the knob leaves alone, in the model's units."""

    name: str
    x: Floats
    y: Floats
    stroke: dict[str, Any]


def curve_scene(
    curves: Curves,
    name: str,
    at_queries: QueryFits | None = None,
    layers: Layers = ALL_LAYERS,
    *,
    label: str = "",
    start: int = 0,
    others: Sequence[StillCurve] = (),
    limits: list[float] | None = None,
) -> Scene:
    """In the curve's `label`, {} stands for the knob's value, whose first position is `start`.

    `limits` fixes both axes.
    """
    variable, outcome = curves.variable, curves.outcome
    grid = on_axis(variable, curves.grid)
    x_range = limits or padded(curves.grid, 0.02)
    low, high = y_range = limits or padded(np.r_[curves.train.y, curves.test.y], 0.1)
    layout: Trace = {"xaxis": axis(variable, x_range), "yaxis": axis(outcome, y_range)}
    room, traces = Room(), []
    for part, rows in ("Train", curves.train), ("Test", curves.test):
        if f"{part.lower()}-rows" in layers:
            x, y = on_axis(variable, rows.X[:, 0]), on_axis(outcome, rows.y)
            traces.append(dots(part, x, y, style.MARKERS[part], showlegend=True))
            room.add_dots(shares(rows.X[:, 0], x_range), shares(rows.y, y_range), 2)
    if curves.ignored.any():
        x, y = curves.train.X[curves.ignored, 0], curves.train.y[curves.ignored]
        traces.append(dots("Ignored outlier", on_axis(variable, x), on_axis(outcome, y), _IGNORED))
    if "straight-line" in layers:
        others = [
            StillCurve("Straight line", curves.grid[[0, -1]], curves.line, _STRAIGHT),
            *others,
        ]
    traces += [
        line(each.name, on_axis(variable, each.x), on_axis(outcome, each.y), each.stroke, **_NAMED)
        for each in others
    ]
    moves = [by_knob(len(traces), "y", on_axis(outcome, curves.fits))]
    traces.append(line(name, grid, [], {"color": style.FIT, "width": 3}, **_NAMED))
    # A wild fit never sets the axis: it leaves the chart, and a mark shows where.
    blocks = curves.fits.reshape(len(curves.fits), 50, -1)
    edge = np.select([(blocks > high).any(axis=2), (blocks < low).any(axis=2)], [high, low], np.nan)
    if not np.isnan(edge).all():
        moves.append(by_knob(len(traces), "y", on_axis(outcome, edge)))
        where = grid.reshape(50, -1).mean(axis=1)
        mark = {"hovertemplate": "The fit leaves the chart<extra></extra>", "showlegend": False}
        traces.append(dots("Off the chart", where, [], _OVERFLOW, **mark))

    across, up = shares(curves.grid, x_range), shares(curves.fits, y_range)
    own = room.add_line(across, up[start])
    lines = [room.add_line(shares(each.x, x_range), shares(each.y, y_range)) for each in others]
    motion = Motion()
    if at_queries and "query" in layers:
        # The weights run along the bottom, and the query starts near the median.
        room.add_dots(np.linspace(0, 1, 50), 0.05)
        middle = shares(np.median(curves.train.X), x_range)
        for offset in -0.03, 0.03:
            room.add_dots(middle + offset, np.linspace(0, 1, 50), 3)
        motion = _add_query(traces, moves, curves, at_queries)
        layout["yaxis2"] = _WEIGHTS_AXIS
    label = label or name
    if spot := room.beside(label.format("0.00"), own):
        at = np.abs(across - spot.x).argmin()
        heights = _inside(curves.fits[:, at], y_range, 0.08)
        place = {"x": grid[[at]], "y": on_axis(outcome, heights), "customdata": curves.values}
        moves += [by_knob(len(traces), attribute, table) for attribute, table in place.items()]
        side = f"{'top' if spot.up else 'bottom'} {'right' if spot.right else 'left'}"
        traces.append(moving_label(label, style.FIT, side))
    ranges = layout["xaxis"]["range"], layout["yaxis"]["range"]
    layout["annotations"] = [
        annotation(each.name, each.stroke["color"], spot, *ranges)
        for each, heights in zip(others, lines, strict=True)
        if (spot := room.beside(each.name, heights))
    ]
    if at_queries and at_queries.slopes is not None and {"query", "local-line"} <= layers:
        _add_local_line(traces, moves, curves, at_queries, x_range, y_range, room)
    return Scene(figure(traces, **layout), replace(motion, moves=tuple(moves)))


def _add_query(
    traces: list[Trace], moves: list[Move], curves: Curves, at_queries: QueryFits
) -> Motion:
    """Its weights, rings and mark. Returns what the browser works out for those."""
    variable, outcome, queries = curves.variable, curves.outcome, at_queries.queries
    first, marker = len(traces), len(traces) + 3
    shade = {"fill": "tozeroy", "fillcolor": faded(style.QUERY, 0.22), "yaxis": "y2", **_NAMED}
    traces += [
        line("Weights", _UNPLACED, at_queries.profile, {"color": style.QUERY, "width": 1}, **shade),
        dots("Neighbours", _UNPLACED, _UNPLACED, _RINGS, showlegend=False, hoverinfo="skip"),
        moving_label("Weights", style.QUERY, "top center", y=[0], yaxis="y2"),
        dots("Query", [], [], _QUERY, showlegend=False),
    ]
    inside = _inside(queries, curves.grid, 0.07)
    moves += [
        Move(first + 2, "x", on_axis(variable, inside)[None, :, None]),
        Move(marker, "x", on_axis(variable, queries)[None, :, None]),
        Move(marker, "y", on_axis(outcome, at_queries.predictions)[..., None]),
    ]
    same_radius = (at_queries.radii == at_queries.radii[:, :1]).all()
    neighbourhood = Neighbourhood(
        first,
        centre=queries[None, :, None],
        reach=at_queries.reach * at_queries.radii[:, : 1 if same_radius else None, None],
        profile=at_queries.profile.tolist(),
        points=np.c_[curves.train.X, on_axis(outcome, curves.train.y)][~curves.ignored].tolist(),
        log=variable.log,
        factor=MILLISECONDS_A_DAY if variable.kind == "date" else 1,
    )
    return Motion(neighbourhood=neighbourhood, pick=Clickable(marker, len(queries), by_x=True))


def _add_local_line(
    traces: list[Trace],
    moves: list[Move],
    curves: Curves,
    at_queries: QueryFits,
    x_range: list[float],
    y_range: list[float],
    room: Room,
) -> None:
    assert at_queries.slopes is not None
    variable, outcome, name = curves.variable, curves.outcome, LOCAL_FITS[at_queries.degree]
    x, y, slopes = at_queries.queries, at_queries.predictions, at_queries.slopes
    ends = curves.grid[[0, -1]]
    heights = y[..., None] + slopes[..., None] * (ends - x[:, None])
    # The label stands on the line. It has only a few places, so that it seldom jumps in a drag.
    steepness = slopes * (np.ptp(x_range) / np.ptp(y_range))
    steps = np.multiply.outer(_ALONG, np.ptp(x_range) / np.hypot(1, steepness))
    crowding = room.crowding(name, shares(x + steps, x_range), shares(y + slopes * steps, y_range))
    step = np.choose(crowding.round().argmin(axis=0), steps)
    label_x = _inside(x + step, x_range, 0.12)
    label_y = _inside(y + slopes * step, y_range, 0.08)
    moves += [
        Move(len(traces), "y", on_axis(outcome, heights)),
        Move(len(traces) + 1, "x", on_axis(variable, label_x)[..., None]),
        Move(len(traces) + 1, "y", on_axis(outcome, label_y)[..., None]),
    ]
    stroke = {"color": style.QUERY, "width": 2}
    traces.append(line(name, on_axis(variable, ends), [], stroke, **_NAMED))
    traces.append(moving_label(name, style.QUERY, "top center"))


def _inside(values: Floats, limits: ArrayLike, margin: float) -> Floats:
    """Moved in from the chart's edges, so that a label there is whole."""
    low, high = padded(limits, -margin)
    return np.clip(values, low, high)


def farthest_from(curves: Curves, others: Curves, limits: list[float]) -> tuple[Floats, Floats]:
    """For each value of the knob, the point at which a label cannot mean the other curve."""
    beside = np.array([np.interp(curves.grid, others.grid, fit) for fit in others.fits])
    at = np.nan_to_num(np.abs(curves.fits - beside)).argmax(axis=1)
    heights = curves.fits[np.arange(len(at)), at]
    return _inside(curves.grid[at], limits, 0.08), _inside(heights, limits, 0.08)


def cloud_scene(cloud: CloudFit, nearest: Nearest, layers: Layers = ALL_LAYERS) -> Scene:
    """The surface of two variables; for any others, predicted against actual."""
    outcome, (examples, predictions) = cloud.outcome, cloud.examples
    limits = padded(np.r_[cloud.train.y, cloud.test.y])
    parts = {
        part: (rows, predicted)
        for part, rows, predicted in (
            ("Train", cloud.train, cloud.train_predictions),
            ("Test", cloud.test, cloud.test_predictions),
        )
        if f"{part.lower()}-rows" in layers
    }
    traces: list[Trace]
    labels = []
    if cloud.axes is None or cloud.surfaces is None:
        diagonal = on_axis(outcome, limits)
        traces = [
            line("Perfect", diagonal, diagonal, {"color": style.NEUTRAL, "width": 1}, **_NAMED)
        ]
        traces += [
            dots(part, on_axis(outcome, rows.y), [], style.MARKERS[part])
            for part, (rows, _) in parts.items()
        ]
        moves = [
            by_knob(trace, "y", on_axis(outcome, predicted))
            for trace, (_, predicted) in enumerate(parts.values(), 1)
        ]
        query = on_axis(outcome, examples.y)[None], on_axis(outcome, predictions)
        ringed = on_axis(outcome, nearest.y), query[1][..., None]
        x_axis, y_axis = axis(outcome, limits), axis(outcome, limits)
        x_axis["title"]["text"] = "actual " + x_axis["title"]["text"]
        y_axis["title"]["text"] = "predicted"
        corner = Spot(0.94, 0.94, right=False, up=True)
        labels = [annotation("Perfect", style.NEUTRAL, corner, x_axis["range"], y_axis["range"])]
    else:
        first, second = cloud.variables
        traces = [_surface(cloud, cloud.axes)]
        traces += [
            dots(part, *_place(cloud, rows.X), style.MARKERS[part])
            for part, (rows, _) in parts.items()
        ]
        moves = [by_knob(0, "z", on_axis(outcome, cloud.surfaces), columns=len(cloud.axes[0]))]
        across, up = _place(cloud, examples.X)
        query = across[None], up[None]
        ringed = _place(cloud, nearest.X)
        x_axis, y_axis = (
            axis(first, padded(cloud.axes[0], 0.01)),
            axis(second, padded(cloud.axes[1], 0.01)),
        )
    layout: Trace = {"xaxis": x_axis, "yaxis": y_axis, "annotations": labels}
    if "query" not in layers:
        return Scene(figure(traces, **layout), Motion(tuple(moves)))
    marker = len(traces) + 1
    traces += [dots("Rows behind it", _UNPLACED, _UNPLACED, _RINGS), dots("Query", [], [], _QUERY)]
    moves += [Move(marker, "x", query[0][..., None]), Move(marker, "y", query[1][..., None])]
    sizes = np.where(nearest.weights > 1e-3, 4 + 12 * np.sqrt(nearest.weights), 0).astype(np.uint8)
    rings, pick = Rings(marker - 1, *ringed, sizes), Clickable(marker, len(examples.y), by_x=False)
    motion = Motion(tuple(moves), rings=rings, pick=pick)
    return Scene(figure(traces, **layout), motion)


def _place(cloud: CloudFit, X: Floats) -> tuple[Floats, Floats]:
    return on_axis(cloud.variables[0], X[..., 0]), on_axis(cloud.variables[1], X[..., 1])


def _surface(cloud: CloudFit, axes: tuple[Floats, Floats]) -> Trace:
    heights = on_axis(cloud.outcome, np.r_[cloud.train.y, cloud.test.y])
    x, y = _place(cloud, np.column_stack(axes))
    return {
        "type": "heatmap",
        "name": "Fit",
        "x": x,
        "y": y,
        "zmin": heights.min(),
        "zmax": heights.max(),
        "zsmooth": "fast",
        "colorscale": [[0, faded(style.FIT, 0)], [1, style.FIT]],
        "colorbar": {
            "title": {"text": style.literal(cloud.outcome.name, 30), "side": "right"},
            "thickness": 12,
        },
    }
