"""Figures that need no dataset: the costs of a miss, and distances in many variables."""

from functools import cache

from regress_lab.charts.dimensions import dilution_scene, distances_scene
from regress_lab.charts.validation import costs_figure
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, Columns, LiveFigure, Note
from regress_lab.player.text import sentence
from regress_lab.studies.cache import SHARED
from regress_lab.studies.dimensions import DIMENSIONS, ROWS, spread_of_distances
from regress_lab.views.comments import caption
from regress_lab.views.knob import knob_slider
from regress_lab.wording import counted, figures


@cache
def costs() -> LiveFigure:
    chart = Chart.of("costs", costs_figure(target=2), "Three costs against the error")
    note = Note(
        "A cost says how much a miss matters. The **squared** cost punishes large misses more than "
        "the **absolute** one. The third, s²(s − ŝ)², makes the same miss count for more "
        "when the true value is large. Here s is the true value, and ŝ the prediction. Wherever "
        "there are error curves, you can choose their cost under *Options*, as *Error*."
    )
    return LiveFigure([Columns([[chart], [note]], [1, 1])])


def many_dimensions() -> LiveFigure:
    return SHARED.get(_figure, _figure)


def _figure() -> LiveFigure:
    spreads = list(map(spread_of_distances, DIMENSIONS))
    charts = [
        Chart.of("distances", distances_scene(spreads), "Distances from a query to the rows"),
        Chart.of("dilution", dilution_scene(spreads), "Error against the number of variables"),
    ]
    comments = [
        f"With **{counted(count, 'variable')}**, the nearest row lies at "
        f"**{figures(spread.nearness)}** of the distance to the farthest, and k-NN's "
        f"error is {figures(spread.error, 3)}."
        for count, spread in zip(DIMENSIONS, spreads, strict=True)
    ]
    note = (
        f"{ROWS} generated rows, spread evenly at random. The target depends on the first "
        "variable alone; the others are noise."
    )
    knob = knob_slider("dimensions", DIMENSIONS, 2, label="The number of variables")
    return LiveFigure([knob, ChartGrid(charts), sentence(comments), *caption(note)], knob)
