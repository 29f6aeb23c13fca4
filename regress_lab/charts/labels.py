"""Labels that stand beside their lines, where the chart leaves room."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.wording import figures

LABEL = "Label"  # the name of a trace that holds no data
# A letter's share of the plot on a phone. What fits there fits everywhere.
_LETTER_WIDTH, _LINE_HEIGHT = 6.2 / 285, 18 / 185
_ACROSS = np.linspace(0, 1, 121)
_CLOSE = np.array([0.02, 0.05])


@dataclass(frozen=True)
class Spot:
    """A label has a corner at (x, y + lift), and extends from there to the `right` and `up`."""

    x: float
    y: float
    right: bool
    up: bool
    lift: float = 0


class Room:
    """What is drawn in a plot so far. Places are shares of its width and height."""

    def __init__(self) -> None:
        self._ink = np.empty((0, 3))  # x, y, and the cost of covering that
        self._labels = np.empty((0, 4))  # left, bottom, right, top

    def add_dots(self, x: ArrayLike, y: ArrayLike, cost: float = 1) -> None:
        self._ink = np.r_[self._ink, np.column_stack(np.broadcast_arrays(x, y, cost))]

    def add_line(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Returns its heights at even steps, which `beside` takes."""
        heights = np.interp(_ACROSS, np.asarray(x), np.asarray(y), np.nan, np.nan)
        steps = np.linspace(0, 1, 4 * len(_ACROSS))  # finer, so that a steep part is solid too
        self.add_dots(steps, np.interp(steps, _ACROSS, heights), 0.25)
        return heights

    def beside(self, text: str, heights: Floats) -> Spot | None:
        """Along a line. None if all of it is off the chart."""
        places = zip(_ACROSS[::-3].tolist(), heights[::-3].tolist(), strict=True)
        sides = list(product((False, True), (True, False)))
        spots = [Spot(x, y, *side) for x, y in places if 0 <= y <= 1 for side in sides]
        return self.take(text, spots) if spots else None

    def near(self, text: str, x: float, y: float) -> Spot:
        """Above or below a point, as far away as it takes."""
        lifts = [sign * size for size in np.arange(0.05, 0.5, 0.04).tolist() for sign in (1, -1)]
        spots = [Spot(x, y, right, lift > 0, lift) for lift in lifts for right in (True, False)]
        return self.take(text, spots)

    def take(self, text: str, spots: list[Spot]) -> Spot:
        """The first of those that cover least."""
        size, anchors = _size(text), np.array([(spot.x, spot.y + spot.lift) for spot in spots])
        low = anchors - size * np.array([(not spot.right, not spot.up) for spot in spots])
        cost = self._covered(low, low + size) + 20 * np.abs([spot.lift for spot in spots])
        # Where another line runs close by, a label could mean either.
        cost += self._ink_within(anchors - _CLOSE, anchors + _CLOSE) / 2
        at = int(np.argmin(cost.round()))
        self._labels = np.r_[self._labels, [[*low[at], *low[at] + size]]]
        return spots[at]

    def crowding(self, text: str, x: Floats, y: Floats) -> Floats:
        """Roughly what a label covers when it stands centred on each of very many places."""
        steps, size = np.linspace(0, 1, 21), _size(text)
        low = np.array(list(product(steps, steps))) - size * (0.5, 0)
        column, row = (np.rint(20 * np.nan_to_num(each).clip(0, 1)).astype(int) for each in (x, y))
        return self._covered(low, low + size)[21 * column + row] + 1000 * (y < 0)

    def _covered(self, low: Floats, high: Floats) -> Floats:
        others = self._labels[:, None]
        hidden = ((others[..., :2] < high) & (others[..., 2:] > low)).all(axis=2).sum(axis=0)
        is_cut = ((low < -0.01) | (high > 1.03)).any(axis=1)
        return self._ink_within(low + 0.004, high - 0.004) + 500 * hidden + 1000 * is_cut

    def _ink_within(self, low: Floats, high: Floats) -> Floats:
        x, y, cost = self._ink.T
        return ((x > low[:, :1]) & (x < high[:, :1]) & (y > low[:, 1:]) & (y < high[:, 1:])) @ cost


def _size(text: str) -> Floats:
    lines = text.split("<br>")
    return np.array([_LETTER_WIDTH * (1 + max(map(len, lines))), _LINE_HEIGHT * len(lines)])


def shares_across(x: ArrayLike, x_axis: Mapping[str, Any]) -> Floats:
    return shares(np.log10(np.asarray(x)) if x_axis.get("type") == "log" else x, x_axis["range"])


def labelled(
    traces: list[style.Trace], x_axis: dict[str, Any], y_axis: dict[str, Any]
) -> go.Figure:
    """A figure whose lines, which must not move, have labels in place of a legend."""
    room, ranges = Room(), (x_axis["range"], y_axis["range"])
    lines = [
        (each, room.add_line(shares_across(each["x"], x_axis), shares(each["y"], ranges[1])))
        for each in traces
        if each["mode"] == "lines"
    ]
    labels = [
        annotation(each["name"], each["line"]["color"], spot, *ranges)
        for each, heights in lines
        if (spot := room.beside(each["name"], heights))
    ]
    return style.figure(traces, xaxis=x_axis, yaxis=y_axis, showlegend=False, annotations=labels)


def shares(values: ArrayLike, limits: ArrayLike) -> Floats:
    low, high = np.asarray(limits, dtype=float)
    with np.errstate(all="ignore"):
        return np.clip((np.asarray(values) - low) / (high - low), -9, 9)


def tinted(text: str, colour: str) -> str:
    """A line's colour, mixed with the text's so that it can be read in both themes."""
    look = f"color:color-mix(in srgb,{colour} 72%,currentColor);fill-opacity:1;font-weight:600"
    return f'<span style="{look}">{text}</span>'


def annotation(
    text: str, colour: str, spot: Spot, x_range: list[float] | None, y_range: list[float]
) -> dict[str, Any]:
    """The ranges are those of the axes. Without one for x, it keeps its place in a zoom."""
    x, y, lifted = (
        (1 - share) * low + share * high
        for share, (low, high) in (
            (spot.x, x_range or (0, 1)),
            (spot.y, y_range),
            (spot.y + spot.lift, y_range),
        )
    )
    label = {"text": tinted(text, colour), "x": x, "y": y, "xref": "x" if x_range else "paper"}
    label |= {"xanchor": "left" if spot.right else "right", "align": "right"}
    label |= {"yanchor": "bottom" if spot.up else "top", "showarrow": bool(spot.lift)}
    leader = {"ax": 0, "ay": lifted, "ayref": "y", "arrowcolor": colour, "arrowwidth": 1}
    return label | (leader | {"arrowhead": 0, "standoff": 7} if spot.lift else {})


def moving_label(text: str, colour: str, side: str, **more: Any) -> style.Trace:
    """Moves give it its place. In `text`, {} stands for its `customdata`."""
    form = tinted(text.format("%{customdata:.6~g}"), colour)
    unseen = {"size": 4, "opacity": 0}  # it keeps the text off the line
    label = {
        "mode": "markers+text",
        "texttemplate": form,
        "textposition": side,
        "textfont_size": 13,
    }
    label |= {"showlegend": False, "hoverinfo": "skip"}
    return style.dots(LABEL, [], [], unseen, **label) | more


def levels(references: Mapping[str, float], curves: Floats, top: float) -> dict[str, Any]:
    """Layout for level lines among `curves`, which are given at even steps."""
    room = Room()
    for curve in curves if references else ():
        room.add_line(np.linspace(0, 1, len(curve)), curve / top)
    return level_lines(room, references, top)


def level_lines(
    room: Room, heights: Mapping[str, float], top: float, colours: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Layout for labelled level lines. Those above `top` are named there."""
    labels, shapes = [], []
    beyond = [f"↑ {name}: {figures(y, 3)}" for name, y in heights.items() if y >= top]
    if text := "<br>".join(beyond):
        spot = room.take(text, [Spot(x, 1, not x, False) for x in (1, 0)])
        labels.append(annotation(text, style.NEUTRAL, spot, None, [0, top]))
    drawn = {name: room.add_line([0, 1], [y / top] * 2) for name, y in heights.items() if y < top}
    for name, line in drawn.items():
        colour, y = (colours or {}).get(name, style.NEUTRAL), heights[name]
        rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
        shapes.append(rule | {"layer": "below", "line": {"color": colour, "width": 1}})
        if beside := room.beside(name, line):
            labels.append(annotation(name, colour, beside, None, [0, top]))
    return {"shapes": shapes, "annotations": labels}
