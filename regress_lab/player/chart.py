"""A scene in the form that a browser takes, so that showing it again builds nothing."""

import base64
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Floats
from regress_lab.charts.labels import LABEL
from regress_lab.charts.numbers import chart_numbers
from regress_lab.charts.scene import Motion, Position, Scene
from regress_lab.spreadsheet import to_csv

CONFIG = {
    "displayModeBar": "hover",
    "displaylogo": False,
    "doubleClick": "reset",
    "showSendToCloud": False,
    "showTips": False,
    "modeBarButtonsToRemove": [
        *("zoomIn2d", "zoomOut2d", "pan2d", "zoom2d", "select2d", "lasso2d"),
        "autoScale2d",  # it would let a wild fit set the axes
    ],
}


@dataclass(frozen=True, eq=False)
class Chart:
    key: str
    alt: str
    data: list[dict[str, Any]]  # Plotly's traces and layout, with the arrays encoded
    layout: dict[str, Any]
    motion: Motion

    @classmethod
    def of(cls, key: str, drawing: Scene | go.Figure, alt: str) -> Self:
        scene = drawing if isinstance(drawing, Scene) else Scene(drawing)
        spec = scene.figure.to_dict()
        return cls(key, alt, spec["data"], spec["layout"], scene.motion)

    def traces(self, position: Position) -> list[dict[str, Any]]:
        traces = [dict(trace) for trace in self.data]
        for move in self.motion.moves:
            traces[move.trace][move.attribute] = _encoded(move.at(position))
        return traces

    def csv(self, position: Position) -> bytes:
        traces = [
            trace | {axis: _decoded(trace[axis]) for axis in "xyz" if axis in trace}
            for trace in self.traces(position)
            if trace.get("name") != LABEL
        ]
        return to_csv(chart_numbers(go.Figure(traces, self.layout)))


def _encoded(array: Floats) -> dict[str, str]:
    """Plotly's typed array."""
    text = base64.b64encode(array.astype("<f8").tobytes()).decode()
    return {"dtype": "f8", "bdata": text, "shape": ",".join(map(str, array.shape))}


def _decoded(array: Any) -> Any:
    if not isinstance(array, dict):
        return array
    shape = [int(size) for size in array.get("shape", "-1").split(",")]
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"]).reshape(shape)
