"""One step of a lesson: the idea, a guess, a live view, what it shows, and exercises."""

import streamlit as st

from regress_core import InputError
from regress_lab.ui.lessons.exercises import exercises
from regress_lab.ui.lessons.navigation import Bookmark, scroll_to_sliders, way_on
from regress_lab.ui.live import show_figure
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.text import show_error
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit
from regress_lab.views.step_text import step_text
from regress_lab.views.steps import open_step, step_view, uses_the_data


def show_step(visit: Visit, at: Bookmark) -> None:
    step, own = at.step, visit.study
    visit = open_step(address.link(), own.source, step)
    if uses_the_data(step):
        heading(step.title, visit.study)
    else:
        st.title(step.title, anchor=False)
    text = step_text(step, visit.study, own.source)
    show_figure(text.opening)
    for name in step.views:
        try:
            show_view(step_view(address.link(), visit, name))
        except InputError as error:
            show_error(error)
    shows, checks = st.columns([2, 3], gap="large")
    if text.shows:
        shows.header("What it shows", anchor=False)
        shows.markdown(text.shows)
    with checks:
        if step.exercises:
            st.header("Check yourself", anchor=False)
        exercises(at, text.questions, own)
    way_on(at)
    scroll_to_sliders()
