"""The charts of what a model has found, each with its sentence, for the page and the report."""

from typing import NamedTuple

import plotly.graph_objects as go

from regress_lab.analysis.effect_words import in_words, interaction_in_words
from regress_lab.analysis.job import Analysis
from regress_lab.charts import effects as charts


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
