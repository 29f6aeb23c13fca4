"""The view that /knn and /lwr share: a fit and its errors, following the knob."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from regress_core import ErrorCurve, InputError
from regress_core.engine import Floats
from regress_lab.charts.errors import error_scene, named_errors
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.player.chart import Chart
from regress_lab.player.figure import Columns, LiveFigure, Part, Slider
from regress_lab.player.text import Readout, Text, readouts, words
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.layers import ALL_LAYERS, Layers
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import including, references, steadied, tune, wild_between_rows
from regress_lab.views.blocks import Control, Controls, Lookup, Panel, View, under_controls
from regress_lab.views.canvas import fit_chart
from regress_lab.views.comments import (
    caption,
    gaps_note,
    judge_knob,
    sampling_note,
    typical_miss,
    units_note,
    weak_fit_note,
)
from regress_lab.views.knob import TAU_LIMITS, knob_label, knob_slider
from regress_lab.views.link import Link
from regress_lab.views.model_choices import choose_options, choose_variables, tuned
from regress_lab.views.pins import Compared, Pin, choose_pins, compare, errors_table
from regress_lab.views.queries import cloud_query, curve_query, linked_query, rows_at
from regress_lab.wording import figures

Panels = Callable[[Setup, Slider], Iterable[Panel]]  # more to show, given the knob


@dataclass(frozen=True, eq=False)
class _Explored:
    figure: LiveFigure
    queries: Floats  # as the dataset would hold them
    predictions: Floats  # (knob values, queries)


def explorer(
    link: Link,
    study: Study,
    method: str,
    panels: Panels | None = None,
    *,
    brief: bool = False,
    layers: Layers = ALL_LAYERS,
) -> View:
    """A lesson's step is `brief`, and names the `layers` that it has introduced."""
    chosen, controls = choose_variables(link, study)
    setup, options = choose_options(link, method, chosen)
    if method == "knn":
        controls.append(_every_k(link, setup))
    pins: list[Pin] = []
    explored = cache(lambda: _explored(link, setup, study, brief, layers, pins))
    behind = options if "options" in layers else []
    row = [
        each
        for each in controls + options
        if each.choice.key in layers and each not in behind and len(each.options) != 1
    ]
    shared = Controls(row, behind)
    if "compare" in layers:
        pins, overlay, buttons = choose_pins(link, setup, lambda: explored().figure.sliders[0])
        shared = Controls([*row, overlay], behind, buttons)
    yield from under_controls(lambda: explored().figure, [], shared, brief)
    shown = explored()
    knob = shown.figure.sliders[0]
    if {"rows", "query"} <= layers:
        rows = partial(rows_at, setup, knob.values, shown.queries, shown.predictions)
        yield Lookup("rows", "The rows behind this prediction", shown.figure, rows)
    yield from panels(setup, knob) if panels else ()


def _every_k(link: Link, setup: Setup) -> Control:
    k = link.whole("k", 1, len(setup.dataset.train), 1).value
    with contextlib.suppress(InputError):  # the figure reports it, below the controls
        if k > 1 and k > tune(setup).values[-1]:
            link.chosen["every"] = "1"
    every = link.flag("every")
    return Control(
        "toggle",
        every,
        "Every k",
        resets=["k"] if every.value else [],  # the shorter range may not hold it
        help="Let k run up to the number of training rows.",
    )


def _explored(
    link: Link, setup: Setup, everything: Study, brief: bool, layers: Layers, pins: list[Pin]
) -> _Explored:
    """The sliders' values grow to hold those that the link names."""
    errors = tuned(setup, link.flag("every").value)
    if setup.method == "knn":
        wanted: float = link.whole("k", 1, int(errors.values[-1]), int(errors.best)).value
    else:
        wanted = link.number("tau", [], errors.best, *TAU_LIMITS).value
    errors = steadied(setup, including(setup, errors, wanted))
    extra = linked_query(link, setup, errors.values)
    draw = partial(_draw, setup, everything, errors, extra, brief, layers, pins)
    key = _draw, everything.key, errors.values, extra, brief, sorted(layers), pins
    return setup.remember(key, draw, "Drawing")


def _draw(
    setup: Setup,
    everything: Study,
    errors: ErrorCurve,
    extra: list[float],
    brief: bool,
    layers: Layers,
    pins: list[Pin],
) -> _Explored:
    values, compared = errors.values, [compare(pin, setup) for pin in pins]
    if setup.dataset.is_curve:
        digits = 15 if everything.source.has_published_figures and not brief else 6
        lines = [each.line() for each in compared]
        query = curve_query(setup, errors, extra, digits, layers, lines)
    else:
        query = cloud_query(setup, values, layers)
    knob = knob_slider(setup.model.knob, values.tolist(), errors.best, label=knob_label(setup))
    asks = {"fit-chart", "query"} <= layers
    left: list[Part] = [query.slider, query.sentence] * asks
    if "fit-chart" in layers:
        left.insert(0, fit_chart(setup, values, query.scene, "The fit, among the rows"))
    right = _about_errors(setup, everything, errors, knob, brief, layers, compared)
    parts = [knob, *left, *right]
    if left and any(isinstance(part, Chart) for part in right):
        parts = [Columns([[knob, *left], right], [11, 9])]
    figure = LiveFigure(parts, knob, query.slider if asks else None)
    return _Explored(figure, query.rows, query.predictions)


def _about_errors(
    setup: Setup,
    everything: Study,
    errors: ErrorCurve,
    knob: Slider,
    brief: bool,
    layers: Layers,
    compared: list[Compared],
) -> list[Part]:
    levels = references(setup, everything)
    parts: list[Part] = []
    if measured := named_errors(errors, layers):
        parts.append(_readouts(setup, measured, layers))
        if "error-chart" in layers:
            rivals = [each.rival(setup) for each in compared if "Validation" in measured]
            scene = error_scene(errors, knob.key, setup.loss, levels, layers=layers, rivals=rivals)
            parts.append(Chart.of("errors", scene, "The errors at every setting"))
        if compared:
            parts.append(errors_table(knob, measured, compared, layers))
    if "best" in layers:
        wild = errors.values[wild_between_rows(setup, errors)]
        parts.append(judge_knob(errors, KNOB_SYMBOLS[knob.key], wild))
    can_change = {"levels", "variable"} <= layers
    on_other_rows = any(each.curve.sampled != errors.sampled for each in compared)
    notes = caption(
        "The compared fits are drawn only for one numeric variable."
        * bool(compared and not setup.dataset.is_curve),
        "LWR is scored on fewer rows than k-NN, so compare them only roughly." * on_other_rows,
        weak_fit_note(setup.study, everything, errors, levels) * can_change,
        gaps_note(setup.study),
        sampling_note(setup.study, errors),
        "" if brief or not measured else units_note(setup),
    )
    return [*parts, *notes]


def _readouts(setup: Setup, errors: Mapping[str, Floats], layers: Layers) -> Text:
    folds = describe_folds(setup.study)
    helps = {
        "Train": "The error on the rows that the model was fitted to. It is usually too low, "
        "because the model has already seen their answers.",
        "Validation": f"Each training row is predicted by a fit that has not seen it ({folds}). "
        "We choose the best setting by this error."
        + " The chart's grey lines are validation errors too."
        * ("levels" in layers),
        "Test": "The error on the test rows, which play no part in fitting or in choosing.",
    }
    miss = partial(typical_miss, setup.dataset.outcome, setup.loss)
    return readouts(
        [
            Readout(f"{name} error", words(values, figures), words(values, miss), helps[name])
            for name, values in errors.items()
        ]
    )
