"""Why neighbours stop being near as the number of variables grows."""

from regress_lab.charts.dimensions import dilution_scene, distances_scene
from regress_lab.notation import figures
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure
from regress_lab.player.text import sentence
from regress_lab.studies.cache import SHARED
from regress_lab.studies.dimensions import DIMENSIONS, ROWS, spread_of_distances
from regress_lab.views.comments import caption
from regress_lab.views.knob import knob_slider
from regress_lab.wording import counted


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
