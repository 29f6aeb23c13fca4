"""A live figure: sliders, and the charts, numbers and sentences for each of their positions.

It holds no position of its own, so all visitors share one. The app, an exported page and the
site each lay its parts out, and `player.js` shows the frame under the thumbs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from regress_lab.charts.scene import Position
from regress_lab.player.chart import Chart
from regress_lab.player.packing import NAME_LENGTH, pack
from regress_lab.player.text import Text


@dataclass(frozen=True, eq=False)
class Slider:
    """`key` is its name in a link.

    The track of a "count" has every whole number up to the last value, and the thumb settles on
    the nearest value. Other tracks have a stop a value. A link must give a "name" exactly.
    """

    key: str
    label: str
    values: Sequence[Any]
    labels: Sequence[str]
    default: Any
    kind: Literal["count", "number", "name"] = "number"


@dataclass(frozen=True)
class Note:
    """Markdown that no slider changes."""

    text: str
    kind: Literal["text", "caption", "header", "info", "warning"] = "text"


@dataclass(frozen=True, eq=False)
class Columns:
    """Stacks of parts: side by side, or on a phone one after the other."""

    stacks: Sequence[Sequence["Part"]]
    widths: Sequence[int]


@dataclass(frozen=True, eq=False)
class ChartGrid:
    """Charts to compare, three to a row. If they are `small`, a phone shows two to a row."""

    charts: Sequence[Chart]
    small: bool = False


Part = Slider | Chart | Text | Note | Columns | ChartGrid


class LiveFigure:
    """It follows the `knob` and the `query`, which may be among its parts or another figure's."""

    def __init__(
        self, parts: Sequence[Part], knob: Slider | None = None, query: Slider | None = None
    ) -> None:
        self.parts, self.sliders = parts, [slider for slider in (knob, query) if slider]
        self.charts = [part for part in _within(parts) if isinstance(part, Chart)]
        self.texts = [part for part in _within(parts) if isinstance(part, Text)]
        self.frames = pack(self._moving()) if self.sliders else b""
        # The page marks the parts with this, so that no figure's frames move another's parts.
        self.name = self.frames[:NAME_LENGTH].decode()

    def _moving(self) -> dict[str, Any]:
        return {
            "sliders": [
                {"key": each.key, "values": each.values, "counts": each.kind == "count"}
                for each in self.sliders
            ],
            "charts": {chart.key: chart.motion for chart in self.charts},
            "texts": self.texts,
        }

    def spec(self, chart: Chart, position: Position) -> dict[str, Any]:
        """The chart, as Plotly takes it."""
        return {"data": chart.traces(position), "layout": chart.layout | {"meta": self.name}}

    def html(self, text: Text, position: Position) -> str:
        mark = f"{self.name}-{self.texts.index(text)}"
        return f'<div class="live-{text.kind}" data-text="{mark}">{text.at(position)}</div>'


def _within(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Columns):
            yield from _within([each for stack in part.stacks for each in stack])
        else:
            yield from part.charts if isinstance(part, ChartGrid) else [part]
