"""What /lwr shows below its charts."""

from functools import partial

import numpy as np

from regress_core.engine import KERNELS
from regress_lab.charts.overview import fit_panel
from regress_lab.notation import figures
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure, Note, Slider
from regress_lab.player.text import sentence, words
from regress_lab.studies.fits import curves
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.study import Setup, remembered
from regress_lab.studies.tuning import score_values
from regress_lab.views.blocks import Panel

GALLERY = np.array([0.1, 0.5, 0.8, 1, 10, 20])
_FORMULA = r"""With the Gaussian kernel, a query $q$ gives the weights

$$
w_i = \exp\left(-\frac{\lVert x_i - q\rVert^2}{2\tau^2}\right)
$$

where the distance is Euclidean, over however many variables there are. The local line minimises
the weighted cost, and has a closed form:

$$
J(\theta) = \sum_i w_i\,(y_i - \theta^\top x_i)^2 \qquad \theta = (X^\top W X)^{-1} X^\top W y
$$

This is **lazy learning**: training only stores the rows, and all the work is done at the query,
$O(nd^2 + d^3)$ for $n$ rows and $d$ variables."""


def lwr_panels(setup: Setup, knob: Slider) -> list[Panel]:
    return [
        Panel("formula", "The weights and the formula", partial(_formula, setup, knob)),
        Panel("gallery", "A gallery: τ from 0.1 to 20", partial(gallery, setup)),
    ]


def _formula(setup: Setup, knob: Slider) -> LiveFigure:
    options = setup.model.get_params()
    weights = KERNELS[options["kernel"]].weight(1 / np.array(knob.values))
    unit = "neighbour distance" if options["neighbors"] else "standard deviation"
    form = (
        f"At τ = {{tau}}, a row one {unit} from the query has the weight **{{weight}}**, "
        "against 1 at the query."
    )
    weight = sentence([form], tau=words(knob.labels), weight=words(weights, "{:.3g}".format))
    return LiveFigure([weight, Note(_FORMULA)], knob)


@remembered("Fitting")
def gallery(setup: Setup) -> LiveFigure:
    study = setup.study
    if not study.dataset.is_curve:
        numeric = [each.name for each in study.dataset.variables if each.kind != "category"]
        if not numeric:
            return LiveFigure([Note("Choose a numeric variable to see its curves.", "info")])
        setup = setup.on(numeric[:1])
    fitted = curves(setup, GALLERY)
    errors = score_values(setup, GALLERY)
    charts = []
    for index, tau in enumerate(GALLERY):
        name = f"τ = {tau:g}, error {figures(errors.validation[index], 3)}"
        charts.append(Chart.of(f"gallery_{index}", fit_panel(fitted, name, index), name))
    note = Note(
        "A tiny τ follows the nearest points. A large τ weighs all rows alike, which gives the "
        f"least-squares line. The errors are on validation, by {describe_folds(study)}."
    )
    return LiveFigure([ChartGrid(charts), note])
