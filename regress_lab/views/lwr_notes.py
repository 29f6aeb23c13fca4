"""What /lwr shows below its charts."""

from functools import partial
from typing import Any

import numpy as np

from regress_core.engine import KERNELS
from regress_lab.charts.overview import fit_panel
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure, Note, Slider
from regress_lab.player.markup import plain
from regress_lab.player.text import sentence, words
from regress_lab.studies.fits import curves
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.study import Setup, remembered
from regress_lab.studies.tuning import score_values
from regress_lab.views.blocks import Panel
from regress_lab.views.model_choices import DEGREES
from regress_lab.wording import figures

GALLERY = np.array([0.1, 0.5, 0.8, 1, 10, 20])
_TERMS = {1: "a 1, and the row's variables", 2: "a 1, the row's variables, and their products"}
_GLOBAL_FITS = ("the mean of all the rows", "the least-squares line", "the least-squares parabola")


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
    cost = (
        "$O(np^2 + p^3)$ for $n$ rows and $p$ terms" if options["degree"] else "$O(n)$ for $n$ rows"
    )
    lazy = f"This is **lazy learning**: each query needs a fit of its own, which costs {cost}."
    text = "\n\n".join([_weights(options), _local_fit(options), lazy])
    return LiveFigure([weight, Note(text)], knob)


def _weights(options: dict[str, Any]) -> str:
    h, distance = r"\tau", r"\lVert x_i - q\rVert"
    notes = "The distance is Euclidean, with each variable in its own standard deviations."
    if count := options["neighbors"]:
        h = "h"
        notes += rf" The bandwidth $h$ is $\tau$ times the distance to neighbour number {count}."
    formula = rf"\exp\left(-\frac{{{distance}^2}}{{2{h}^2}}\right)"
    if powers := KERNELS[options["kernel"]].powers:
        inner, outer = powers
        formula = rf"1 - \left(\frac{{{distance}}}{{{h}}}\right)^{inner}"
        formula = rf"\left({formula}\right)^{outer}" if outer > 1 else formula
        notes = f"A row farther away than ${h}$ has the weight 0. {notes}"
    if options["robust"]:
        notes += " The robust fit looks for outliers first, and gives them the weight 0."
    kernel = options["kernel"].capitalize()
    return (
        f"With the {kernel} kernel, a query $q$ gives row $i$ the weight\n\n"
        f"$$\nw_i = {formula}\n$$\n\n{notes}"
    )


def _local_fit(options: dict[str, Any]) -> str:
    degree, ridge = options["degree"], options["ridge"]
    if degree == 0:
        mean = r"\hat y = \frac{\sum_i w_i\,y_i}{\sum_i w_i}"
        return f"The prediction is the weighted mean of the targets:\n\n$$\n{mean}\n$$"
    cost, matrix = r"\sum_i w_i\,(y_i - \theta^\top z_i)^2", r"Z^\top W Z"
    notes = f"Here $z_i$ holds the terms of row $i$: {_TERMS[degree]}. They are the rows of $Z$."
    if ridge:
        cost, matrix = rf"{cost} + \theta^\top R\,\theta", f"{matrix} + R"
        notes += " $R$ is the ridge's penalty, which pulls all terms but the 1 towards 0."
    return (
        f"The local {DEGREES[degree].lower()} minimises the weighted cost\n\n"
        f"$$\nJ(\\theta) = {cost}\n$$\n\nand the solution is\n\n"
        f"$$\n\\theta = ({matrix})^{{-1}} Z^\\top W y\n$$\n\n{notes}"
    )


@remembered("Fitting")
def gallery(setup: Setup) -> LiveFigure:
    study, options, notes = setup.study, setup.model.get_params(), []
    if not study.dataset.is_curve:
        numeric = [each.name for each in study.dataset.variables if each.kind != "category"]
        if not numeric:
            return LiveFigure([Note("Choose a numeric variable to see its curves.", "info")])
        setup = setup.on(numeric[:1])
        notes.append(f"These curves and errors use {plain(numeric[0])} alone.")
    fitted = curves(setup, GALLERY)
    errors = score_values(setup, GALLERY)
    charts = []
    for index, tau in enumerate(GALLERY):
        name = f"τ = {tau:g}, error {figures(errors.validation[index], 3)}"
        charts.append(Chart.of(f"gallery_{index}", fit_panel(fitted, name, index), name))
    limit = _GLOBAL_FITS[options["degree"]]
    limit += ", flattened by the ridge" * bool(options["ridge"] and options["degree"])
    limit += ", without the outliers" * options["robust"]
    notes.append(
        "A small τ follows the nearest rows. As τ grows, the weights become more alike, and the "
        f"curve moves towards {limit}. These are validation errors, by {describe_folds(study)}."
    )
    if KERNELS[options["kernel"]].ends:
        notes.append(
            f"The {options['kernel'].capitalize()} kernel ends at the bandwidth. Where no row is "
            "that near, the curve has a gap, and its error may be missing."
        )
    return LiveFigure([ChartGrid(charts), Note(" ".join(notes))])
