"""Each column's role, with the reason, and the controls that change it."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regress_lab.ui.sidebar import Visit

_RESETS = ("variable", "second", "query", "row", "grid", "sweep")
_ROLES = {"number": "Number", "date": "Date, as a number", "category": "Category, as indicators"}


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
    source, dataset = visit.study.source, visit.study.dataset
    roles = {each.name: _ROLES[each.kind] + ", log scale" * each.log for each in dataset.variables}
    roles[dataset.target] = "Target" + ", log scale" * dataset.outcome.log
    if dataset.settings.split == "group":
        roles[str(dataset.settings.split_column)] = "Groups the rows"
    changed = dict(dataset.settings.roles)
    gaps = visit.study.remember(("gaps",), lambda: source.table.frame.isna().sum())
    rows = [
        (
            name,
            roles.get(name, "Left out"),
            "your choice" if name in changed else each.reason,
            gaps[name],
        )
        for name, each in source.suggestions.items()
    ]
    st.dataframe(pd.DataFrame(rows, columns=["Column", "Role", "Why", "Gaps"]), hide_index=True)
