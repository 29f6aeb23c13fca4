"""Choosing a lesson and a step, and turning from one to the next."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.content import Lesson, Step, lesson_files, read_lesson
from regress_lab.player.markup import plain
from regress_lab.tables.samples import catalogue
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.elements import run_script
from regress_lab.ui.router import page_path
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit
from regress_lab.views.homework import Assignment
from regress_lab.views.link import DATASET_KEYS
from regress_lab.views.steps import VIEW_KEYS, step_choice

SHOW_SLIDERS = "show the sliders"


@dataclass(frozen=True)
class Bookmark:
    assignment: Assignment
    student: str
    steps: Sequence[Step]
    index: int

    @property
    def step(self) -> Step:
        return self.steps[self.index]


def choose_step(visit: Visit) -> Bookmark:
    if not st.query_params:  # not a link but a change of page, whose choices would hide the step's
        address.update({}, forget=VIEW_KEYS)
    with st.container(horizontal=True, vertical_alignment="center"):
        if "homework" in address.chosen():
            assignment, student = Assignment.of(address.chosen()), address.chosen()["student"]
            st.markdown(f"**{plain(assignment.name)}** · ID {plain(student)}", width="content")
        else:
            number = str(_choose_lesson())
            assignment, student = Assignment.of(address.chosen() | {"lesson": number}), ""
        lesson, steps = assignment.lesson, assignment.steps
        chosen = step_choice(address.link(), lesson, steps)
        at = Bookmark(assignment, student, steps, chosen.limits["options"].index(chosen.value))
        with st.container(horizontal=True, wrap=False, width=480, gap="xsmall"):
            _turn(at, -1, "Back", "top", icon=":material/chevron_left:")
            show_choice(
                chosen,
                st.selectbox,
                "Step",
                labels={step.id: f"{n}. {step.title}" for n, step in enumerate(lesson.steps, 1)},
                resets=VIEW_KEYS,
                label_visibility="collapsed",
                filter_mode=None,
            )
            _turn(at, +1, "Next", "top", icon=":material/chevron_right:", icon_position="right")
        if not student and visit.study.source.sample != (own := catalogue()[lesson.data]):
            st.button(
                f"Use the lesson's data, {plain(own.title)}",
                "own_data",
                type="tertiary",
                icon=":material/swap_horiz:",
                on_click=_use_own_data,
                args=(lesson,),
            )
    return at


def _choose_lesson() -> int:
    current = address.link().one_of("lesson", list(lesson_files()), 1)
    return show_choice(
        current,
        st.segmented_control,
        "Lesson",
        format_func="Lesson {}".format,
        then=lambda number: _change_lesson(current.value, number),
        required=True,
        label_visibility="collapsed",
    )


def _turn(at: Bookmark, by: int, label: str, where: str, **style: Any) -> None:
    index = at.index + by
    st.button(
        label,
        f"turn_{where}_{'on' if by > 0 else 'back'}",
        on_click=lambda: address.update(
            {"lesson": str(at.assignment.number), "step": at.steps[index].id}, forget=VIEW_KEYS
        ),
        disabled=not 0 <= index < len(at.steps),
        **style,
    )


def way_on(at: Bookmark, hand_in: Callable[[], None]) -> None:
    """`hand_in` draws the button that ends a homework."""
    number, lesson = at.assignment.number, at.assignment.lesson
    with st.container(horizontal=True, horizontal_alignment="right"):
        if at.index + 1 < len(at.steps):
            _turn(at, +1, f"Next: {at.steps[at.index + 1].title}", "bottom", type="primary")
        elif at.assignment.is_homework:
            hand_in()
        elif number + 1 in lesson_files():
            label, both = f"On to lesson {number + 1}", (number, number + 1)
            st.button(label, "next_lesson", type="primary", on_click=_change_lesson, args=both)
        else:
            st.page_link(page_path("data"), label="**That is the end. Now try your own table**")
    place = f"step {lesson.steps.index(at.step) + 1} of {len(lesson.steps)}"
    st.caption(f"{plain(lesson.title)}, {place}. {lesson.credit}")


def _change_lesson(old: int, new: int) -> None:
    """A class on the old lesson's data moves to the new one's. Other data stays."""
    address.update({"lesson": str(new)}, forget=("step", *VIEW_KEYS))
    files = lesson_files()
    with contextlib.suppress(InputError):  # the page reports a mistake in a file
        if address.chosen()["data"] == read_lesson(files[old]).data:
            _use_own_data(read_lesson(files[new]))


def _use_own_data(lesson: Lesson) -> None:
    address.update({"data": lesson.data}, forget=DATASET_KEYS)


def scroll_to_sliders() -> None:
    """An exercise that sets them is below them, on a phone by two screens."""
    if st.session_state.pop(SHOW_SLIDERS, False):
        scroll = "document.querySelector('.st-key-fit')?.scrollIntoView({behavior: 'smooth'})"
        run_script("to_sliders", f"/* {time.monotonic()} */ {scroll}")
