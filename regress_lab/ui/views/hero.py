"""The home page's live curve, on the sample that shows k best."""

import streamlit as st

from regress_lab.charts.fits import curve_scene
from regress_lab.studies.fits import curves
from regress_lab.studies.tuning import tune
from regress_lab.ui.controls.knob import Knob, knob_over_charts
from regress_lab.ui.views.comments import judge_knob
from regress_lab.ui.waiting import sample_study


def hero() -> None:
    setup = sample_study("motorcycle").usual("knn")
    errors = tune(setup)
    knob = Knob("k", "home_k", errors.values.tolist(), errors.best)
    scene = curve_scene(curves(setup, errors.values), "k-NN")
    charts = {"fit": (scene, "A k-nearest-neighbour curve through the data")}
    knob_over_charts(knob, charts, lambda position: judge_knob(errors, position, "k"))
    st.caption(
        "The validation error is the miss on rows that the curve was not fitted to. The data is "
        "head acceleration in a simulated motorcycle crash (B. W. Silverman, 1985)."
    )
