"""A homework link's effect on the pages: the student's ID, and the rows that it draws."""

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.own_rows import LONGEST_ID, student_key
from regress_lab.player.markup import plain
from regress_lab.studies.study import Source
from regress_lab.ui.elements import on_the_page
from regress_lab.ui.visitor import address
from regress_lab.views.homework import ROW_KEYS, Assignment
from regress_lab.wording import counted


def homework_source() -> Source:
    """In the sidebar, it takes the place of the choice of data."""
    chosen = address.chosen()
    homework = Assignment.of(chosen)
    try:
        student_key(chosen.get("student", ""))
    except InputError:
        chosen.pop("student", None)
    student = chosen.get("student", "")
    with st.sidebar.container(border=True, gap="xsmall"):
        st.markdown(f"**{plain(homework.name)}**" + f"  \nID: {plain(student)}" * bool(student))
        if student:
            st.button("Change the ID", type="tertiary", on_click=_forget, args=["student"])
        leaving = ["homework", "student"]
        st.button("Leave the homework", type="tertiary", on_click=_forget, args=leaving)

    source = homework.source(student, on_the_page)
    fixed = {"data": homework.data, "lesson": str(homework.number)}
    locked = chosen.keys() & {*ROW_KEYS} - {"outlier_points"}  # that one belongs to a step
    if [key for key in locked if chosen.pop(key) != fixed.get(key)]:
        address.notify("A homework has its own data and split. Leave it to change them.")
    chosen.update(fixed)
    return source


def _forget(*keys: str) -> None:
    address.update({}, forget=keys)


def ask_for_the_id(homework: Assignment) -> None:
    steps = homework.steps
    st.title(plain(homework.name), anchor=False)
    count = counted(sum(len(step.exercises) for step in steps), "exercise")
    with st.container(width=560):
        st.markdown(
            f"This homework has {count} from lesson {homework.number}, "
            f"*{plain(homework.lesson.title)}*. Your student ID picks your own rows of the data, "
            "so your numbers will differ from those of your classmates."
        )
        with st.form("student_form"):
            typed = st.text_input("Your student ID", max_chars=LONGEST_ID, autocomplete="off")
            if st.form_submit_button("Start", key="start_homework", type="primary"):
                try:
                    student_key(typed)
                except InputError as error:
                    st.warning(plain(error))
                else:
                    address.update({"student": typed.strip()})
                    st.rerun()
        st.markdown(
            "Your answers are kept in this browser, and not on the server. To carry on later, open "
            "the link in the same browser and type the same ID. When you have finished, press "
            "**Download my answers** and hand that file in."
        )
