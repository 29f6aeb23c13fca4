"""The three costs of a miss."""

from functools import cache

from regress_lab.charts.validation import costs_figure
from regress_lab.player.chart import Chart
from regress_lab.player.figure import Columns, LiveFigure, Note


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
