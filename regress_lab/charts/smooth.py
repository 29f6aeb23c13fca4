"""A smooth over its rows, and its slope, at each smoothness."""

from typing import Any

import numpy as np

from regress_core.engine import Bands, Floats, Rows
from regress_core.splits import sample_rows
from regress_lab.charts import style
from regress_lab.charts.scene import Motion, Move, Scene, by_knob
from regress_lab.charts.style import Trace, axis, dots, faded, figure, line, literal, on_axis
from regress_lab.smoothing import look
from regress_lab.smoothing.groups import Group, Groups
from regress_lab.smoothing.method import slope_label
from regress_lab.tables.variable import Variable
from regress_lab.wording import figures

MOST_DRAWN = 2500
# Wide enough for long tick labels, which would otherwise push one chart out of line with the other.
_MARGIN = style.MARGIN | {"l": 84}
Paths = list[list[Bands]]  # for each smoothed group, its bands at each smoothness


def smooth_scene(groups: Groups, paths: Paths, best: int, prediction: bool) -> Scene:
    limits = look.y_limits(groups, [path[best] for path in paths], prediction)
    share = MOST_DRAWN / sum(len(group.rows) for group in groups.each)
    traces = [
        trace
        for place, group in enumerate(groups.each)
        for trace in _rows(groups, group, look.colour(place), share, limits)
    ]
    bands = [("prediction_", 0.14)] * prediction + [("", 0.27)]
    moves = _add_curves(traces, groups, paths, groups.y, "fit", bands)
    if any(group.discounted.any() for group in groups.each):
        key = {"color": style.NEUTRAL, "symbol": "x", "size": 8}
        traces.append(dots(look.DISCOUNTED, np.array([np.nan]), np.array([np.nan]), key))
    axes = {"xaxis": _x_axis(groups), "yaxis": axis(groups.y, list(limits))}
    return Scene(figure(traces, 400, margin=_MARGIN, **axes), Motion(moves))


def slope_scene(groups: Groups, paths: Paths, best: int) -> Scene:
    traces: list[Trace] = []
    slope = Variable(slope_label(groups))
    paths = [list(map(groups.as_drawn, path)) for path in paths]
    moves = _add_curves(traces, groups, paths, slope, "slope", [("slope_", 0.27)])
    up = axis(slope, list(look.slope_limits([path[best] for path in paths])))
    up |= {"zeroline": True, "zerolinecolor": style.NEUTRAL}
    axes = {"xaxis": _x_axis(groups), "yaxis": up}
    return Scene(figure(traces, 260, margin=_MARGIN, showlegend=False, **axes), Motion(moves))


def _x_axis(groups: Groups) -> dict[str, Any]:
    ends = [(group.x.min(), group.x.max()) for group in groups.each]
    return axis(groups.x, style.padded(np.ravel(ends), 0.02))


def _rows(
    groups: Groups, group: Group, colour: str, share: float, limits: tuple[float, float]
) -> list[Trace]:
    name, most = literal(group.name), max(int(share * len(group.rows)), 50)
    kept, out = (
        sample_rows(np.flatnonzero(which), most, seed=0)
        for which in (~group.discounted, group.discounted)
    )
    traces = []
    for rows, label, marker in (
        (kept, "Rows", {"color": faded(colour, 0.5), "size": 5}),
        (out, look.DISCOUNTED, {"color": colour, "size": 9, "symbol": "x"}),
    ):
        y = group.y[rows]
        cells = zip(group.rows[rows], on_axis(groups.y, y), strict=True)
        texts = [f"Row {row + 1}: {figures(value, 6)}" for row, value in cells]
        more = {"text": texts, "hoverinfo": "text", "legendgroup": name, "showlegend": False}
        x, y = on_axis(groups.x, group.x[rows]), on_axis(groups.y, look.within(y, limits))
        traces += [dots(f"{name} {label}".strip(), x, y, marker, **more)] * bool(len(rows))
    return traces


def _add_curves(
    traces: list[Trace],
    groups: Groups,
    paths: Paths,
    up: Variable,
    middle: str,
    bands: list[tuple[str, float]],
) -> tuple[Move, ...]:
    """`middle` names the line's field of `Bands`; `bands` are prefixes of fields, and opacities."""
    moves: list[Move] = []

    def add(trace: Trace, table: Floats) -> None:
        moves.append(by_knob(len(traces), "y", on_axis(up, table)))
        traces.append(trace)

    for (group, _), path in zip(groups.smoothed, paths, strict=True):
        place, name = groups.each.index(group), literal(group.name)
        colour, x = look.colour(place), on_axis(groups.x, path[0].x)
        outline = _outline(path[0].fit)
        for prefix, opacity in bands:
            edges = [np.r_[vars(b)[f"{prefix}low"], vars(b)[f"{prefix}high"], np.nan] for b in path]
            label = f"{name} 95% {prefix[:-1] or 'confidence'} band".strip()
            shade = {"fill": "toself", "fillcolor": faded(colour, opacity), "hoverinfo": "skip"}
            shade |= {"legendgroup": name, "showlegend": not groups.by}  # type: ignore[dict-item]
            add(
                line(label, np.r_[x, x, np.nan][outline], [], {"width": 0}, **shade),
                np.array(edges)[:, outline],
            )
        stroke = {
            "color": colour,
            "width": 2.5,
            "dash": "dash" if look.is_dashed(place) else "solid",
        }
        add(
            line(name or "Smooth", x, [], stroke, legendgroup=name),
            np.array([vars(b)[middle] for b in path]),
        )
    return tuple(moves)


def _outline(fit: Floats) -> Rows:
    """Positions in [low…, high…, NaN] that go round each unbroken stretch of a band."""
    (known,) = np.nonzero(~np.isnan(fit))
    stretches = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    return np.concatenate([np.r_[each, each[::-1] + len(fit), -1] for each in stretches])[:-1]
