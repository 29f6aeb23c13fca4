"""Each variable on its own: its error, and the k or τ that it chooses."""

from dataclasses import replace
from functools import partial

import numpy as np

from regress_core import ErrorCurve
from regress_lab.charts.errors import named_errors
from regress_lab.charts.stems import stems
from regress_lab.charts.style import KNOB_SYMBOLS, LOSS_NAMES
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure, Note
from regress_lab.player.markup import plain
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.knobs import SMALL
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.studies.tuning import STEMS_A_PAGE, SWEEP_K, alone, baselines, sweep
from regress_lab.views.blocks import Control, Controls, View, under_controls
from regress_lab.views.comments import caption, with_miss
from regress_lab.views.link import Link
from regress_lab.views.model_choices import choose_options, method_control
from regress_lab.views.overview import page_of
from regress_lab.wording import figures

_CHOOSERS = {"validation": "Validation", "train": "Training error (a mistake)"}


def stem_plots(link: Link, study: Study, *, brief: bool = False) -> View:
    shared = [method_control(link)]
    method = shared[0].choice.value
    symbol = KNOB_SYMBOLS["k" if method == "knn" else "tau"]
    chooser = link.one_of("choose", list(_CHOOSERS), "validation")
    page, paging = page_of(link, study, "sweep", STEMS_A_PAGE)
    own = [Control("segments", chooser, f"Choose {symbol} by", _CHOOSERS.__getitem__), *paging]
    shown = study.select([study.names[index] for index in page])
    first = shown.select(shown.names[:1])
    setup, options = choose_options(link, method, first if method == "knn" else shown)
    # Only a small sample stops where lesson 1's published stem plots do.
    usually = brief or study.source.sample is None or len(study.dataset.train) > SMALL
    every = link.flag("every", usually)
    if method == "knn":
        shared.append(
            Control("toggle", every, "Every k", help=f"Without it, k stops at {SWEEP_K}.")
        )
    settings = chooser.value, method == "lwr" or every.value, shown is study
    figure = partial(_figure, replace(setup, study=shown), *settings)
    return under_controls(figure, own, Controls(shared, options), brief)


@remembered("Trying each variable")
def _figure(setup: Setup, chooser: str, every: bool, is_whole: bool) -> LiveFigure:
    study, symbol = setup.study, KNOB_SYMBOLS[setup.model.knob]
    curves = sweep(setup, every)
    picks = [_pick(curve, chooser) for curve in curves]
    errors = {
        name: np.array(
            [named_errors(curve)[name][i] for curve, i in zip(curves, picks, strict=True)]
        )
        for name in named_errors(curves[0])
        if name != "Train"
    }
    chosen = np.array([curve.values[i] for curve, i in zip(curves, picks, strict=True)])
    baseline = baselines(alone(setup)[0]).mean
    log = setup.method == "lwr" or chosen.max() > 200
    winner = int(np.argmin(np.nan_to_num(errors["Validation"], nan=np.inf)))
    left = stems(study.names, errors, LOSS_NAMES[setup.loss], winner, baseline=baseline)
    right = stems(study.names, {f"Chosen {symbol}": chosen}, symbol, winner, log=log)
    charts = [
        Chart.of("variable_errors", left, "The error of each variable alone"),
        Chart.of("variable_knobs", right, f"The {symbol} chosen for each variable"),
    ]

    told = {
        name: figures(each[winner]) + with_miss(study.dataset.outcome, setup.loss, each[winner])
        for name, each in errors.items()
    }
    tested = f" Its test error is {told['Test']}." if "Test" in told else ""
    verdict = Note(
        f"★ **{plain(study.names[winner])}** predicts best on its own"
        f"{'' if is_whole else ' among these'}, with {symbol} = {chosen[winner]:g}. Its "
        f"validation error, by {describe_folds(study)}, is "
        f"{told['Validation']}, against {figures(baseline)} for the baseline, "
        f"which always predicts the mean.{tested}"
    )
    notes = []
    if chooser == "train":
        warning = (
            f"The training error is lowest for a curve that copies the training rows, so it picks "
            f"the smallest {symbol}. Switch back to Validation, and watch the errors fall."
        )
        notes.append(Note(warning, "warning"))
    elif not every and (chosen == SWEEP_K).any():
        notes += caption(
            f"Only k up to {SWEEP_K} was tried here. Switch on Every k to try larger ones too."
        )
    if curves[winner].sampled:
        notes += caption(
            f"Estimated from a sample of {curves[winner].sampled:,} held-out rows. That error "
            f"is uncertain by ±{figures(2 * curves[winner].validation_se[picks[winner]], 2)}."
        )
    return LiveFigure([ChartGrid(charts), verdict, *notes])


def _pick(curve: ErrorCurve, chooser: str) -> int:
    if chooser == "validation":
        return curve.best_index
    # A kernel that ends can fit every training row and still miss a held-out one.
    return int(np.nanargmin(np.where(np.isnan(curve.validation), np.nan, curve.train)))
