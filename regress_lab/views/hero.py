"""The home page's live curve, on the sample that shows k best."""

from regress_lab.charts.fits import curve_scene
from regress_lab.player.chart import Chart
from regress_lab.player.figure import LiveFigure
from regress_lab.studies.fits import curves
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.studies.tuning import tune
from regress_lab.views.comments import caption, judge_knob
from regress_lab.views.data_choices import CURVE_SAMPLE, sample_study
from regress_lab.views.knob import knob_slider

HEADLINE = "Predict a number from the rows that resemble it"
INVITATION = (
    "Each point of this curve is the mean of its k nearest neighbours. **Drag k**, and watch it "
    "go from chasing the noise to missing the shape."
)


def hero(beside: Study) -> LiveFigure:
    return _figure(sample_study(CURVE_SAMPLE, beside).usual("knn"))


@remembered("Drawing")
def _figure(setup: Setup) -> LiveFigure:
    errors = tune(setup)
    knob = knob_slider("k", errors.values.tolist(), errors.best, key="home_k")
    scene = curve_scene(curves(setup, errors.values), "k-NN")
    chart = Chart.of("fit", scene, "A k-nearest-neighbour curve through the data")
    note = (
        "The validation error measures how far the curve misses rows that were left out. The "
        "data is head acceleration in a simulated motorcycle crash (B. W. Silverman, 1985)."
    )
    return LiveFigure([knob, chart, judge_knob(errors, "k"), *caption(note)], knob)
