"""The fit and its query point: along one variable, or among the rows of several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regress_core import ErrorCurve
from regress_core.engine import Floats
from regress_lab.charts.fits import LOCAL_FITS, StillCurve, cloud_scene, curve_scene
from regress_lab.charts.scene import Position, Scene
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.player.figure import Slider
from regress_lab.player.text import Text, Words, sentence, words
from regress_lab.studies import fits
from regress_lab.studies.explanation import MOST_ROWS, every_row_behind, explain_at, rows_behind
from regress_lab.studies.layers import Layers
from regress_lab.studies.nearest import nearest_rows
from regress_lab.studies.study import Setup
from regress_lab.tables.drawing import AXIS
from regress_lab.tables.variable import Variable
from regress_lab.views.blocks import Listing
from regress_lab.views.comments import amount
from regress_lab.views.link import Link
from regress_lab.views.model_choices import METHODS
from regress_lab.wording import counted, figures

FAR = 2  # bandwidths, beyond which the Gaussian weight is below 0.14
_EMPTY = "No training row is within the bandwidth here, so there is no prediction. Raise τ."
_ALONE = (
    f" But **no training row is near the query**: all are over {FAR} bandwidths away, so this is "
    "only a guess. Raise τ."
)


@dataclass(frozen=True, eq=False)
class Query:
    slider: Slider
    scene: Scene
    sentence: Text
    rows: Floats  # each query, as the dataset would hold it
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
    setup: Setup,
    errors: ErrorCurve,
    extra: list[float],
    digits: int,
    layers: Layers,
    others: Sequence[StillCurve],
) -> Query:
    values, is_drawn = errors.values, setup.study.drawing is not None
    curves = fits.curves(setup, values)
    stops = np.union1d(curves.stops, extra).tolist()
    at_queries = fits.at_queries(setup, values, stops)
    label = "Query, where to predict" + ": drag it, or click the chart" * (not is_drawn)
    slots = {
        "prediction": _in_units(setup, at_queries.predictions),
        "radius": words(at_queries.radii, partial(amount, curves.variable)),
    }
    scene = curve_scene(
        curves,
        METHODS[setup.method],
        at_queries,
        layers,
        label=f"{KNOB_SYMBOLS[setup.model.knob]} = {{}}",
        start=errors.best_index,
        others=others,
        limits=AXIS if is_drawn else None,
    )
    return Query(
        Slider("query", label, stops, _stop_labels(curves.variable, stops), curves.stop_near()),
        scene,
        _mean_of_rows(setup, values, at_queries, slots)
        if setup.method == "knn"
        else _local_line(curves, at_queries, slots, digits, layers),
        at_queries.queries[:, None],
        at_queries.predictions,
    )


def _stop_labels(variable: Variable, stops: list[float]) -> list[str]:
    """A row's own value may have many digits. It keeps eight, unless it needs more to differ."""
    short = [stop if variable.kind == "date" else float(f"{stop:.8g}") for stop in stops]
    return list(map(variable.label, short if len(set(short)) == len(stops) else stops))


def _in_units(setup: Setup, targets: Floats) -> Words:
    return words(setup.dataset.outcome.to_user(targets), figures)


def _mean_of_rows(
    setup: Setup, ks: Floats, at_queries: fits.QueryFits, slots: dict[str, Words]
) -> Text:
    assert at_queries.rows is not None
    rows, k = at_queries.rows, ks[:, None]
    mean = "weighted " * (setup.model.get_params()["weights"] == "distance")
    mean += "geometric mean" if setup.dataset.outcome.log else "mean"
    reasons = [
        reason
        for near in ("at the query", "within {radius} of the query")
        for reason in (
            "with distance weights, all the weight goes to the {rows} at the query",
            f"the target of the nearest row, {near}",
            f"the {mean} of the nearest {{rows}}, all {near}",
            f"the {mean} of the {{rows}} {near}. That is more than k, because rows at the same "
            "distance share a place",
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
    assert at_queries.slopes is not None and at_queries.nearest is not None
    units = ", in natural logs" * (curves.variable.log or curves.outcome.log)
    units += ", against days since 1970" * (curves.variable.kind == "date")
    name = LOCAL_FITS[at_queries.degree] + " to the local parabola" * (at_queries.degree == 2)
    lines = {
        "local-line": f"{name}{units}: slope {{slope}}, intercept {{intercept}}.",
        "straight-line": f"Straight line{units}: slope {curves.slope:.6g}, "
        f"intercept {curves.intercept:.6g}.",
    }
    details = "  \n".join(text for layer, text in lines.items() if layer in layers)
    written = f"{{:.{digits}g}}".format
    return _guarded(
        "It predicts **{prediction}**, with a bandwidth of {radius}.",
        details,
        at_queries.predictions,
        at_queries.nearest > FAR * at_queries.radii,
        slope=words(at_queries.slopes, written),
        intercept=words(at_queries.predictions - at_queries.slopes * at_queries.queries, written),
        **slots,
    )


def _guarded(
    claim: str, details: str, predictions: Floats, is_alone: ArrayLike, **slots: Words
) -> Text:
    """A prediction's sentence, which says so where few or no rows stand behind it."""
    forms = [f"{claim}\n\n{details}", f"{claim}{_ALONE}\n\n{details}", _EMPTY]
    return sentence(forms, np.where(np.isnan(predictions), 2, is_alone), **slots)


def cloud_query(setup: Setup, values: Floats, layers: Layers) -> Query:
    cloud, dataset = fits.cloud(setup, values), setup.dataset
    examples, predictions = cloud.examples
    nearest = nearest_rows(setup, values, examples.X)
    numbers = (dataset.rows[examples.rows] + 1).tolist()
    part = "test" if examples is cloud.test else "training"
    claim = (
        f"For {part} row {{row}} it predicts **{{prediction}}**. Its true value is **{{actual}}**."
    )
    details = "Rings mark the nearest training rows"
    details += "." if cloud.axes else ", each at its actual value."
    slots = {
        "row": words([numbers]),
        "prediction": _in_units(setup, predictions),
        "actual": _in_units(setup, examples.y[None]),
    }
    degree = setup.model.get_params().get("degree")
    if cloud.axes and degree and "local-line" in layers:  # more slopes would be too many to read
        intercepts, slopes = fits.local_planes(setup, values, examples.X)
        logs = ", in natural logs" * any(each.log for each in (*cloud.variables, cloud.outcome))
        details += (
            f" {'Local' if degree == 1 else 'Tangent'} plane{logs}: "
            "intercept {intercept}, slopes {a} on {a_name} and {b} on {b_name}."
        )
        slots["intercept"] = words(intercepts, figures)
        for index, (slot, name) in enumerate(zip("ab", setup.study.names, strict=True)):
            slots |= {slot: words(slopes[..., index], figures), f"{slot}_name": words(name)}
    label = "Row to predict, in order of true value: drag, or click the chart"
    is_alone = nearest.bandwidths_away is not None and nearest.bandwidths_away > FAR
    return Query(
        Slider("row", label, numbers, list(map(str, numbers)), numbers[len(numbers) // 2], "name"),
        cloud_scene(cloud, nearest, layers),
        _guarded(claim, details, predictions, is_alone, **slots),
        dataset.X[examples.rows],
        predictions,
    )


def rows_at(
    setup: Setup, values: Sequence[float], queries: Floats, predictions: Floats, at: Position
) -> Listing:
    """The rows behind one prediction, under a caption that adds them up."""
    if math.isnan(predictions[at]):
        return Listing(_EMPTY)
    dataset, value, query = setup.dataset, values[at[0]], queries[at[1]]
    found = explain_at(setup, value, query)
    terms = found.weights * dataset.y[found.rows]
    total, rows = terms.sum(), counted(found.contributing, "row")
    note = f"The prediction is the sum of weight × target over {rows}: **{figures(total)}**."
    if dataset.outcome.log:
        note = (
            f"The target is on a log scale. The sum of weight × log of target over {rows} is "
            f"{figures(total, 6)}, so the prediction is exp({figures(total, 6)}) = "
            f"**{figures(dataset.outcome.to_user(total).item())}**."
        )
    note += " The weights add up to 1."
    if setup.method == "knn" and found.contributing > value:
        note += " There are more than k rows, because rows at the same distance share a place."
    if (found.weights < 0).any():
        note += " Some are negative, because they include the effect of the local slope."
    if found.contributing > MOST_ROWS:
        note += (
            f" The {MOST_ROWS} rows with the most weight give {figures(terms[:MOST_ROWS].sum())}. "
            f"The rest give {figures(terms[MOST_ROWS:].sum())}, and share one line at the end."
        )
    table = rows_behind(dataset, found, query)
    return Listing(note, table, partial(every_row_behind, dataset, found))
