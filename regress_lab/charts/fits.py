"""What a fitted model looks like: a curve, a surface, or predicted against actual."""

import numpy as np

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.scene import Clickable, Motion, Move, Neighbourhood, Rings, Scene, by_knob
from regress_lab.charts.style import Trace, axis, dots, faded, figure, line, on_axis, padded
from regress_lab.studies.fits import CloudFit, Curves, QueryFits
from regress_lab.studies.layers import ALL_LAYERS, Layers
from regress_lab.studies.nearest import Nearest
from regress_lab.tables.variable import MILLISECONDS_A_DAY

_RINGS = {"color": "rgba(0,0,0,0)", "line": {"color": style.QUERY, "width": 1.5}, "opacity": 1}
_QUERY = {"color": "#1d2130", "size": 14, "symbol": "x", "line": {"color": "white", "width": 1.5}}
_UNLISTED = {"showlegend": False, "hoverinfo": "skip"}
_UNPLACED = np.array([np.nan])  # until the browser places it; Plotly drops an empty trace


def curve_scene(
    curves: Curves, name: str, at_queries: QueryFits | None = None, layers: Layers = ALL_LAYERS
) -> Scene:
    variable, outcome = curves.variable, curves.outcome
    grid = on_axis(variable, curves.grid)
    low, high = y_range = padded(np.r_[curves.train.y, curves.test.y], 0.1)
    traces = [
        dots(part, on_axis(variable, rows.X[:, 0]), on_axis(outcome, rows.y), style.MARKERS[part])
        for part, rows in (("Train", curves.train), ("Test", curves.test))
        if f"{part.lower()}-rows" in layers
    ]
    straight = {"color": style.NEUTRAL, "dash": "longdash", "width": 1.5}
    overflow = {"color": style.FIT, "symbol": "diamond-tall", "size": 9}
    if "straight-line" in layers:
        traces.append(line("Straight line", grid[[0, -1]], on_axis(outcome, curves.line), straight))
    moves = [by_knob(len(traces), "y", on_axis(outcome, curves.fits))]
    traces.append(line(name, grid, [], {"color": style.FIT, "width": 3}))
    # A wild fit never sets the axis: it leaves the chart, and a mark shows where.
    blocks = curves.fits.reshape(len(curves.fits), 50, -1)
    edge = np.select([(blocks > high).any(axis=2), (blocks < low).any(axis=2)], [high, low], np.nan)
    if not np.isnan(edge).all():
        moves.append(by_knob(len(traces), "y", on_axis(outcome, edge)))
        where = grid.reshape(50, -1).mean(axis=1)
        mark = {"hovertemplate": "The fit leaves the chart<extra></extra>", "showlegend": False}
        traces.append(dots("Off the chart", where, [], overflow, **mark))
    layout: Trace = {
        "xaxis": axis(variable, padded(curves.grid, 0.02)),
        "yaxis": axis(outcome, y_range),
    }
    if at_queries is None or "query" not in layers:
        return Scene(figure(traces, **layout), Motion(tuple(moves)))

    first = len(traces)
    shade = {"fill": "tozeroy", "fillcolor": faded(style.QUERY, 0.22), "yaxis": "y2"}
    traces += [
        line("Weights", _UNPLACED, at_queries.profile, {"color": style.QUERY, "width": 1}, **shade),
        dots("Neighbours", _UNPLACED, _UNPLACED, _RINGS, **_UNLISTED),
    ]
    if at_queries.slopes is not None and "local-line" in layers:
        ends = curves.grid[[0, -1]] - at_queries.queries[:, None]
        heights = at_queries.predictions[..., None] + at_queries.slopes[..., None] * ends
        moves.append(Move(len(traces), "y", on_axis(outcome, heights)))
        traces.append(line("Local line", grid[[0, -1]], [], {"color": style.QUERY, "width": 2}))
    marker = len(traces)
    traces.append(dots("Query", [], [], _QUERY, showlegend=False))
    moves += [
        Move(marker, "x", on_axis(variable, at_queries.queries)[None, :, None]),
        Move(marker, "y", on_axis(outcome, at_queries.predictions)[..., None]),
    ]
    same_radius = (at_queries.radii == at_queries.radii[:, :1]).all()
    neighbourhood = Neighbourhood(
        first,
        centre=at_queries.queries[None, :, None],
        reach=at_queries.reach * at_queries.radii[:, : 1 if same_radius else None, None],
        profile=at_queries.profile.tolist(),
        points=np.c_[curves.train.X, on_axis(outcome, curves.train.y)].tolist(),
        log=variable.log,
        factor=MILLISECONDS_A_DAY if variable.kind == "date" else 1,
    )
    layout["yaxis2"] = {"overlaying": "y", "range": [0, 4], "visible": False, "fixedrange": True}
    pick = Clickable(marker, len(at_queries.queries), by_x=True)
    return Scene(figure(traces, **layout), Motion(tuple(moves), neighbourhood, pick=pick))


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
    if cloud.axes is None or cloud.surfaces is None:
        diagonal = on_axis(outcome, limits)
        traces = [line("Perfect", diagonal, diagonal, {"color": style.NEUTRAL, "width": 1})]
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
    if "query" not in layers:
        return Scene(figure(traces, xaxis=x_axis, yaxis=y_axis), Motion(tuple(moves)))
    marker = len(traces) + 1
    traces += [dots("Rows behind it", _UNPLACED, _UNPLACED, _RINGS), dots("Query", [], [], _QUERY)]
    moves += [Move(marker, "x", query[0][..., None]), Move(marker, "y", query[1][..., None])]
    sizes = np.where(nearest.weights > 1e-3, 4 + 12 * np.sqrt(nearest.weights), 0).astype(np.uint8)
    rings, pick = Rings(marker - 1, *ringed, sizes), Clickable(marker, len(examples.y), by_x=False)
    motion = Motion(tuple(moves), rings=rings, pick=pick)
    return Scene(figure(traces, xaxis=x_axis, yaxis=y_axis), motion)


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
