"""Choosing a lesson and a step, and turning from one to the next."""

import contextlib
import time
from dataclasses import dataclass
from typing import Any

import streamlit as st

from regress_core import InputError
from regress_lab.lessons.content import Lesson, Step, lesson_files, read_lesson
from regress_lab.player.markup import plain
from regress_lab.tables.samples import catalogue
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.router import page_path
from regress_lab.ui.script import run_script
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit
from regress_lab.views.link import DATASET_KEYS
from regress_lab.views.steps import VIEW_KEYS, step_choice

SHOW_SLIDERS = "show the sliders"


@dataclass(frozen=True)
class Bookmark:
    number: int
    lesson: Lesson
    index: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]


def choose_step(visit: Visit) -> Bookmark:
    if not st.query_params:  # not a link but a change of page, whose choices would hide the step's
        address.update({}, forget=VIEW_KEYS)
    files = lesson_files()
    with st.container(horizontal=True, vertical_alignment="center"):
        current = address.link().one_of("lesson", list(files), 1)
        number = show_choice(
            current,
            st.segmented_control,
            "Lesson",
            labels={number: f"Lesson {number}" for number in files},
            then=lambda number: _change_lesson(current.value, number),
            required=True,
            label_visibility="collapsed",
        )
        lesson = read_lesson(files[number])
        chosen = step_choice(address.link(), lesson)
        bookmark = Bookmark(number, lesson, chosen.limits["options"].index(chosen.value))
        with st.container(horizontal=True, wrap=False, width=480, gap="xsmall"):
            _turn(bookmark, -1, "Back", "top", icon=":material/chevron_left:")
            show_choice(
                chosen,
                st.selectbox,
                "Step",
                labels={step.id: f"{n}. {step.title}" for n, step in enumerate(lesson.steps, 1)},
                resets=VIEW_KEYS,
                label_visibility="collapsed",
                filter_mode=None,
            )
            _turn(
                bookmark, +1, "Next", "top", icon=":material/chevron_right:", icon_position="right"
            )
        if visit.study.source.sample != (own := catalogue()[lesson.data]):
            st.button(
                f"Use the lesson's data, {plain(own.title)}",
                "own_data",
                type="tertiary",
                icon=":material/swap_horiz:",
                on_click=_use_own_data,
                args=(lesson,),
            )
    return bookmark


def _turn(at: Bookmark, by: int, label: str, where: str, **style: Any) -> None:
    steps, index = at.lesson.steps, at.index + by
    st.button(
        label,
        f"turn_{where}_{'on' if by > 0 else 'back'}",
        on_click=lambda: address.update(
            {"lesson": str(at.number), "step": steps[index].id}, forget=VIEW_KEYS
        ),
        disabled=not 0 <= index < len(steps),
        **style,
    )


def way_on(at: Bookmark) -> None:
    steps = at.lesson.steps
    with st.container(horizontal=True, horizontal_alignment="right"):
        if at.index + 1 < len(steps):
            _turn(at, +1, f"Next: {steps[at.index + 1].title}", "bottom", type="primary")
        elif at.number + 1 in lesson_files():
            label, both = f"On to lesson {at.number + 1}", (at.number, at.number + 1)
            st.button(label, "next_lesson", type="primary", on_click=_change_lesson, args=both)
        else:
            st.page_link(page_path("data"), label="**That is the end. Now try your own table**")
    st.caption(f"{plain(at.lesson.title)}, step {at.index + 1} of {len(steps)}. {at.lesson.credit}")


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
