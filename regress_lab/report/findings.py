"""The charts of what a model has found, each with its sentence, for the page and the report."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regress_lab.analysis.effect_words import in_words, interaction_in_words
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import Predictions
from regress_lab.charts import effects as charts
from regress_lab.charts.forecast import forecast_chart
from regress_lab.tables.names import find_column
from regress_lab.tables.variable import Variable, level_codes
from regress_lab.wording import quoted


class Finding(NamedTuple):
    key: str
    figure: go.Figure
    words: str
    alt: str  # holds none of the user's text


def findings(analysis: Analysis) -> dict[str, list[Finding]]:
    dataset, effects = analysis.seen, analysis.effects
    limits = charts.shared_range(effects.each)
    negligible = max(analysis.error.rmse / 10, (limits[1] - limits[0]) / 50)
    found: dict[str, list[Finding]] = {"effects": [], "importance": [], "interaction": []}
    for index, effect in enumerate(effects.each):
        figure, words = (
            charts.effect_chart(dataset, effect, limits),
            in_words(effect, dataset, negligible),
        )
        found["effects"].append(Finding(f"effect_{index}", figure, words, "One variable's effect"))
    if len(dataset.variables) > 1:
        figure, alt = (
            charts.importance_chart(dataset, analysis.importances),
            "Each variable's importance",
        )
        found["importance"].append(Finding("columns", figure, charts.ABOUT_IMPORTANCE, alt))
    if pair := effects.interaction:
        figure, alt = charts.interaction_chart(dataset, pair), "The strongest interaction"
        found["interaction"].append(Finding("interaction", figure, interaction_in_words(pair), alt))
    return found


def forecast(analysis: Analysis, predictions: Predictions, series: object = None) -> Finding:
    """The later rows among `predictions`. Of several series, the first unless one is named."""
    later = analysis.asking("later")
    dataset, timeline, rows = later.dataset, later.dataset.timeline, predictions.rows.frame
    assert timeline and dataset.times is not None
    past, future, which = np.ones(len(dataset.y), bool), predictions.questions == "later", ""
    if (name := timeline.series) and (column := find_column(name, rows.columns)):
        series = rows[column][future].iloc[0] if series is None else series
        known = later.table.frame[name].iloc[dataset.rows]
        codes = level_codes(pd.concat([known, pd.Series([series])]))
        past, future = codes[:-1] == codes[-1], future & (rows[column] == series).to_numpy()
        which = f" The chart shows {quoted(series)}."
    clock = timeline.clock
    time = Variable(" and ".join(clock.columns) or "row", "date" if clock.is_calendar else "number")
    times = clock.read(rows) + (0 if clock.columns else dataset.times.max() + 1)
    shown = np.flatnonzero(future)[np.argsort(times[future], kind="stable")]
    history = dataset.times[past], dataset.outcome.to_user(dataset.y[past])
    answers = predictions.added.to_numpy(float).T[:3, shown]
    error = later.led_by(predictions).off_by(later.model)
    return Finding(
        "forecast",
        forecast_chart(time, dataset.target, history, times[shown], answers),
        f"This forecast is typically off by {error}.{which}",
        "The history, the forecast and its 90% interval",
    )
