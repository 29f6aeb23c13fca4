"""The tools that change a drawing on its chart. The script moves points, and fits nothing."""

from pathlib import Path

import streamlit as st

from regress_lab.player.figure import LiveFigure
from regress_lab.tables import drawing
from regress_lab.ui.visitor import address
from regress_lab.views.canvas import Canvas
from regress_lab.views.knob import position_of
from regress_lab.wording import exactly

_HEARD = "last change of the drawing"
_tools = st.components.v2.component(
    "drawing_tools",
    isolate_styles=False,
    **{
        kind: Path(__file__).with_name(f"tools.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    },
)
_RULES = {
    "axis": drawing.AXIS,
    "side": drawing.SIDE,
    "steps": drawing.STEPS_A_UNIT,
    "fewest": drawing.FEWEST_POINTS,
    "most": drawing.MOST_POINTS,
    "shapes": {label: shape.points for label, shape in drawing.SHAPES.values()},
}


def drawing_tools(canvas: Canvas, figure: LiveFigure) -> None:
    key = f"drawing_tools_{canvas.key}"

    def store() -> None:
        change = st.session_state[key]["change"]
        st.session_state[_HEARD] = change["at"]
        changed = drawing.Drawing.of(change["points"], change["before"])
        address.catch_up()
        address.update(_held_sliders(figure, changed) | {canvas.link_key: changed.text})

    data = {
        "chart": canvas.key,
        "name": canvas.link_key,
        "points": canvas.drawing.points,
        "heard": st.session_state.get(_HEARD),
    }
    _tools(key=key, data=data | _RULES, on_change_change=store)


def _held_sliders(figure: LiveFigure, changed: drawing.Drawing) -> dict[str, str]:
    """Left alone they would jump to the new best, and hide what the point itself has done."""
    stops = zip(figure.sliders, position_of(address.link(), figure), strict=False)
    held = {slider.key: slider.values[at] for slider, at in stops}
    if "k" in held:
        held["k"] = min(held["k"], len(changed.points))
    return {key: exactly(value) for key, value in held.items()}
