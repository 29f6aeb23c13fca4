"""The models side by side, and how the chosen one misses."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regress_core.splits import sample_rows
from regress_lab.analysis.scores import Score
from regress_lab.charts import style
from regress_lab.charts.style import dots, faded, figure, line, literal, padded, plain_axis
from regress_lab.notation import split_unit
from regress_lab.tables.dataset import Dataset

HEIGHT = 270
MOST_POINTS = 1500
MOST_BARS = 15
ABOUT_SHARES = (
    "How much AutoLocal's predictions move with each column. Columns that move together stand in "
    "for each other, so a small share does not make a column useless, and no share shows a cause."
)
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
        xaxis=plain_axis(_with_unit("error (RMSE)", dataset), range=[0, 1.02 * top]),
        yaxis={"categoryarray": list(titles.values()), "type": "category", "automargin": True}
        | {"range": [len(titles) - 0.5, -0.5]},
        annotations=labels,
        margin={"l": 60, "r": 15 + 6 * max(map(len, texts)), "t": 10, "b": 48},
    )


def predicted_against_actual(dataset: Dataset, score: Score) -> go.Figure:
    shown, limits = sample_rows(np.arange(len(score.rows)), MOST_POINTS), padded(score.actual)
    return _scatter(
        score.actual[shown],
        score.predicted[shown],
        line("Exact", limits, limits, _GUIDE),
        plain_axis(_with_unit("actual", dataset), range=limits),
        plain_axis(_with_unit("predicted", dataset), range=limits),
    )


def residuals(dataset: Dataset, score: Score) -> go.Figure:
    shown, limits = sample_rows(np.arange(len(score.rows)), MOST_POINTS), padded(score.actual)
    reach = min(np.abs(score.residuals).max(), limits[1] - limits[0])
    return _scatter(
        score.predicted[shown],
        score.residuals[shown],
        line("Exact", limits, [0, 0], _GUIDE),
        plain_axis(_with_unit("predicted", dataset), range=limits),
        plain_axis(_with_unit("actual − predicted", dataset), range=padded([-reach, reach])),
    )


def importances(shares: pd.Series) -> go.Figure:
    """`shares` has the largest first."""
    top = shares.iloc[:MOST_BARS]
    names, places = [literal(name, 200) for name in top.index], np.arange(len(top))
    bars = {"type": "bar", "orientation": "h", "name": "Share", "x": top.to_numpy(), "y": places}
    bars |= {"text": names, "textposition": "none", "marker_color": style.QUERY}
    ticks = {"tickvals": places, "ticktext": [literal(name, 26) for name in top.index]}
    title = "share" if len(top) == len(shares) else f"share: the top {len(top)} of {len(shares):,}"
    return figure(
        [bars | {"hovertemplate": "%{text}: %{x:.1%}<extra></extra>"}],
        70 + 26 * len(top),
        xaxis=plain_axis(title, tickformat=".0%"),
        yaxis=ticks
        | {"autorange": "reversed", "automargin": True, "showgrid": False, "zeroline": False},
    )


def _scatter(
    x: np.ndarray, y: np.ndarray, guide: style.Trace, xaxis: style.Trace, yaxis: style.Trace
) -> go.Figure:
    """A wild prediction never sets an axis; a cross at the edge marks it."""
    edge_x, edge_y = np.clip(x, *xaxis["range"]), np.clip(y, *yaxis["range"])
    beyond = (edge_x != x) | (edge_y != y)
    traces = [
        guide | {"showlegend": False},
        dots("Held-out rows", x, y, _HELD_OUT, showlegend=False),
    ]
    if beyond.any():
        cross = {"color": style.FIT, "symbol": "x", "size": 8}
        edge = edge_x[beyond], edge_y[beyond]
        traces.append(dots("Off the chart", *edge, cross, cliponaxis=False, showlegend=True))
    return figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis)


def _with_unit(title: str, dataset: Dataset) -> str:
    unit = split_unit(dataset.target)[1]
    return f"{title}, {literal(unit)}" if unit else title
