"""The home page's live curve, on the sample that shows k best."""

import streamlit as st

from regress_core import KNN
from regress_lab.charts.fits import curve_scene
from regress_lab.studies.tuning import tune
from regress_lab.ui.knob import Knob, knob_over_charts
from regress_lab.ui.model_choices import Setup
from regress_lab.ui.queries import curves_of
from regress_lab.ui.study import sample_study
from regress_lab.ui.verdicts import judge_knob


def hero() -> None:
    setup = Setup("knn", sample_study("motorcycle"), KNN(1), "squared")
    errors = setup.study.compute(tune, setup.model)
    knob = Knob("k", "home_k", errors.values.tolist(), errors.best)
    scene = curve_scene(curves_of(setup, errors.values), "k-NN")
    charts = {"fit": (scene, "A k-nearest-neighbour curve through the data")}
    knob_over_charts(knob, charts, lambda position: judge_knob(errors, position, "k"))
    st.caption(
        "The validation error is the miss on rows that the curve was not fitted to. The data is "
        "head acceleration in a simulated motorcycle crash (B. W. Silverman, 1985)."
    )
