"""Charts that follow a slider while it is dragged.

Streamlit redraws a chart whose figure changed, which blinks and loses the zoom. So a figure is
sent once, outside the sliders' fragment, with all its frames; `live.js` shows the right one.
"""

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from regress_lab.charts.numbers import chart_numbers
from regress_lab.charts.scene import Move, Scene
from regress_lab.charts.style import HEIGHT
from regress_lab.spreadsheet import to_csv

_CONFIG = {
    "displayModeBar": "hover",
    "doubleClick": "reset",
    "showTips": False,
    # Autoscale would let a wild fit set the axes.
    "modeBarButtonsToRemove": ["autoScale2d", "zoomIn2d", "zoomOut2d", "pan2d", "zoom2d"],
}
_follower = st.components.v2.component(
    "live_charts", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
)


@dataclass
class Cursor:
    """The frame on screen. The fragment moves it, so that downloads match the chart."""

    knob: int = 0
    query: int = 0


@dataclass(frozen=True)
class Slider:
    key: str
    values: Sequence[int] | None = None  # for a numeric slider; others give their own position


def show_chart(key: str, chart: Scene | go.Figure, alt: str, cursor: Cursor | None = None) -> None:
    """Draw a chart, with a button that downloads its numbers."""
    scene, at = chart if isinstance(chart, Scene) else Scene(chart), cursor or Cursor()
    with st.container(key=f"chart_{key}", gap=None):
        figure = scene.at(at.knob, at.query)
        # style.css sizes the charts of the usual height, to suit the screen.
        height: Any = "stretch" if figure.layout.height == HEIGHT else "content"
        st.plotly_chart(figure, height=height, key=key, config=_CONFIG, alt=alt)
        st.download_button(
            "CSV",
            lambda: to_csv(chart_numbers(scene.at(at.knob, at.query))),
            f"{key}.csv",
            "text/csv",
            key=f"csv_{key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def follow(
    key: str, scenes: Mapping[str, Scene], knob: Slider, query: Slider | None = None
) -> None:
    """Make the charts with these keys follow the sliders."""
    charts = {
        name: _moved(scene, scene.moves)
        | {"neighbourhood": scene.neighbourhood, "pick": scene.pick}
        for name, scene in scenes.items()
    }
    _mount(key, {"knob": knob, "query": query, "charts": charts})


def listen(
    key: str,
    on_pick: Callable[[int], None],
    scenes: Mapping[str, Scene],
    patches: Mapping[str, Sequence[Move]],
) -> None:
    """Inside a fragment: hear clicks on the charts, and change traces that have no frames."""

    def picked() -> None:
        if isinstance(position := st.session_state[key].get("pick"), int):
            on_pick(position)

    charts = {name: _moved(scenes[name], moves) for name, moves in patches.items()}
    _mount(key, {"clicks": True, "charts": charts}, on_pick_change=picked)


def _moved(scene: Scene, moves: Sequence[Move]) -> dict[str, Any]:
    return {"traces": ",".join(trace.name for trace in scene.figure.data), "moves": moves}


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    with st.container(key=f"unseen_{key}"):
        _follower(key=key, data=json.dumps(data, default=_packed), **callbacks)


def _packed(part: Any) -> Any:
    """Tables travel as float32, measured so that neither an offset nor a huge unit hurts."""
    if is_dataclass(part):
        return vars(part)
    finite = part[np.isfinite(part)]
    glance = finite[:: 1 + finite.size // 1000] if finite.size else np.zeros(1)
    low, middle, high = np.percentile(glance, [5, 50, 95], method="nearest")
    offset = middle if abs(middle) / 100 > high - low else 0.0
    scale = 2.0 ** (np.frexp(max(abs(low - offset), abs(high - offset)))[1] - 1)
    with np.errstate(over="ignore"):
        packed = ((part - offset) / scale).astype("<f4").tobytes()
    return {
        "shape": part.shape,
        "offset": offset,
        "scale": scale,
        "bytes": base64.b64encode(packed).decode(),
    }
