"""The view that /knn and /lwr share: a fit and its errors, following the knob."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from regress_core import ErrorCurve, InputError
from regress_core.engine import Floats
from regress_lab.charts.errors import error_scene, named_errors
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.notation import figures
from regress_lab.player.chart import Chart
from regress_lab.player.figure import Columns, LiveFigure, Part, Slider
from regress_lab.player.text import Readout, Text, readouts, words
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.layers import ALL_LAYERS, Layers
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import including, references, tune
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
from regress_lab.views.knob import knob_slider
from regress_lab.views.link import Link
from regress_lab.views.model_choices import choose_options, choose_variables, tuned
from regress_lab.views.queries import cloud_query, curve_query, linked_query, rows_at

Panels = Callable[[Setup, Slider], Iterable[Panel]]  # more to show, given the knob


@dataclass(frozen=True, eq=False)
class _Explored:
    figure: LiveFigure
    queries: Floats  # as the model sees them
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
    behind = options if "options" in layers else []
    row = [each for each in controls + options if each.choice.key in layers and each not in behind]
    explored = cache(partial(_explored, link, setup, study, brief, layers))
    yield from under_controls(lambda: explored().figure, [], Controls(row, behind), brief)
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
    link: Link, setup: Setup, everything: Study, brief: bool, layers: Layers
) -> _Explored:
    """The sliders' values grow to hold those that the link names."""
    errors = tuned(setup, link.flag("every").value)
    if setup.method == "knn":
        wanted: float = link.whole("k", 1, int(errors.values[-1]), int(errors.best)).value
    else:
        wanted = link.number("tau", [], errors.best, 1e-4, 1e4).value
    errors = including(setup, errors, wanted)
    extra = linked_query(link, setup, errors.values)
    draw = partial(_draw, setup, everything, errors, extra, brief, layers)
    key = _draw, everything.key, errors.values, extra, brief, sorted(layers)
    return setup.remember(key, draw, "Drawing")


def _draw(
    setup: Setup,
    everything: Study,
    errors: ErrorCurve,
    extra: list[float],
    brief: bool,
    layers: Layers,
) -> _Explored:
    name, values = setup.model.knob, errors.values
    if setup.dataset.is_curve:
        digits = 15 if everything.source.has_published_figures and not brief else 6
        query = curve_query(setup, values, extra, digits, layers)
    else:
        query = cloud_query(setup, values, layers)
    by_neighbours = bool(setup.model.get_params().get("neighbors"))
    label = "τ, the bandwidth, in neighbour distances" * by_neighbours
    knob = knob_slider(name, values.tolist(), errors.best, label=label)
    levels = references(setup, everything)
    left: list[Part] = []
    right: list[Part] = []
    asks = {"fit-chart", "query"} <= layers
    if "fit-chart" in layers:
        left.append(fit_chart(setup, values, query.scene, "The fit, with the query point"))
        left += [query.slider, query.sentence] * asks
    if measured := named_errors(errors, layers):
        right.append(_readouts(setup, measured, layers))
        if "error-chart" in layers:
            scene = error_scene(errors, name, setup.loss, levels, layers=layers)
            right.append(Chart.of("errors", scene, "The errors at every setting"))
    if "best" in layers:
        right.append(judge_knob(errors, KNOB_SYMBOLS[name]))
    right += caption(
        weak_fit_note(setup.study, everything, errors, levels) * ("levels" in layers),
        gaps_note(setup.study),
        sampling_note(setup.study, errors),
        "" if brief else units_note(setup),
    )
    parts = [knob, *left, *right]
    if left and measured and "error-chart" in layers:
        parts = [Columns([[knob, *left], right], [11, 9])]
    figure = LiveFigure(parts, knob, query.slider if asks else None)
    return _Explored(figure, query.queries, query.predictions)


def _readouts(setup: Setup, errors: Mapping[str, Floats], layers: Layers) -> Text:
    folds = describe_folds(setup.study)
    helps = {
        "Train": "The error on the rows that the curve was fitted to. It is usually too low, "
        "because the model has already seen their answers.",
        "Validation": f"The error on training rows held out in turn, by {folds}. "
        "We choose the best setting by this error."
        + " The chart's grey lines are validation errors too."
        * ("levels" in layers),
        "Test": "The error on rows that were kept back from everything.",
    }
    miss = partial(typical_miss, setup.dataset.outcome, setup.loss)
    return readouts(
        [
            Readout(f"{name} error", words(values, figures), words(values, miss), helps[name])
            for name, values in errors.items()
        ]
    )
