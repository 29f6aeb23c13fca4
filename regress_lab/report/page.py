"""One HTML file that holds the whole analysis, and opens without a network."""

import base64
import contextlib
import json
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from regress_core import InputError
from regress_lab.analysis.future import usual_steps
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import Predictions
from regress_lab.charts import verdict as charts
from regress_lab.charts.effects import ABOUT_EFFECTS
from regress_lab.charts.numbers import chart_numbers
from regress_lab.report.findings import Finding, findings, forecast
from regress_lab.settings import SPLIT_NAMES
from regress_lab.settings_file import write_settings
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.columns import column_roles
from regress_lab.wording import counted

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_report(analysis: Analysis, predictions: Predictions | None = None) -> str:
    dataset, verdict = analysis.dataset, analysis.verdict
    score = analysis.in_full(analysis.model)
    figures = {
        "comparison": charts.comparison(
            dataset, verdict.scores, analysis.titles, verdict.recommended
        ),
        "predicted": charts.predicted_against_actual(analysis.table, dataset, score),
        "residuals": charts.residuals(analysis.table, dataset, score),
    }
    found = findings(analysis) | {"forecast": _forecast(analysis, predictions)}
    figures |= {each.key: each.figure for some in found.values() for each in some}
    return _PAGES.get_template("report.html").render(
        analysis=analysis,
        table=analysis.table,
        dataset=dataset,
        settings=dataset.settings,
        verdict=verdict,
        score=score,
        columns=column_roles(dataset, analysis.table),
        charts={name: _chart(figure) for name, figure in figures.items()},
        settings_file=write_settings(dataset.settings),
        plotly=get_plotlyjs(),
        found=found,
        about_effects=ABOUT_EFFECTS,
        split_names=SPLIT_NAMES,
        counted=counted,
    )


def _forecast(analysis: Analysis, predictions: Predictions | None) -> list[Finding]:
    """Of the later rows in hand, or else of the next steps, if they need no other variable."""
    if analysis.question != "later":
        return []
    with contextlib.suppress(InputError):
        if predictions is None or np.sum(predictions.questions == "later") < 2:
            predictions = analysis.forecast(usual_steps(analysis.dataset))
        return [forecast(analysis, predictions)]
    return []


def _chart(figure: go.Figure) -> dict[str, Any]:
    numbers = base64.b64encode(to_csv(chart_numbers(figure))).decode()
    return {"figure": json.loads(figure.to_json()), "csv": numbers}
