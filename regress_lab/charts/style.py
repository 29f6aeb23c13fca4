"""The colours, axes and layout that every chart shares."""

import html
import math
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from regress_core.engine import Floats
from regress_lab.tables.variable import MILLISECONDS_A_DAY, Variable

# Distinct for colour-blind readers, and of middle brightness, so that both themes can use them.
TRAIN, VALIDATION, TEST = "#3d8fd6", "#e08a00", "#0aa177"
FIT, QUERY, NEUTRAL = "#e0356f", "#8b68f0", "#858a99"
OVERLAY = {"color": "#c98a00", "width": 3}  # the other method
PINS = [{"color": colour, "width": 1.8} for colour in ("#12a0b5", "#a8744f", "#7a9a1e")]
LINES = {
    "Train": {"color": TRAIN, "dash": "dot", "width": 2},
    "Validation": {"color": VALIDATION, "dash": "solid", "width": 3},
    "Test": {"color": TEST, "dash": "dash", "width": 2},
}
MARKERS = {  # a see-through colour paints much faster than `opacity`
    "Train": {"color": "rgba(61,143,214,0.6)", "size": 6},
    "Test": {"color": "rgba(10,161,119,0.8)", "size": 6, "symbol": "diamond"},
}
LOSS_NAMES = {
    "squared": "mean squared error",
    "absolute": "mean absolute error",
    "target_weighted": "mean of s²(s − ŝ)²",
}
KNOB_SYMBOLS = {"k": "k", "tau": "τ"}
HEIGHT = 340
MARGIN = {"l": 60, "r": 10, "t": 10, "b": 48, "pad": 2}

Trace = dict[str, Any]


def literal(text: str, width: int = 50) -> str:
    """A user's text, shortened, that Plotly shows as typed and never as markup."""
    short = text if len(text) <= width else text[: width - 1] + "…"
    # Streamlit swaps some "#0000…" strings for theme colours, and Plotly fills in "%{…}".
    parts = (html.escape(part, quote=False).replace("%", "&#37;") for part in short.split("#"))
    return "&#35;".join(parts)


def faded(colour: str, opacity: float) -> str:
    """
    >>> faded("#ff8000", 0.5)
    'rgba(255,128,0,0.5)'
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def on_axis(variable: Variable, values: ArrayLike) -> Floats:
    """Values as their axis takes them: the user's units, and milliseconds for dates."""
    numbers = np.asarray(values, dtype=float)
    if variable.kind == "date":
        return numbers * MILLISECONDS_A_DAY
    return variable.to_user(numbers) if variable.log else numbers


def padded(values: ArrayLike, margin: float = 0.06) -> list[float]:
    numbers = np.asarray(values, dtype=float)
    finite = numbers[np.isfinite(numbers)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    pad = margin * high - margin * low or max(abs(high) / 10, 1)
    return [low - pad, high + pad]


def axis(variable: Variable, limits: list[float]) -> dict[str, Any]:
    """An axis in the variable's own units, fixed to `limits`, which are in the model's."""
    titled = plain_axis(literal(variable.name))
    if variable.log:
        ends = [end / math.log(10) for end in limits]
        return titled | {"type": "log", "range": ends, "minorloglabels": "complete"}
    titled["range"] = on_axis(variable, limits).tolist()
    if variable.kind == "category":
        titled["range"] = [-0.5, len(variable.levels) - 0.5]
        titled["tickvals"] = list(range(len(variable.levels)))
        titled["ticktext"] = [literal(level, 12) for level in variable.levels]
    return titled | {"type": "date" if variable.kind == "date" else "linear"}


def plain_axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 12}, **options}


def line(name: str, x: ArrayLike, y: ArrayLike, style: dict[str, Any], **more: Any) -> Trace:
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": style, **more}


def dots(name: str, x: ArrayLike, y: ArrayLike, style: dict[str, Any], **more: Any) -> Trace:
    trace = {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": style}
    return trace | more


def figure(traces: list[Trace], height: int = HEIGHT, **layout: Any) -> go.Figure:
    shared = {
        "template": {},  # a named template costs several times the rest of the figure
        "height": height,
        "margin": MARGIN,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font_size": 12},
        "modebar": {"orientation": "v"},  # clear of the legend
    }
    return go.Figure(traces, shared | layout)
