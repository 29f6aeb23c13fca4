"""Each column's role, with the reason, and the controls that change it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regress_lab.player.markup import plain
from regress_lab.studies.columns import column_roles
from regress_lab.tables.target import marked_target
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.router import page_path
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit

_RESETS = ("variable", "second", "query", "row", "typed", "grid", "sweep")


def target_control(visit: Visit, place: DeltaGenerator) -> None:
    show_choice(
        visit.choices.target,
        place.selectbox,
        "Target, to predict",
        resets=_RESETS,
        help="The column to predict, on every page.",
    )


def column_controls(visit: Visit) -> None:
    choices = visit.choices
    target, drop, categories, log = st.container(key="column_controls").columns([3, 4, 3, 3])
    target_control(visit, target)
    some = partial(show_choice, placeholder="None", select_all=False, resets=("query", "typed"))
    some(
        choices.drop,
        drop.multiselect,
        "Columns left out",
        resets=_RESETS,
        help="Every other column is used to predict the target. “How each column is used”, "
        "below, gives the reasons.",
    )
    some(
        choices.categories,
        categories.multiselect,
        "Treat as categories",
        help="For numbers that are only labels, such as a machine's number: machine 3 is no "
        "more like machine 4 than like machine 9.",
    )
    some(
        choices.log,
        log.multiselect,
        "On a log scale",
        help="For columns of positive numbers in which a few are far larger than the rest. On a "
        "log scale, 1 to 10 is as far as 10 to 100.",
    )


def is_guessed(visit: Visit) -> bool:
    """Whether there is a choice of target that neither the visitor nor the file has made."""
    source = visit.study.source
    is_stated = source.sample or "target" in address.chosen() or marked_target(source.table)
    return len(visit.choices.target.limits["options"]) > 1 and not is_stated


def next_step(visit: Visit) -> None:
    """After an upload: own up to a guessed target, and point the way on."""
    target = f"**{plain(visit.study.dataset.target)}**"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"The target, {target}, is a guess: check it below."
            if is_guessed(visit)
            else f"The target is {target}.",
        )
        if st.button("Next: predict it", type="primary", icon=":material/arrow_forward:"):
            st.switch_page(page_path("predict"))


def roles_table(visit: Visit) -> None:
    study = visit.study
    roles = partial(column_roles, study.dataset, study.source.table)
    st.dataframe(study.remember(("roles",), roles, "Describing the columns"), hide_index=True)
