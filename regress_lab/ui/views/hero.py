"""The home page's live curve."""

import streamlit as st

from regress_lab.charts.fits import curve_scene
from regress_lab.studies.knobs import is_curve
from regress_lab.ui import address
from regress_lab.ui.live import Cursor, follow, show_chart
from regress_lab.ui.model_choices import Setup, choose_knob, usual_model, usual_variable
from regress_lab.ui.queries import curves_of
from regress_lab.ui.study import Study, sample_study
from regress_lab.ui.verdicts import judge_knob


def hero(study: Study) -> None:
    study = study.select([usual_variable(study)])
    if not is_curve(study.dataset):
        study = sample_study("motorcycle")
    setup = Setup("knn", study, usual_model("knn", study), "squared")
    knob, errors = choose_knob(setup)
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
