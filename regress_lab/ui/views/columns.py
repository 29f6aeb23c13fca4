"""Each column's role, with the reason, and the controls that change it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regress_lab.studies.columns import column_roles
from regress_lab.ui.sidebar import Visit

_RESETS = ("variable", "second", "query", "row", "grid", "sweep")


def target_control(visit: Visit, place: DeltaGenerator) -> None:
    visit.choices.target.show(
        place.selectbox, "Target", resets=_RESETS, help="The column to predict."
    )


def column_controls(visit: Visit) -> None:
    choices = visit.choices
    target, drop, categories, log = st.columns([3, 4, 3, 3])
    target_control(visit, target)
    choices.drop.show(
        drop.multiselect,
        "Columns left out",
        resets=_RESETS,
        placeholder="None",
        select_all=False,
        help="Every other column is a variable. The Columns panel below gives the reasons.",
    )
    choices.categories.show(
        categories.multiselect,
        "Numbers that are categories",
        resets=["query"],
        placeholder="None",
        select_all=False,
        help="For codes, such as a machine's number, where 3 is no nearer to 4 than to 9.",
    )
    choices.log.show(
        log.multiselect,
        "On a log scale",
        resets=["query"],
        placeholder="None",
        select_all=False,
        help="For positive, skewed columns, where ratios matter more than differences.",
    )


def roles_table(visit: Visit) -> None:
    study, source = visit.study, visit.study.source
    roles = partial(column_roles, study.dataset, source.table, source.suggestions)
    st.dataframe(study.remember(("roles",), roles), hide_index=True)
