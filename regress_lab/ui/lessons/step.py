"""One step of a lesson: the idea and a guess, then a live view beside its exercises."""

import streamlit as st

from regress_core import InputError
from regress_lab.ui.elements import show_error
from regress_lab.ui.lessons.exercises import download_button, exercises, take_guess
from regress_lab.ui.lessons.homework import ask_for_the_id
from regress_lab.ui.lessons.navigation import Bookmark, choose_step, scroll_to_sliders, way_on
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit
from regress_lab.views.homework import Assignment
from regress_lab.views.screens import about_rows
from regress_lab.views.step_text import STYLE, step_text
from regress_lab.views.steps import open_step, step_view, uses_the_data


def show_lessons(visit: Visit) -> None:
    st.html(f"<style>{STYLE}</style>")
    if "homework" in address.chosen() and "student" not in address.chosen():
        ask_for_the_id(Assignment.of(address.chosen()))
    else:
        _show_step(visit, choose_step(visit))


def _show_step(visit: Visit, at: Bookmark) -> None:
    step, own = at.step, visit.study
    visit = open_step(address.link(), own.source, step)
    heading(step.title, visit.study, about_rows if uses_the_data(step) else lambda _: "")
    text = step_text(step, visit.study, own.source)
    idea, aside = st.container(key="step_opening").columns([2, 1], gap="medium")
    idea.markdown(text.idea)
    with aside:
        has_guessed = not text.guess or take_guess(at, text.guess, own)
    view, checks = st.container(key="step_work").columns([2, 1], gap="medium")
    with view, st.container(key="step_covered" if step.covered else "step_view"):
        try:
            show_view(step_view(address.link(), visit, step))
        except InputError as error:
            show_error(error)
        if text.swap:
            st.caption(text.swap)
    with checks:
        with st.container(key="step_shows"):
            if text.shows and has_guessed:
                st.markdown(f"**What it shows.** {text.shows}")
        exercises(at, text.questions, own)
    way_on(at, lambda: download_button(at, own, "Download my answers to hand in", type="primary"))
    scroll_to_sliders()
