"""What /knn shows below its charts."""

import numpy as np
import pandas as pd
import streamlit as st

from regress_lab.charts.overview import fit_panel
from regress_lab.notation import figures
from regress_lab.studies.fits import curves
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import score_baselines, tune
from regress_lab.ui.controls.model_choices import tuned
from regress_lab.ui.controls.panel import panel
from regress_lab.ui.live import show_chart
from regress_lab.ui.text import plain
from regress_lab.ui.waiting import sample_study

WEIGHTS = ("uniform", "distance")


def in_scikit_learn(setup: Setup, k: float) -> None:
    options = setup.model.get_params()
    model = f'KNeighborsRegressor(n_neighbors={k}, weights="{options["weights"]}")'
    imports = "from sklearn.neighbors import KNeighborsRegressor\n"
    if options["scale"]:
        model = f"make_pipeline(StandardScaler(), {model})"
        imports += "from sklearn.pipeline import make_pipeline\n"
        imports += "from sklearn.preprocessing import StandardScaler\n"
    with panel("code", "The same fit in scikit-learn"):
        code = f"{imports}\nmodel = {model}\nmodel.fit(X_train, y_train).predict(X_test)"
        st.code(code, wrap_lines=True)
        st.markdown(
            "Without ties, the numbers are the same. Where several rows tie for the last place, "
            "scikit-learn keeps whichever it meets first, so its answer changes when "
            "the rows are shuffled. Here the tied rows share the place equally."
        )


def against_the_line(setup: Setup) -> None:
    errors, line = tuned(setup), score_baselines(setup.study, setup.loss).line
    st.markdown(
        "A **parametric** model, such as the straight line, sums the data up in a few numbers and "
        "can take one shape only. k-NN is **non-parametric**: it keeps every row, and takes "
        f"whatever shape they have. The line's validation error is {figures(line)}, "
        f"against {figures(errors.least)} for k-NN at its best."
    )


def weights_compared(study: Study) -> None:
    """Uniform and distance weights: their curves on the noisy sine, their errors on real data."""
    sine = sample_study("sine").usual("knn")
    for column, weights in zip(st.columns(2), WEIGHTS, strict=True):
        fitted = curves(sine.changed(weights=weights), np.array([5]))
        name = f"{weights.capitalize()} weights, k = 5"
        with column:
            show_chart(f"sine_{weights}", fit_panel(fitted, name), name)
    st.markdown(
        "On this generated sine, every fifth point is disturbed. Distance weights pull the curve "
        "through every point, those too. Whether that helps depends on the data. These are "
        "validation errors, each at its best k:"
    )
    rows = {}
    for each in {s.source.key: s for s in (sample_study("concrete"), study)}.values():
        parts = {"first variable": each.select(each.names[:1]), "all variables": each}
        for label, part in list(parts.items())[: len(each.names)]:
            uniform, distance = (tune(part.usual("knn").changed(weights=w)).least for w in WEIGHTS)
            rows[f"{plain(each.source.table.name)}, {label}"] = (
                figures(uniform),
                figures(distance),
                "distance" if distance < uniform else "uniform",
            )
    st.table(pd.DataFrame(rows, index=["Uniform", "Distance", "Winner"]).T.rename_axis("Data"))
