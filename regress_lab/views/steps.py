"""A lesson's step: its data, where its controls start, and its views."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from regress_lab.charts.overview import fit_panel
from regress_lab.lessons.content import Lesson, Start, Step, ViewName
from regress_lab.lessons.solver import Case, Solver, Unavailable
from regress_lab.player.chart import Chart
from regress_lab.player.figure import LiveFigure
from regress_lab.studies.fits import curves
from regress_lab.studies.layers import ALL_LAYERS
from regress_lab.studies.study import Source, Study, remembered
from regress_lab.views.bias_variance import bias_and_variance
from regress_lab.views.blocks import Controls, View
from regress_lab.views.data_choices import Visit, open_sample, visit_of
from regress_lab.views.explorer import explorer
from regress_lab.views.folds import folds_view
from regress_lab.views.illustrations import costs, many_dimensions
from regress_lab.views.knn_notes import in_scikit_learn, weights_compared
from regress_lab.views.link import Choice, Link, column_spellings
from regress_lab.views.lwr_notes import gallery
from regress_lab.views.model_choices import method_control
from regress_lab.views.overview import facts, scatter_grid
from regress_lab.views.stems import stem_plots
from regress_lab.views.time_order import time_order

# What a student changes in one step must not follow them into the next.
VIEW_KEYS = (
    *Start.model_fields,
    *("second", "scale", "neighbors", "row", "grid", "sweep", "degree", "kernel", "ridge"),
    *("bias_k", "bias_tau", "dimensions", "open", "pins", "overlay", "outlier_points", "versus"),
)
_WITH_THEIR_OWN_DATA = {"time-order", "dimensions"}


def step_choice(link: Link, lesson: Lesson, among: Sequence[Step] = ()) -> Choice[str]:
    """A step keeps its number where a homework holds only some."""
    ids = [step.id for step in lesson.steps]
    offered = [step.id for step in among] or ids
    return link.one_of("step", offered, offered[0], lambda id: [id, str(ids.index(id) + 1)])


def uses_the_data(step: Step) -> bool:
    return not (step.views and set(step.views) <= _WITH_THEIR_OWN_DATA)


def open_step(link: Link, source: Source, step: Step) -> Visit:
    """Open the step's data, and start the controls where the step wants them."""
    start = step.start.model_dump(exclude_none=True, exclude={"variable", "query"})
    link.suggested = suggested = {key: str(value) for key, value in start.items()}
    if "scikit-learn" in step.views:
        suggested["open"] = "code"
    visit = visit_of(link, source)
    study = step.study(visit.study)
    solver = Solver(study.without_test_rows() if link.flag("hide").value else study)
    first, *second = (column_spellings(study.source)(name)[0] for name in solver.first_two)
    suggested["variable"] = "all" if step.start.variable == "all" else first
    if step.start.variable == "two" and second:
        suggested["second"] = second[0]
    if step.start.query is not None:
        with contextlib.suppress(Unavailable):
            suggested["query"] = repr(solver.at_query(Case(k=1, query=step.start.query)).stop)
    return replace(visit, study=solver.study)


def step_view(link: Link, visit: Visit, step: Step) -> View:
    source = visit.study.source
    if source.sample and source.sample.drawn_in:
        # The charts follow the points that a student moves. The exercises keep the step's own.
        moved = open_sample(link, source.sample, source.watcher)
        visit = replace(visit, study=moved.study(visit.study.dataset.settings))
    for name in step.views:
        yield from _view(link, visit, name, step)


def _view(link: Link, visit: Visit, name: ViewName, step: Step) -> View:
    study, layers = visit.study, step.layers
    first = Solver(study).first_two[:1]  # for the views that have no control to choose one
    match name:
        case "scatter":
            yield from scatter_grid(link, study)
        case "baseline":
            yield facts(study, True)
            if (alone := study.select(first)).dataset.is_curve:
                yield _mean_through_the_rows(alone)
            else:
                yield from scatter_grid(link, alone)
        case "knn" | "lwr":
            yield from explorer(link, study, name, brief=True, layers=layers)
        case "methods":
            method = method_control(link)
            for block in explorer(link, study, method.choice.value, layers=layers):
                if isinstance(block, Controls):
                    block = Controls([method, *block.shown], block.options)
                yield block
        case "scikit-learn":
            yield from explorer(link, study, "knn", in_scikit_learn, brief=True, layers=layers)
        case "folds":
            yield from _introduced(folds_view(link, visit, brief=True), step)
        case "variables":
            yield from _introduced(stem_plots(link, study, brief=True), step)
        case "weights":
            yield weights_compared(study)
        case "costs":
            yield costs()
        case "time-order":
            yield time_order(study)
        case "bias-variance":
            yield bias_and_variance(study, method_control(link).choice.value)
        case "dimensions":
            yield many_dimensions()
        case "gallery":
            yield gallery(study.usual("lwr").on(first))
        case _:
            assert_never(name)


def _introduced(view: View, step: Step) -> View:
    """Without the controls that its layers leave out. Two are no layer: `start` brings those in."""
    if hidden := ALL_LAYERS - step.layers:
        hidden |= {"method", "choose"} - step.start.model_fields_set
    for block in view:
        if not isinstance(block, Controls):
            yield block
            continue
        behind = block.options if "options" in step.layers else ()
        row = [*block.shown, *(() if behind else block.options)]
        if (shown := [each for each in row if each.choice.key not in hidden]) or behind:
            yield Controls(shown, behind)


@remembered("Drawing")
def _mean_through_the_rows(study: Study) -> LiveFigure:
    every_row = np.array([len(study.dataset.train)])  # k-NN is then the mean
    panel = fit_panel(curves(study.usual("knn"), every_row), "Baseline", height=280)
    return LiveFigure([Chart.of("baseline", panel, "The baseline, through the training rows")])
