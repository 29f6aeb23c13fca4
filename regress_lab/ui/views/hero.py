"""The home page's live curve, on the sample that shows k best."""

import streamlit as st

from regress_core import KNN
from regress_lab.charts.fits import curve_scene
from regress_lab.studies.tuning import tune
from regress_lab.ui import address
from regress_lab.ui.live import Cursor, follow, show_chart
from regress_lab.ui.model_choices import Knob, Setup
from regress_lab.ui.queries import curves_of
from regress_lab.ui.study import sample_study
from regress_lab.ui.verdicts import judge_knob


def hero() -> None:
    setup = Setup("knn", sample_study("motorcycle"), KNN(1), "squared")
    errors = setup.study.compute(tune, setup.model)
    knob = Knob("k", "home_k", errors.values.tolist(), errors.best)
    scene = curve_scene(curves_of(setup, errors.values), "k-NN")
    cursor, knob_slot = Cursor(knob.position()), st.container()
    show_chart("fit", scene, "A k-nearest-neighbour curve through the data", cursor)
    follow("frames", {"fit": scene}, knob.slider)

    @st.fragment
    def on_release() -> None:
        with knob_slot:
            cursor.knob = knob.show()
        st.markdown(judge_knob(errors, cursor.knob, "k"))
        address.write()

    on_release()
    st.caption("Head acceleration in a simulated motorcycle crash (B. W. Silverman, 1985).")
