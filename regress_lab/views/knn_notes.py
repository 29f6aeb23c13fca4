"""What /knn shows below its charts."""

from functools import partial

import numpy as np

from regress_lab.charts.overview import fit_panel
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure, Note, Slider
from regress_lab.player.markup import plain
from regress_lab.player.text import code, words
from regress_lab.studies.fits import curves
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.studies.tuning import baselines, tune
from regress_lab.views.blocks import Panel
from regress_lab.views.data_choices import sample_study
from regress_lab.wording import figures

WEIGHTS = ("uniform", "distance")


def in_scikit_learn(setup: Setup, knob: Slider) -> list[Panel]:
    return [Panel("code", "The same fit in scikit-learn", partial(_call, setup, knob))]


def _call(setup: Setup, knob: Slider) -> LiveFigure:
    options = setup.model.get_params()
    model = f'KNeighborsRegressor(n_neighbors={{k}}, weights="{options["weights"]}")'
    imports = "from sklearn.neighbors import KNeighborsRegressor\n"
    if options["scale"]:
        model = f"make_pipeline(StandardScaler(), {model})"
        imports += "from sklearn.pipeline import make_pipeline\n"
        imports += "from sklearn.preprocessing import StandardScaler\n"
    form = f"{imports}\nmodel = {model}\nmodel.fit(X_train, y_train).predict(X_test)"
    dataset = setup.dataset
    is_prepared = dataset.prepare or any(each.log for each in (dataset.outcome, *dataset.variables))
    note = Note(
        "Without ties, the numbers are the same. Where several rows tie for the last place, "
        "scikit-learn keeps whichever it meets first, so its answer changes when "
        "the rows are shuffled. Here the tied rows share the place equally."
        + " X and y are as the page prepares them: with any logs taken, categories turned into "
        "numbers and gaps filled." * is_prepared
    )
    return LiveFigure([code(form, k=words(knob.values)), note], knob)


def knn_panels(everything: Study, setup: Setup, knob: Slider) -> list[Panel]:
    return [
        *in_scikit_learn(setup, knob),
        Panel("parametric", "Parametric against non-parametric", partial(_against_the_line, setup)),
        Panel("weights", "Uniform against distance weights", partial(weights_compared, everything)),
    ]


def _against_the_line(setup: Setup) -> LiveFigure:
    errors, line = tune(setup), baselines(setup).line
    note = Note(
        "A **parametric** model, such as the straight line, sums the data up in a few numbers and "
        "can take one shape only. k-NN is **non-parametric**: it keeps every row, and takes "
        f"whatever shape they have. The line's validation error is {figures(line)}, "
        f"against {figures(errors.least)} for k-NN at its best."
    )
    return LiveFigure([note])


@remembered("Comparing the weights")
def weights_compared(study: Study) -> LiveFigure:
    """Uniform and distance weights: their curves on the noisy sine, their errors on real data."""
    sine, charts = sample_study("sine", study).usual("knn"), []
    for weights in WEIGHTS:
        fitted = curves(sine.changed(weights=weights), np.array([5]))
        name = f"{weights.capitalize()} weights, k = 5"
        charts.append(Chart.of(f"sine_{weights}", fit_panel(fitted, name), name))
    note = Note(
        "On this generated sine, every fifth point has noise. Distance weights pull the curve "
        "through every point, even the noisy ones. Whether that helps depends on the data. "
        "These are mean squared errors on validation, each at its best k:"
    )
    rows = ["| Data | Uniform | Distance | Winner |", "|---|--:|--:|---|"]
    for each in {s.source.key: s for s in (sample_study("concrete", study), study)}.values():
        parts = {"first variable": each.select(each.names[:1]), "all variables": each}
        for label, part in list(parts.items())[: len(each.names)]:
            uniform, distance = (tune(part.usual("knn").changed(weights=w)).least for w in WEIGHTS)
            cells = f"{plain(each.source.table.name)}, {label}", figures(uniform), figures(distance)
            winner = "neither" if cells[1] == cells[2] else WEIGHTS[bool(distance < uniform)]
            rows.append(f"| {' | '.join(cells)} | {winner} |")
    return LiveFigure([ChartGrid(charts), note, Note("\n".join(rows))])
