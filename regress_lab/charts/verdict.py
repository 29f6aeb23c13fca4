"""The models side by side, and how the chosen one misses."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from regress_core.engine import Floats
from regress_core.splits import sample_rows
from regress_lab.analysis.misses import row_labels
from regress_lab.analysis.scores import Score
from regress_lab.charts import style
from regress_lab.charts.style import (
    axis,
    dots,
    faded,
    figure,
    line,
    literal,
    on_axis,
    padded,
    plain_axis,
)
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable
from regress_lab.wording import split_unit

HEIGHT = 270
MOST_POINTS = 1500
_GUIDE = {"color": style.NEUTRAL, "width": 1.5, "dash": "dash"}
_HELD_OUT = {"color": style.VALIDATION, "size": 5, "opacity": 0.6}


def comparison(
    dataset: Dataset,
    scores: Mapping[str, Score],
    titles: Mapping[str, str],
    recommended: str | None = None,
) -> go.Figure:
    """A bar for each model scored so far; the others keep their places."""
    errors = [score.error for score in scores.values()]
    rmse = np.array([error.rmse for error in errors])
    margins = np.nan_to_num([error.standard_error for error in errors])
    top = min(float((rmse + margins).max()), 2 * scores["mean"].error.rmse) or 1
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": "Validation RMSE",
        "x": rmse,
        "y": [score.title for score in scores.values()],
        "text": [str(error) for error in errors],
        "textposition": "none",
        "hovertemplate": "%{y}: %{text}<extra></extra>",
        "error_x": {"array": margins, "color": style.NEUTRAL, "thickness": 1.5},
        "marker_color": [
            style.VALIDATION if name == recommended else faded(style.NEUTRAL, 0.4)
            for name in scores
        ],
    }
    texts = [f"{error}{' →' * (error.rmse > top)}" for error in errors]
    labels = [
        {"x": 1, "xref": "paper", "xanchor": "left", "y": place, "showarrow": False}
        | {"text": text}
        for place, text in enumerate(texts)
    ]
    return figure(
        [bars],
        HEIGHT,
        xaxis=plain_axis(axis_title("error (RMSE)", dataset), range=[0, 1.02 * top]),
        yaxis={"categoryarray": list(titles.values()), "type": "category", "automargin": True}
        | {"range": [len(titles) - 0.5, -0.5]},
        annotations=labels,
        margin={"l": 60, "r": 15 + 6 * max(map(len, texts)), "t": 10, "b": 48},
    )


def predicted_against_actual(table: Table, dataset: Dataset, score: Score) -> go.Figure:
    limits = _limits(score)
    return _scatter(
        _HeldOut.of(table, dataset, score, score.actual, score.predicted),
        line("Exact", limits, limits, _GUIDE),
        plain_axis(axis_title("actual", dataset), range=limits),
        plain_axis(axis_title("predicted", dataset), range=limits),
    )


def _limits(score: Score) -> list[float]:
    """Predictions may stretch the axis a little beyond the actual values."""
    room = np.ptp(score.actual) / 4
    near = np.clip(score.predicted, score.actual.min() - room, score.actual.max() + room)
    return padded(np.r_[score.actual, near[near == score.predicted]])


def residuals(table: Table, dataset: Dataset, score: Score) -> go.Figure:
    predicted = Variable(axis_title("predicted", dataset, str))
    return residuals_against(table, dataset, score, predicted, score.predicted, _limits(score))


def residuals_against(
    table: Table,
    dataset: Dataset,
    score: Score,
    variable: Variable,
    x: Floats,
    limits: list[float] | None = None,
) -> go.Figure:
    reach = min(np.abs(score.residuals).max(), np.ptp(padded(score.actual)))
    xaxis = axis(variable, limits or padded(x))
    ends = np.power(10, xaxis["range"]) if variable.log else xaxis["range"]
    return _scatter(
        _HeldOut.of(table, dataset, score, on_axis(variable, x), score.residuals),
        line("Exact", ends, [0, 0], _GUIDE),
        xaxis,
        plain_axis(axis_title("actual − predicted", dataset), range=padded([-reach, reach])),
    )


class _HeldOut(NamedTuple):
    x: Floats
    y: Floats
    labels: np.ndarray

    @classmethod
    def of(cls, table: Table, dataset: Dataset, score: Score, x: Floats, y: Floats) -> "_HeldOut":
        """A sample, and the worst misses, which are what one looks for."""
        worst = np.argsort(np.abs(score.residuals))[-20:]
        shown = np.union1d(sample_rows(np.arange(len(x)), MOST_POINTS), worst)
        shown = shown[~np.isnan(x[shown])]
        labels = [literal(each) for each in row_labels(table, dataset, score.rows[shown])]
        return cls(x[shown], y[shown], np.array(labels))


def _scatter(
    points: _HeldOut, guide: style.Trace, xaxis: style.Trace, yaxis: style.Trace
) -> go.Figure:
    """A wild prediction never sets an axis; a cross at the edge marks it."""
    x, y, labels = points
    edge_x, edge_y = np.clip(x, *guide["x"]), np.clip(y, *yaxis["range"])
    beyond = (edge_x != x) | (edge_y != y)
    hover = {"text": labels.tolist(), "hovertemplate": "%{text}<br>%{x}, %{y:.4~g}<extra></extra>"}
    traces = [
        guide | {"showlegend": False, "hoverinfo": "skip"},
        dots("Held-out rows", x, y, _HELD_OUT, showlegend=False, **hover),
    ]
    if beyond.any():
        cross = {"color": style.FIT, "symbol": "x", "size": 8}
        more = {"text": labels[beyond].tolist(), "hoverinfo": "text", "cliponaxis": False}
        traces.append(
            dots("Off the chart", edge_x[beyond], edge_y[beyond], cross, showlegend=True, **more)
        )
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis)


def axis_title(title: str, dataset: Dataset, shown: Callable[[str], str] = literal) -> str:
    unit = split_unit(dataset.target)[1]
    return f"{title}, {shown(unit)}" if unit else title
