"""One step of a lesson: the idea, a guess, a live view, what it shows, and exercises."""

import contextlib
from dataclasses import replace
from functools import partial

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.content import Step
from regress_lab.lessons.placeholders import fill_paragraphs
from regress_lab.lessons.subject import Case, Subject, Unavailable
from regress_lab.ui.controls.choice import column_spellings, flag
from regress_lab.ui.controls.sidebar import Visit, build_visit
from regress_lab.ui.heading import heading
from regress_lab.ui.lessons.exercises import exercises
from regress_lab.ui.lessons.navigation import Bookmark, scroll_to_sliders, scroll_to_top, way_on
from regress_lab.ui.lessons.views import show_view
from regress_lab.ui.text import plain, show_error
from regress_lab.ui.visitor import address
from regress_lab.wording import quoted

_WITH_THEIR_OWN_DATA = {"time-order", "dimensions"}


def show_step(visit: Visit, at: Bookmark) -> None:
    step, own = at.step, visit.study
    scroll_to_top(at)
    visit, subject = _set_up(visit, step)
    filled = partial(fill_paragraphs, subject=subject, escape=plain)
    if step.views and set(step.views) <= _WITH_THEIR_OWN_DATA:
        st.title(step.title, anchor=False)
    else:
        heading(step.title, visit.study)
    idea, guess = st.columns([5, 3], gap="medium")
    idea.markdown(filled(step.idea))
    if text := filled(step.guess):
        guess.info(f"**Guess first.** {text}")
    if visit.study.source is not own.source:
        used, chosen = (quoted(each.source.table.name) for each in (visit.study, own))
        guess.caption(plain(f"This step uses {used} in place of {chosen}."))
    for view in step.views:
        try:
            show_view(view, visit, subject.first_two[0])
        except InputError as error:
            show_error(error)
    shows, checks = st.columns([2, 3], gap="large")
    if text := filled(step.shows):
        shows.header("What it shows", anchor=False)
        shows.markdown(text)
    with checks:
        if step.exercises:
            st.header("Check yourself", anchor=False)
        exercises(at.number, at.lesson, step, subject, own)
    way_on(at)
    scroll_to_sliders()


def _set_up(visit: Visit, step: Step) -> tuple[Visit, Subject]:
    """Open the step's data, and start the controls where the step wants them."""
    start = step.start.model_dump(exclude_none=True, exclude={"variable", "query"})
    suggested = {key: str(value) for key, value in start.items()}
    if "scikit-learn" in step.views:
        suggested["open"] = "code"
    address.suggest(suggested)
    visit = build_visit(visit.study.source)  # again, for the folds
    study = step.study(visit.study)
    subject = Subject(study.without_test_rows() if flag("hide").value else study)
    first, *second = (column_spellings(study.source)(name)[0] for name in subject.first_two)
    suggested["variable"] = "all" if step.start.variable == "all" else first
    if step.start.variable == "two" and second:
        suggested["second"] = second[0]
    if step.start.query is not None:
        with contextlib.suppress(Unavailable):
            suggested["query"] = repr(subject.probe(Case(k=1, query=step.start.query)).stop)
    address.suggest(suggested)
    return replace(visit, study=subject.study), subject
