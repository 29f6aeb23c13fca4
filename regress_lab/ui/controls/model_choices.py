"""The controls that choose a method, its options and its variables."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regress_core import KNN, LWR, ErrorCurve
from regress_core.kernels import KERNELS
from regress_core.losses import LOSSES
from regress_core.lwr import MAX_QUADRATIC_COLUMNS
from regress_lab.charts.style import LOSS_NAMES
from regress_lab.notation import exactly
from regress_lab.studies.columns import opening_variable
from regress_lab.studies.folds import fewest_fitted_rows
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import score_every_k, tune
from regress_lab.ui.controls.choice import Choice, column_spellings, flag, number, one_of, whole

METHODS = {"knn": "k-NN", "lwr": "LWR"}
_DEGREES = {0: "Mean", 1: "Line", 2: "Parabola"}
_ALL = ("all",)  # no column's name can equal it


def control_rows(brief: bool) -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Places for a view's own controls, its charts, and the controls that all views share.

    A lesson is `brief`: it puts the shared controls below the charts, to keep those on screen.
    """
    row = partial(st.container, horizontal=True, vertical_alignment="bottom")
    above, charts = row(), st.container(key="explorer")
    return above, charts, row() if brief else above


def choose_method() -> str:
    return one_of("method", list(METHODS), "knn").show(
        st.segmented_control,
        "Method",
        labels=METHODS,
        required=True,
        help="k-NN averages the k nearest rows. LWR, locally weighted regression, fits a line to "
        "the rows within about τ.",
    )


def choose_variables(study: Study) -> Study:
    names, spell = study.names, column_spellings(study.source)
    several = len(names) > 1
    variable: Choice[Any] = one_of(
        "variable",
        [*names, _ALL] if several else names,
        opening_variable(study),
        lambda name: ["all"] if name == _ALL else [*spell(name), *([] if several else ["all"])],
    )
    variable.show(
        st.selectbox,
        "Variable",
        resets=("query", "second"),
        format_func=lambda name: f"All {len(names):,} variables" if name == _ALL else name,
        width=200,
    )
    if variable.value == _ALL or not several:
        return study
    others = [None, *(name for name in names if name != variable.value)]
    second = one_of("second", others, None, spell)
    second.show(
        st.selectbox,
        "Second variable",
        format_func=lambda name: name or "None",
        placeholder="None",
        help="With two variables, the fit is a surface.",
        width=200,
    )
    return study.select([name for name in (variable.value, second.value) if name])


def choose_options(method: str, study: Study) -> Setup:
    with st.popover("Options", icon=":material/tune:"):
        model = _knn_options(study) if method == "knn" else _lwr_options(study)
        loss = one_of("loss", list(LOSSES), "squared").show(
            st.selectbox,
            "Error",
            format_func=lambda name: LOSS_NAMES[name].capitalize(),
            help="How a miss is counted; s is the true value and ŝ the prediction.",
        )
    return Setup(study, model, loss)


def _knn_options(study: Study) -> KNN:
    weights = one_of("weights", ["uniform", "distance"], "uniform").show(
        st.segmented_control,
        "Weights",
        format_func=str.capitalize,
        required=True,
        help="Uniform: every neighbour counts equally. Distance: each counts as 1/distance.",
    )
    scale = flag("scale", study.usual("knn").model.scale).show(
        st.toggle,
        "Standardise the variables",
        disabled=len(study.names) == 1,
        help="Measure each variable in standard deviations, so that its unit does not decide "
        "who is near. It matters with two or more variables.",
    )
    return KNN(1, weights=weights, scale=scale)


def _lwr_options(study: Study) -> LWR:
    dataset = study.dataset
    degrees = [0, 1, 2] if dataset.width <= MAX_QUADRATIC_COLUMNS else [0, 1]
    degree = one_of("degree", degrees, 1).show(
        st.segmented_control,
        "Local fit",
        labels=_DEGREES,
        required=True,
        help="What is fitted around each query: a polynomial of degree 0, 1 or 2.",
    )
    kernel = one_of("kernel", list(KERNELS), "gaussian").show(
        st.selectbox,
        "Kernel",
        format_func=str.capitalize,
        help="How weight falls with distance. All but the Gaussian end at τ.",
    )
    fewest = fewest_fitted_rows(study)
    neighbors = whole("neighbors", 0, fewest, 0).show(
        st.number_input,
        "Bandwidth from neighbours",
        help="With m above 0, the bandwidth is τ times the distance to the m-th nearest row, "
        "so it widens where the data are sparse.",
    )
    ridge = number("ridge", [0, 0.001, 0.01, 0.1, 1], 0.0, 0, 1e6).show(
        st.selectbox, "Ridge", format_func=exactly, help="Shrinks the local slopes."
    )
    return LWR(degree=degree, kernel=kernel, neighbors=neighbors or None, ridge=ridge, scale=True)


def tuned(setup: Setup) -> ErrorCurve:
    """The error curve, over every k if the visitor asked for that."""
    return score_every_k(setup) if setup.method == "knn" and flag("every").value else tune(setup)
