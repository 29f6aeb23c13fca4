"""Level lines in a chart, labelled where the curves leave room."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

import numpy as np

from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.notation import figures


def levels(references: Mapping[str, float], curves: Floats, top: float) -> dict[str, Any]:
    """Layout for up to three level lines among `curves`; those above `top` are named there."""
    drawn = {name: level for name, level in references.items() if level < top}
    thirds = np.array_split(curves, 3, axis=1)

    # The labels of the levels beyond the top fill the right-hand corner, or on a phone far more.
    corner = top * (0.88 - 0.08 * (len(references) - len(drawn))) if drawn != references else top

    def crossings(slots: tuple[int, ...]) -> int:
        count = 0
        for slot, level in zip(slots, drawn.values(), strict=True):
            gap = thirds[slot] - level
            count += ((gap > -0.02 * top) & (gap < 0.12 * top)).sum()
            count += curves.size * slot * (level > corner)
        return count

    # Each label has its own third of the width, so that equal levels stay readable.
    slots = min(permutations((2, 1, 0), len(drawn)), key=crossings)
    labels = [
        _label(name, slot / 2, level, "bottom")
        for slot, (name, level) in zip(slots, drawn.items(), strict=True)
    ]
    if beyond := [
        f"↑ {name}, {figures(y, 3)} on validation" for name, y in references.items() if y >= top
    ]:
        labels.append(_label("<br>".join(beyond), 1, top, "top"))
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    rule |= {"line": {"color": style.NEUTRAL, "width": 1}}
    return {"shapes": [rule | {"y0": y, "y1": y} for y in drawn.values()], "annotations": labels}


def _label(text: str, x: float, y: float, side: str) -> dict[str, Any]:
    place = {"xref": "paper", "x": x, "y": y, "yanchor": side, "showarrow": False}
    return {"text": text, "align": "right", **place}
