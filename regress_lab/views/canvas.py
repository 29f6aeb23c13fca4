"""A chart on which the points of a drawing can be changed."""

import contextlib
from dataclasses import dataclass, replace

import numpy as np

from regress_core import InputError
from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.fits import farthest_from
from regress_lab.charts.labels import moving_label
from regress_lab.charts.scene import Scene, by_knob
from regress_lab.player.chart import Chart
from regress_lab.studies.fits import curves
from regress_lab.studies.study import Setup, Source, Study
from regress_lab.tables.drawing import AXIS, Drawing
from regress_lab.tables.generators import Recipe


@dataclass(frozen=True, eq=False)
class Canvas(Chart):
    """The app puts its drawing tools on it. An exported page shows it as any other chart."""

    drawing: Drawing
    link_key: str


def on_canvas(chart: Chart, study: Study) -> Chart:
    """For a chart of y against x. Where those are no drawing's, it is left as it is."""
    if not (study.drawing and study.source.sample):
        return chart
    axes = {
        name: chart.layout[name] | {"range": AXIS, "fixedrange": True}
        for name in ("xaxis", "yaxis")
    }
    steady = replace(chart, layout=chart.layout | axes, motion=replace(chart.motion, pick=None))
    return Canvas(**vars(steady), drawing=study.drawing, link_key=study.source.sample.drawn_in)


def fit_chart(setup: Setup, values: Floats, scene: Scene, alt: str) -> Chart:
    """A drawing's fit also shows its ghost: the same method on the points as they were before."""
    with contextlib.suppress(InputError):  # those may be too few for a curve, or for the options
        scene = _with_ghost(setup, values, scene)
    return on_canvas(Chart.of("fit", scene, alt), setup.study)


def _with_ghost(setup: Setup, values: Floats, scene: Scene) -> Scene:
    source, drawing = setup.study.source, setup.study.drawing
    if not (drawing and drawing.before and source.sample):
        return scene
    recipe = Recipe(points=Drawing(drawing.before).text)
    settings = replace(setup.dataset.settings, rows_left_out=())
    before = Source.of_sample(source.sample, source.watcher, recipe).study(settings)
    now = curves(setup, values)
    if setup.method == "knn":
        values = np.minimum(values, len(before.dataset.train))
    ghost = curves(replace(setup, study=before), values)
    first = len(scene.figure.data)
    x, y = farthest_from(ghost, now, AXIS)
    moves = by_knob(first, "y", ghost.fits), by_knob(first + 1, "x", x), by_knob(first + 1, "y", y)
    stroke = {"color": style.faded(style.FIT, 0.45), "width": 3}
    line = style.line("Before", ghost.grid, [], stroke, hoverinfo="skip", showlegend=False)
    scene.figure.add_traces([line, moving_label("Before", style.NEUTRAL, "top center")])
    return Scene(scene.figure, replace(scene.motion, moves=(*scene.motion.moves, *moves)))
