"""What a student answers in a step: the guess, and exercises that are checked at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from regress_core import InputError
from regress_lab.lessons.record import COLUMNS
from regress_lab.lessons.sheet import Attempt, Sheet, fingerprint
from regress_lab.player.markup import plain
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.progress import unwatched
from regress_lab.studies.study import Study
from regress_lab.ui.lessons.navigation import SHOW_SLIDERS, Bookmark
from regress_lab.ui.lessons.sheets import clear_sheet, keep_in_the_browser, sheet_for
from regress_lab.ui.visitor import address
from regress_lab.views.step_text import Postponed, Question
from regress_lab.views.steps import VIEW_KEYS

_GUESSED = "guessed"  # so that other data, such as a moved point, does not ask again


def take_guess(at: Bookmark, text: str, own: Study) -> bool:
    """Whether the student has guessed, or has passed."""
    sheet, code = sheet_for(own), at.step.code()
    guessed = st.session_state.setdefault(_GUESSED, {}).setdefault(at.student, {})

    def store(guess: str) -> None:
        guessed[code] = guess
        sheet.take([Attempt(code, "", response=guess, tries=1)])

    def store_typed() -> None:
        if typed := st.session_state[f"guess_{code}"].strip():
            store(typed)

    guess = sheet.best(code).response if sheet.best(code).tries else guessed.get(code)
    with st.container(key="guess" if guess is not None else "guess_awaited", gap="xsmall"):
        st.markdown(f"**Guess first.** {text}")
        if guess is not None:
            st.markdown(f"Your guess: **{plain(guess)}**" if guess else "You skipped this guess.")
            return True
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            for index, option in enumerate(at.step.guesses):
                st.button(plain(option), f"guess_{index}", on_click=store, args=[option])
            if not at.step.guesses:
                st.text_input(
                    "Your guess",
                    max_chars=200,
                    key=f"guess_{code}",
                    on_change=store_typed,
                    placeholder="Your guess",
                    autocomplete="off",
                    label_visibility="collapsed",
                )
                st.button("Guess", "guess_typed", on_click=store_typed)
            st.button("Skip", "guess_skip", on_click=store, args=[""], type="tertiary")
    return False


@st.fragment
def exercises(at: Bookmark, questions: Sequence[Question | Postponed], own: Study) -> None:
    """The answers go on the sheet of the student's `own` data, even if the step uses other."""
    sheet = sheet_for(own)
    for index, question in enumerate(questions, 1):
        with st.container(border=True, key=f"exercise_{index}", gap="xsmall"):
            if isinstance(question, Postponed):
                st.markdown(question.text)
                st.info(question.reason, icon=":material/info:")
            else:
                key = f"{fingerprint(own)}_{hash((question.code, question.recorded))}"
                _exercise(question, sheet, key, at.assignment.shows_answers)
    where = "this homework" if at.assignment.is_homework else "this lesson"
    st.caption("{} of {} right in {}".format(*sheet.score(at.steps), where))
    with st.container(horizontal=True, vertical_alignment="center", key="record"):
        download_button(at, own, "Download my answers", type="tertiary")
        with st.popover("Clear", type="tertiary"):
            st.write(
                "This browser keeps your answers. On a shared computer, download them and then "
                "clear them. That cannot be undone."
            )
            if st.button("Clear my answers on this data", "clear_answers"):
                clear_sheet(own)
                st.session_state.pop(_GUESSED, None)
                st.rerun()
    keep_in_the_browser(own)


def download_button(at: Bookmark, own: Study, label: str, **style: Any) -> None:
    # The file is made outside any run, where there is no page to show progress on.
    sheet, own = sheet_for(own), replace(own, source=replace(own.source, watcher=unwatched))
    st.download_button(
        label,
        lambda: to_csv(pd.DataFrame(at.assignment.record(sheet, own, at.student), columns=COLUMNS)),
        at.assignment.file_name(at.student),
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


def _exercise(question: Question, sheet: Sheet, key: str, may_show: bool) -> None:
    attempt = sheet.attempt(question.code, question.recorded)
    with st.form(f"form_{key}", border=False):
        response = _ask(question, attempt, f"response_{key}")
        with st.container(horizontal=True):
            checked = st.form_submit_button("Check", key=f"check_{key}")
            with st.popover("Hint", type="tertiary"):
                st.markdown(question.hint)
            if question.sliders and st.form_submit_button(
                "Set the sliders", key=f"set_{key}", type="tertiary"
            ):
                address.update(question.sliders, forget=VIEW_KEYS)
                st.session_state[SHOW_SLIDERS] = True
                st.rerun()
    if checked:
        try:
            is_right = question.answer.accepts(response)
        except InputError as error:
            st.warning(plain(error))
            return
        if attempt.right and not is_right:
            st.warning(question.replies["stays"].replace("…", plain(attempt.response)))
            return
        sheet.take([attempt := attempt.after(response, is_right, question.folds)])
        st.session_state[f"held_response_{key}"] = attempt.response
    if attempt.right:
        st.success(question.replies["right"])
    elif attempt.shown:
        st.info(question.replies["shown"])
    elif attempt.tries:
        st.warning(question.replies["wrong"])
        if may_show:
            st.button("Show the answer", f"show_{key}", on_click=_give_up, args=[sheet, attempt])
    if sheet.best(question.code).right and not attempt.right:
        st.success(question.replies["elsewhere"])


def _give_up(sheet: Sheet, attempt: Attempt) -> None:
    sheet.take([replace(attempt, shown=True)])


def _ask(question: Question, attempt: Attempt, key: str) -> str:
    state, options = st.session_state, question.options
    if key not in state or state.get(f"held_{key}") != attempt.response:  # as from another tab
        state[f"held_{key}"] = attempt.response
        state[key] = attempt.response if attempt.response in options or not options else None
    st.markdown(question.text)
    shared: dict[str, Any] = {"key": key, "label_visibility": "collapsed"}
    if options:
        shared["horizontal"] = question.in_a_row
        return st.radio(question.text, options, None, plain, **shared) or ""
    shared |= {"placeholder": question.placeholder, "autocomplete": "off"}
    return st.text_input(question.text, **shared).strip()
