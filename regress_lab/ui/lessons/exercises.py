"""A step's exercises, checked at once."""

from functools import partial

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.checking import Answer, Measure, Pick
from regress_lab.lessons.content import Exercise, Lesson, Step
from regress_lab.lessons.placeholders import fill, fill_paragraphs
from regress_lab.lessons.sheet import Attempt, Sheet, place_of
from regress_lab.lessons.subject import Subject, Unavailable
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.study import Study
from regress_lab.ui.lessons.navigation import SHOW_SLIDERS, VIEW_KEYS
from regress_lab.ui.lessons.sheets import keep_in_the_tab, sheet_for
from regress_lab.ui.text import plain
from regress_lab.ui.visitor import address


@st.fragment
def exercises(number: int, lesson: Lesson, step: Step, subject: Subject, own: Study) -> None:
    """The answers go on the sheet of the student's `own` data, even if the step uses other."""
    sheet = sheet_for(own)
    for index, exercise in enumerate(step.exercises, 1):
        with st.container(border=True, key=f"exercise_{index}"):
            _exercise(exercise, subject, sheet, place_of(number, step, index))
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


def _exercise(exercise: Exercise, subject: Subject, sheet: Sheet, place: str) -> None:
    filled = partial(fill_paragraphs, subject=subject, escape=plain)
    try:
        attempt = sheet.attempt(place, " ".join(fill(exercise.question, subject).split()))
        answer = exercise.solve(subject)
    except Unavailable as reason:
        st.markdown(filled(exercise.question))
        st.info(plain(reason), icon=":material/info:")
        return
    key = f"{id(sheet)}_{hash((place, attempt.question))}"
    with st.form(f"form_{key}", border=False):
        response = _ask(filled(exercise.question), answer, attempt, f"response_{key}")
        with st.container(horizontal=True):
            checked = st.form_submit_button("Check", key=f"check_{key}")
            with st.popover("Hint", type="tertiary", icon=":material/lightbulb:"):
                st.markdown(filled(exercise.hint))
            if (sliders := exercise.sliders(subject)) and st.form_submit_button(
                "Set the sliders", key=f"set_{key}", type="tertiary", icon=":material/tune:"
            ):
                address.update(sliders, forget=VIEW_KEYS)
                st.session_state[SHOW_SLIDERS] = True
                st.rerun()
    if checked and response != attempt.response:
        try:
            attempt.right = answer.accepts(response)
        except InputError as error:
            st.warning(plain(error))
            return
        attempt.response, attempt.tries = response, attempt.tries + 1
        sheet.attempts[place] = attempt
    if checked and not response:
        st.warning("Give an answer first.")
    elif attempt.right:
        st.success(f"**Right.** {filled(exercise.explanation)}", icon=":material/check:")
    elif attempt.shown:
        st.info(f"**The answer: {plain(answer)}**\n\n{filled(exercise.explanation)}")
    elif attempt.tries:
        st.warning(f"**Not yet.** {filled(exercise.hint)}", icon=":material/close:")
        st.button("Show the answer", f"show_{key}", on_click=setattr, args=(attempt, "shown", True))


def _ask(question: str, answer: Answer, attempt: Attempt, key: str) -> str:
    st.markdown(question)
    if isinstance(answer, Pick):
        options = answer.options
        before = options.index(attempt.response) if attempt.response in options else None
        in_a_row = sum(map(len, options)) < 40 or len(options) > 4
        picked = st.radio(
            question, options, before, plain, key, horizontal=in_a_row, label_visibility="collapsed"
        )
        return picked or ""
    return st.text_input(
        question,
        attempt.response,
        key=key,
        placeholder="A number" + ", to 3 significant figures" * isinstance(answer, Measure),
        label_visibility="collapsed",
        autocomplete="off",
    ).strip()
