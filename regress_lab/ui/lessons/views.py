"""The pages' views, under the names that a lesson's file gives them."""

from typing import assert_never

import numpy as np

from regress_lab.charts.overview import fit_panel
from regress_lab.lessons.content import View
from regress_lab.studies.fits import curves
from regress_lab.studies.study import Study
from regress_lab.ui.controls.choice import one_of
from regress_lab.ui.controls.model_choices import METHODS
from regress_lab.ui.controls.sidebar import Visit
from regress_lab.ui.live import show_chart
from regress_lab.ui.views.bias_variance import bias_and_variance
from regress_lab.ui.views.costs import costs
from regress_lab.ui.views.dimensions import many_dimensions
from regress_lab.ui.views.explorer import explorer
from regress_lab.ui.views.folds import folds_view
from regress_lab.ui.views.knn_notes import in_scikit_learn, weights_compared
from regress_lab.ui.views.lwr_notes import gallery
from regress_lab.ui.views.overview import facts, scatter_grid
from regress_lab.ui.views.stems import stem_plots
from regress_lab.ui.views.time_order import time_order


def show_view(view: View, visit: Visit, variable: str) -> None:
    """`variable` serves the views that have no control to choose one."""
    study = visit.study
    match view:
        case "scatter":
            scatter_grid(study)
        case "baseline":
            facts(study, brief=True)
            _mean_through_the_rows(study.select([variable]))
        case "knn" | "lwr":
            explorer(study, view, brief=True)
        case "scikit-learn":
            explorer(study, "knn", in_scikit_learn, brief=True)
        case "folds":
            folds_view(visit, brief=True)
        case "variables":
            stem_plots(study, brief=True)
        case "weights":
            weights_compared(study)
        case "costs":
            costs()
        case "time-order":
            time_order()
        case "bias-variance":
            bias_and_variance(study, one_of("method", list(METHODS), "knn").value)
        case "dimensions":
            many_dimensions()
        case "gallery":
            gallery(study.usual("lwr").on([variable]))
        case _:
            assert_never(view)


def _mean_through_the_rows(study: Study) -> None:
    if not study.dataset.is_curve:
        scatter_grid(study)
        return
    every_row = np.array([len(study.dataset.train)])  # k-NN is then the mean
    panel = fit_panel(curves(study.usual("knn"), every_row), "Baseline", height=280)
    show_chart("baseline", panel, "The baseline, through the training rows")
