"""Each variable on its own: its error, and the k or τ that it chooses."""

from dataclasses import replace

import numpy as np
import streamlit as st

from regress_core import ErrorCurve
from regress_lab.charts.errors import named_errors
from regress_lab.charts.stems import stems
from regress_lab.charts.style import KNOB_SYMBOLS, LOSS_NAMES
from regress_lab.notation import figures
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.knobs import SMALL
from regress_lab.studies.study import Study
from regress_lab.studies.tuning import STEMS_A_PAGE, SWEEP_K, score_baselines, sweep
from regress_lab.ui.controls.choice import flag, one_of
from regress_lab.ui.controls.model_choices import choose_method, choose_options, control_rows
from regress_lab.ui.live import show_chart
from regress_lab.ui.text import plain
from regress_lab.ui.views.comments import typical_miss
from regress_lab.ui.views.overview import page_of

_CHOOSERS = {"validation": "Validation", "train": "Training error (a mistake)"}


def stem_plots(study: Study, *, brief: bool = False) -> None:
    own, charts, shared = control_rows(brief)
    with shared:
        method = choose_method()
    symbol = KNOB_SYMBOLS["k" if method == "knn" else "tau"]
    with own:
        chooser = one_of("choose", list(_CHOOSERS), "validation").show(
            st.segmented_control, f"Choose {symbol} by", labels=_CHOOSERS, required=True
        )
        shown = study.select([study.names[i] for i in page_of(study, "sweep", STEMS_A_PAGE)])
    with shared:
        alone = shown.select(shown.names[:1])
        setup = choose_options(method, alone if method == "knn" else shown)
        # Only a small sample stops where lesson 1's published stem plots do.
        usually = brief or study.source.sample is None or len(study.dataset.train) > SMALL
        every = method == "lwr" or flag("every", usually).show(
            st.toggle, "Every k", help=f"Without it, k stops at {SWEEP_K}."
        )
    curves = sweep(replace(setup, study=shown), every)
    picks = [_pick(curve, chooser) for curve in curves]
    errors = {
        name: np.array(
            [named_errors(curve)[name][i] for curve, i in zip(curves, picks, strict=True)]
        )
        for name in named_errors(curves[0])
        if name != "Train"
    }
    chosen = np.array([curve.values[i] for curve, i in zip(curves, picks, strict=True)])
    baseline = score_baselines(alone, setup.loss).mean

    left, right = charts.columns(2, gap="medium")
    with left:
        chart = stems(shown.names, errors, LOSS_NAMES[setup.loss], baseline=baseline)
        show_chart("variable_errors", chart, "The error of each variable alone")
    with right:
        log = method == "lwr" or chosen.max() > 200
        chart = stems(shown.names, {f"Chosen {symbol}": chosen}, symbol, log=log)
        show_chart("variable_knobs", chart, f"The {symbol} chosen for each variable")

    winner = int(np.argmin(np.nan_to_num(errors["Validation"], nan=np.inf)))
    told = {
        name: figures(each[winner]) + typical_miss(study.dataset.outcome, setup.loss, each[winner])
        for name, each in errors.items()
    }
    tested = f" Its test error is {told['Test']}." if "Test" in told else ""
    charts.markdown(
        f"**{plain(shown.names[winner])}** predicts best on its own"
        f"{'' if shown is study else ' among these'}, with {symbol} = {chosen[winner]:g}. Its "
        f"validation error, by {describe_folds(study)}, is "
        f"{told['Validation']}, against {figures(baseline)} for the baseline, "
        f"which always predicts the mean.{tested}"
    )
    if chooser == "train":
        charts.warning(
            f"Training error rewards memorising, so it picks the smallest {symbol}. Switch back to "
            "validation, and watch the errors fall."
        )
    elif not every and (chosen == SWEEP_K).any():
        charts.caption(
            f"k stops at {SWEEP_K} here. The k-NN page and Every k go on, and may choose more."
        )
    if curves[winner].sampled:
        charts.caption(
            f"Estimated from a sample of {curves[winner].sampled:,} held-out rows. That error "
            f"is uncertain by ±{figures(2 * curves[winner].validation_se[picks[winner]], 2)}."
        )


def _pick(curve: ErrorCurve, chooser: str) -> int:
    if chooser == "validation":
        return curve.best_index
    # A kernel that ends can fit every training row and still miss a held-out one.
    return int(np.nanargmin(np.where(np.isnan(curve.validation), np.nan, curve.train)))
