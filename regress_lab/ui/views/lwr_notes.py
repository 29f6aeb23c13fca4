"""What /lwr shows below its charts."""

import numpy as np
import streamlit as st

from regress_core.kernels import KERNELS
from regress_lab.charts.overview import fit_panel
from regress_lab.notation import figures
from regress_lab.studies.fits import curves
from regress_lab.studies.folds import describe_folds
from regress_lab.studies.study import Setup
from regress_lab.studies.tuning import score_values
from regress_lab.ui.controls.panel import panel
from regress_lab.ui.live import show_chart

GALLERY = np.array([0.1, 0.5, 0.8, 1, 10, 20])


def formula(setup: Setup, tau: float) -> None:
    options = setup.model.get_params()
    weight = float(KERNELS[options["kernel"]].weight(1 / tau))
    unit = "neighbour distance" if options["neighbors"] else "standard deviation"
    with panel("formula", "The weights and the formula"):
        st.markdown(
            f"At τ = {tau:g}, a row one {unit} from the query has the weight **{weight:.3g}**, "
            "against 1 at the query. With the Gaussian kernel, a query $q$ gives the weights"
            r"""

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
        )


def gallery(setup: Setup) -> None:
    study = setup.study
    if not study.dataset.is_curve:
        numeric = [each.name for each in study.dataset.variables if each.kind != "category"]
        if not numeric:
            st.info("Choose a numeric variable to see its curves.")
            return
        setup = setup.on(numeric[:1])
    fitted = curves(setup, GALLERY)
    errors = score_values(setup, GALLERY)
    cells = [*st.columns(3), *st.columns(3)]
    for index, (cell, tau) in enumerate(zip(cells, GALLERY, strict=True)):
        name = f"τ = {tau:g}, error {figures(errors.validation[index], 3)}"
        with cell:
            show_chart(f"gallery_{index}", fit_panel(fitted, name, index), name)
    st.markdown(
        "A tiny τ follows the nearest points. A large τ weighs all rows alike, which gives the "
        f"least-squares line. The errors are on validation, by {describe_folds(study)}."
    )
