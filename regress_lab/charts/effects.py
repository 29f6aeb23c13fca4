"""What a model has found: each variable's effect, the strongest interaction, and importance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regress_lab.analysis.effects import Effect, Interaction
from regress_lab.charts import style
from regress_lab.charts.style import axis, dots, figure, line, literal, on_axis, padded, plain_axis
from regress_lab.charts.verdict import axis_title
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import split_unit

HEIGHT = 220
MOST_BARS = 15
ABOUT_IMPORTANCE = (
    "How much the error on held-out rows grows when one column is shuffled. Columns that move "
    "together can stand in for each other, so a short bar does not make a column useless."
)
ABOUT_EFFECTS = (
    "How the prediction changes with one variable, while the others stay put. Marks show where "
    "the rows lie. None of this proves a cause."
)
_PLAIN = {"zeroline": False, "automargin": True}
_PARTS = (style.TRAIN, style.VALIDATION, style.FIT, style.TEST)
_DASHES = ("dot", "dash", "solid", "dashdot")


def shared_range(effects: Sequence[Effect]) -> list[float]:
    return padded(np.concatenate([[0], *(each.heights for each in effects)]), 0.12)


def effect_chart(dataset: Dataset, effect: Effect, limits: list[float]) -> go.Figure:
    variable, x = effect.variable, on_axis(effect.variable, effect.x)
    if variable.levels:
        names = [literal(level) for level in variable.levels]
        hover = {"text": names, "hovertemplate": "%{text}: %{y:.3g}<extra></extra>"}
        traces = [dots("Effect", x, effect.heights, {"color": style.FIT, "size": 10}, **hover)]
    else:
        rug = on_axis(variable, effect.rug)
        ticks = {"symbol": "line-ns-open", "color": style.faded(style.NEUTRAL, 0.35), "size": 12}
        traces = [
            dots("Rows", rug, np.full(len(rug), limits[0]), ticks, hoverinfo="skip"),
            line("Effect", x, effect.heights, {"color": style.FIT, "width": 3}),
        ]
    return figure(
        traces,
        HEIGHT,
        showlegend=False,
        xaxis=axis(variable, padded(np.r_[effect.x, effect.rug], 0.03)) | _PLAIN,
        yaxis=plain_axis(_change_in(dataset), range=limits),
    )


def interaction_chart(dataset: Dataset, interaction: Interaction) -> go.Figure:
    curves = list(interaction.curves.values())
    variable, other = curves[0].variable, literal(split_unit(interaction.other.name)[0], 24)
    traces = [
        line(
            f"{other}: {literal(label, 24)}",
            on_axis(variable, curve.x),
            curve.heights,
            {"color": colour, "dash": dash, "width": 3},
        )
        for (label, curve), colour, dash in zip(
            interaction.curves.items(), _PARTS, _DASHES, strict=False
        )
    ]
    return figure(
        traces,
        300,
        xaxis=axis(variable, padded(np.concatenate([each.x for each in curves]), 0.03)),
        yaxis=plain_axis(_change_in(dataset), range=shared_range(curves)),
    )


def importance_chart(dataset: Dataset, rises: pd.Series) -> go.Figure:
    """`rises` has the largest first."""
    top, count = rises.iloc[:MOST_BARS], len(dataset.variables)
    names, places = [literal(name, 200) for name in top.index], np.arange(len(top))
    bars = {"type": "bar", "orientation": "h", "name": "Rise", "x": top.to_numpy(), "y": places}
    bars |= {"text": names, "textposition": "none", "marker_color": style.QUERY}
    ticks = {"tickvals": places, "ticktext": [literal(name, 26) for name in top.index]}
    some = f" (top {len(top)} of {count:,})" * (len(top) < count)
    return figure(
        [bars | {"hovertemplate": "%{text}: %{x:.3g}<extra></extra>"}],
        70 + 26 * len(top),
        xaxis=plain_axis(axis_title("rise in the error", dataset) + some, rangemode="tozero"),
        yaxis=ticks
        | {"autorange": "reversed", "automargin": True, "showgrid": False, "zeroline": False},
    )


def _change_in(dataset: Dataset) -> str:
    return axis_title(f"change in {literal(split_unit(dataset.target)[0], 16)}", dataset)
