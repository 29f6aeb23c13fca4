"""A step's exercises, checked at once."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.sheet import Attempt, Sheet, place_of
from regress_lab.player.markup import plain
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.study import Study
from regress_lab.ui.lessons.navigation import SHOW_SLIDERS, Bookmark
from regress_lab.ui.lessons.sheets import keep_in_the_tab, sheet_for
from regress_lab.ui.visitor import address
from regress_lab.views.step_text import Postponed, Question
from regress_lab.views.steps import VIEW_KEYS


@st.fragment
def exercises(at: Bookmark, questions: Sequence[Question | Postponed], own: Study) -> None:
    """The answers go on the sheet of the student's `own` data, even if the step uses other."""
    sheet, number, lesson = sheet_for(own), at.number, at.lesson
    for index, question in enumerate(questions, 1):
        with st.container(border=True, key=f"exercise_{index}"):
            if isinstance(question, Postponed):
                st.markdown(question.text)
                st.info(question.reason, icon=":material/info:")
            else:
                _exercise(question, sheet, place_of(number, at.step, index))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("{} of {} right in this lesson".format(*sheet.score(number, lesson)))
        st.download_button(
            "Download my answers",
            lambda: to_csv(sheet.frame(number, lesson)),
            f"lesson-{number}-answers.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
            help="Answers are kept in this tab alone: closing it clears them.",
        )
    keep_in_the_tab()


def _exercise(question: Question, sheet: Sheet, place: str) -> None:
    attempt = sheet.attempt(place, question.recorded)
    key = f"{id(sheet)}_{hash((place, attempt.question))}"
    with st.form(f"form_{key}", border=False):
        response = _ask(question, attempt, f"response_{key}")
        with st.container(horizontal=True):
            checked = st.form_submit_button("Check", key=f"check_{key}")
            with st.popover("Hint", type="tertiary", icon=":material/lightbulb:"):
                st.markdown(question.hint)
            if question.sliders and st.form_submit_button(
                "Set the sliders", key=f"set_{key}", type="tertiary", icon=":material/tune:"
            ):
                address.update(question.sliders, forget=VIEW_KEYS)
                st.session_state[SHOW_SLIDERS] = True
                st.rerun()
    if checked:
        try:
            attempt.right = question.answer.accepts(response)
        except InputError as error:
            st.warning(plain(error))
            return
        attempt.tries += response != attempt.response
        attempt.response, sheet.attempts[place] = response, attempt
    if attempt.right:
        st.success(question.replies["right"], icon=":material/check:")
    elif attempt.shown:
        st.info(question.replies["shown"])
    elif attempt.tries:
        st.warning(question.replies["wrong"], icon=":material/close:")
        st.button("Show the answer", f"show_{key}", on_click=setattr, args=(attempt, "shown", True))


def _ask(question: Question, attempt: Attempt, key: str) -> str:
    st.markdown(question.text)
    shared: dict[str, Any] = {"key": key, "label_visibility": "collapsed"}
    if options := question.options:
        before = options.index(attempt.response) if attempt.response in options else None
        picked = st.radio(
            question.text, options, before, plain, horizontal=question.in_a_row, **shared
        )
        return picked or ""
    shared |= {"placeholder": question.placeholder, "autocomplete": "off"}
    return st.text_input(question.text, attempt.response, **shared).strip()
