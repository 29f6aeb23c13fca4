"""Labels inside a chart, placed where the lines leave room."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

import numpy as np

from regress_core.checks import Floats
from regress_lab.charts import style
from regress_lab.charts.style import Trace, dots

# A halo keeps a label readable where a line crosses. Streamlit reads #000038 as the background.
_FONT = {"size": 12, "shadow": ", ".join(["0 0 3px #000038"] * 4)}


def labelled_point(name: str, text: str, x: float, y: float, marker: Trace, side: str) -> Trace:
    label = {"mode": "markers+text", "text": [text], "textfont": _FONT, "textposition": side}
    return dots(name, [x], [y], marker, showlegend=False, cliponaxis=False, **label)


def levels(references: Mapping[str, float], curves: Floats, top: float) -> dict[str, Any]:
    """Layout for up to three level lines among `curves`; those above `top` are named there."""
    drawn = {name: level for name, level in references.items() if level < top}
    thirds = np.array_split(curves, 3, axis=1)

    def crossings(slots: tuple[int, ...]) -> int:
        above = (thirds[slot] - level for slot, level in zip(slots, drawn.values(), strict=True))
        return sum(int(((gap > 0) & (gap < 0.1 * top)).sum()) for gap in above)

    # Each label has its own third of the width, so that equal levels stay readable.
    slots = min(permutations((2, 1, 0), len(drawn)), key=crossings)
    labels = [
        _label(name, slot / 2, level, "bottom")
        for slot, (name, level) in zip(slots, drawn.items(), strict=True)
    ]
    if beyond := [f"↑ {name} {level:.3g}" for name, level in references.items() if level >= top]:
        labels.append(_label("<br>".join(beyond), 1, top, "top"))
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    rule |= {"line": {"color": style.NEUTRAL, "width": 1}}
    return {"shapes": [rule | {"y0": y, "y1": y} for y in drawn.values()], "annotations": labels}


def _label(text: str, x: float, y: float, side: str) -> dict[str, Any]:
    place = {"xref": "paper", "x": x, "y": y, "yanchor": side, "showarrow": False}
    return {"text": text, "font": _FONT, "align": "right", **place}
