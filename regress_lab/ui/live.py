"""Live figures in Streamlit. Each part is sent once, and `live.js` then plays the frames."""

from pathlib import Path
from typing import Any, assert_never

import plotly.graph_objects as go
import streamlit as st

from regress_lab.charts.scene import Position
from regress_lab.charts.style import HEIGHT
from regress_lab.player.assets import SCRIPT
from regress_lab.player.chart import CONFIG, Chart
from regress_lab.player.figure import ChartGrid, Columns, LiveFigure, Note, Part, Slider
from regress_lab.player.text import Text
from regress_lab.ui.drawing import drawing_tools
from regress_lab.ui.visitor import address
from regress_lab.views.canvas import Canvas
from regress_lab.views.knob import position_of

_ON_SHOW = "charts on show"
_player = st.components.v2.component(
    "player", js=SCRIPT + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
)


class _Prepared(go.Figure):
    """Streamlit validates a plain dict and copies a figure, each at many times the cost of this."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec

    def to_dict(self) -> dict[str, Any]:
        return self._spec


def start_player() -> None:
    """Once a run, before any figure."""
    st.session_state[_ON_SHOW] = {}
    _serve_numbers()


@st.fragment
def _serve_numbers() -> None:
    """A download button would not hear where the sliders are, so the script asks for the file."""
    asked, answer = st.session_state.get("unseen_numbers", {}).get("chart"), {}
    if isinstance(asked, str) and asked in st.session_state[_ON_SHOW]:
        figure, chart = st.session_state[_ON_SHOW][asked]
        address.catch_up()
        answer = {"chart": asked, "csv": chart.csv(position_of(address.link(), figure)).decode()}
        address.write()
    _player(key="unseen_numbers", data={"numbers": answer}, on_chart_change=lambda: None)


def rerun_on_release() -> None:
    """Run the fragment that calls this again whenever a moved slider is let go."""
    _player(key="unseen_release", data={"listens": True}, on_release_change=lambda: None)


def show_chart(key: str, figure: go.Figure, alt: str) -> None:
    show_figure(LiveFigure([Chart.of(key, figure, alt)]))


def show_figure(figure: LiveFigure) -> None:
    position = position_of(address.link(), figure)
    for part in figure.parts:
        _show(part, figure, position)
    if figure.sliders:
        _player(key=f"unseen_frames_{figure.name}", data=figure.frames)


def _show(part: Part, figure: LiveFigure, position: Position) -> None:
    match part:
        case Slider():
            _slider(part, position[figure.sliders.index(part)])
        case Chart():
            st.session_state[_ON_SHOW][part.key] = figure, part
            # style.css sizes the charts of the usual height, to suit the screen.
            height: Any = "stretch" if part.layout["height"] == HEIGHT else part.layout["height"]
            spec = _Prepared(figure.spec(part, position))
            st.plotly_chart(spec, height=height, key=part.key, config=CONFIG, alt=part.alt)
            if isinstance(part, Canvas):
                drawing_tools(part, figure)
        case Text():
            st.html(figure.html(part, position))
        case Note():
            _note(part)
        case Columns():
            columns = st.columns(part.widths, gap="medium")
            for column, stack in zip(columns, part.stacks, strict=True):
                with column:
                    for each in stack:
                        _show(each, figure, position)
        case ChartGrid():
            with st.container(key=f"grid_{'small_' * part.small}{part.charts[0].key}"):
                for chart in part.charts:
                    _show(chart, figure, position)
        case _:
            assert_never(part)


def _slider(slider: Slider, at: int) -> None:
    address.put_slider(slider.key, slider.values[at])
    if slider.kind == "count":
        st.slider(slider.label, 1, slider.values[-1], key=slider.key, on_change="ignore")
    else:
        labels = dict(zip(slider.values, slider.labels, strict=True))
        st.select_slider(
            slider.label,
            slider.values,
            format_func=lambda value: labels.get(value, value),
            key=slider.key,
            on_change="ignore",
        )


def _note(note: Note) -> None:
    if note.kind == "header":
        st.header(note.text, anchor=False)
    else:
        show = {"text": st.markdown, "caption": st.caption, "info": st.info, "warning": st.warning}
        show[note.kind](note.text)  # type: ignore[operator]
