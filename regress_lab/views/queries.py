"""The fit and its query point: along one variable, or among the rows of several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regress_core.engine import Floats
from regress_lab.charts.fits import cloud_scene, curve_scene
from regress_lab.charts.scene import Position, Scene
from regress_lab.notation import figures
from regress_lab.player.figure import Slider
from regress_lab.player.text import Text, Words, sentence, words
from regress_lab.studies import fits
from regress_lab.studies.explanation import MOST_ROWS, explain_at, rows_behind
from regress_lab.studies.layers import Layers
from regress_lab.studies.nearest import nearest_rows
from regress_lab.studies.study import Setup
from regress_lab.views.comments import amount
from regress_lab.views.link import Link
from regress_lab.views.model_choices import METHODS
from regress_lab.wording import counted

_EMPTY = "No training row lies within the kernel here, so there is no prediction. Raise τ."


@dataclass(frozen=True, eq=False)
class Query:
    slider: Slider
    scene: Scene
    sentence: Text
    queries: Floats  # as the model sees them
    predictions: Floats  # (knob values, queries)


def linked_query(link: Link, setup: Setup, values: Floats) -> list[float]:
    """The link's query, if that is none of the usual stops. It may lie a little beyond the data."""
    if not setup.dataset.is_curve:
        return []
    curves = fits.curves(setup, values)
    low, high = float(curves.stops[0]), float(curves.stops[-1])
    margin, floor = (high - low) / 50, low / 2 if curves.variable.log else -math.inf
    query = link.number("query", [], low, max(low - margin, floor), high + margin).value
    return [] if query in curves.stops else [query]


def curve_query(
    setup: Setup, values: Floats, extra: list[float], digits: int, layers: Layers
) -> Query:
    curves = fits.curves(setup, values)
    stops = np.union1d(curves.stops, extra).tolist()
    at_queries = fits.at_queries(setup, values, stops)
    label = "Query, where to predict: drag it, or click the chart"
    labels = list(map(curves.variable.label, stops))
    slots = {
        "prediction": _in_units(setup, at_queries.predictions),
        "radius": words(at_queries.radii, partial(amount, curves.variable)),
    }
    return Query(
        Slider("query", label, stops, labels, curves.stop_near()),
        curve_scene(curves, METHODS[setup.method], at_queries, layers),
        _mean_of_rows(setup, values, at_queries, slots)
        if setup.method == "knn"
        else _local_line(curves, at_queries, slots, digits, layers),
        at_queries.queries[:, None],
        at_queries.predictions,
    )


def _in_units(setup: Setup, targets: Floats) -> Words:
    return words(setup.dataset.outcome.to_user(targets), figures)


def _mean_of_rows(
    setup: Setup, ks: Floats, at_queries: fits.QueryFits, slots: dict[str, Words]
) -> Text:
    assert at_queries.rows is not None
    rows, k = at_queries.rows, ks[:, None]
    mean = "weighted " * (setup.model.get_params()["weights"] == "distance") + "mean"
    reasons = [
        reason
        for near in ("at the query", "within {radius} of the query")
        for reason in (
            "distance weights give all the weight to the {rows} at the query",
            f"the target of the nearest row, {near}",
            f"the {mean} of the nearest {{rows}}, all {near}",
            f"the {mean} of {{rows}} {near}, as tied rows share a place",
        )
    ]
    return sentence(
        [f"It predicts **{{prediction}}**: {reason}." for reason in reasons],
        np.select([rows < k, rows == 1, rows == k], [0, 1, 2], 3) + 4 * (at_queries.radii > 0),
        rows=words(rows, partial(counted, noun="row")),
        **slots,
    )


def _local_line(
    curves: fits.Curves,
    at_queries: fits.QueryFits,
    slots: dict[str, Words],
    digits: int,
    layers: Layers,
) -> Text:
    assert at_queries.slopes is not None
    units = ", in natural logs" * (curves.variable.log or curves.outcome.log)
    units += ", against days since 1970" * (curves.variable.kind == "date")
    lines = {
        "local-line": f"Local line{units}: slope {{slope}}, intercept {{intercept}}.",
        "straight-line": f"Straight line: slope {curves.slope:.6g}, "
        f"intercept {curves.intercept:.6g}.",
    }
    form = "It predicts **{prediction}**. Along this axis, the bandwidth is {radius}.\n\n"
    form += "  \n".join(text for layer, text in lines.items() if layer in layers)
    written = f"{{:.{digits}g}}".format
    return sentence(
        [form, _EMPTY],
        np.isnan(at_queries.predictions),
        slope=words(at_queries.slopes, written),
        intercept=words(at_queries.predictions - at_queries.slopes * at_queries.queries, written),
        **slots,
    )


def cloud_query(setup: Setup, values: Floats, layers: Layers) -> Query:
    cloud = fits.cloud(setup, values)
    examples, predictions = cloud.examples
    numbers = (setup.dataset.rows[examples.rows] + 1).tolist()
    form = (
        "For row {row} it predicts **{prediction}**; the actual value is **{actual}**. Rings mark "
        f"the training rows that weigh most{'' if cloud.axes else ', at their actual values'}."
    )
    slots = {
        "row": words([numbers]),
        "prediction": _in_units(setup, predictions),
        "actual": _in_units(setup, examples.y[None]),
    }
    if cloud.axes and setup.method == "lwr":  # more slopes would be too many to read
        intercepts, slopes = fits.local_planes(setup, values, examples.X)
        form += (
            "\n\nLocal plane: intercept {intercept}, slopes {a} on {a_name} and {b} on {b_name}."
        )
        slots["intercept"] = words(intercepts, figures)
        for index, (slot, name) in enumerate(zip("ab", setup.study.names, strict=True)):
            slots |= {slot: words(slopes[..., index], figures), f"{slot}_name": words(name)}
    label = "Query row, in order of target: drag it, or click the chart"
    return Query(
        Slider("row", label, numbers, list(map(str, numbers)), numbers[len(numbers) // 2], "name"),
        cloud_scene(cloud, nearest_rows(setup, values, examples.X), layers),
        sentence([form, _EMPTY], np.isnan(predictions), **slots),
        examples.X,
        predictions,
    )


def rows_at(
    setup: Setup, values: Sequence[float], queries: Floats, predictions: Floats, at: Position
) -> tuple[str, pd.DataFrame] | None:
    """The rows behind one prediction, under their caption."""
    if math.isnan(predictions[at]):
        return None
    explanation = explain_at(setup, values[at[0]], queries[at[1]])
    rows = counted(explanation.contributing, "row")
    note = f"The prediction is the sum of weight × target over {rows}. The weights add up to 1."
    if setup.method == "knn" and explanation.contributing > values[at[0]]:
        note += " There are more than k rows, because tied rows share a place."
    if explanation.contributing > MOST_ROWS:
        note += f" Here are the heaviest {MOST_ROWS}."
    return note, rows_behind(setup.dataset, explanation)
