"""The top of a page: its question, and the data that answers it."""

import streamlit as st

from regress_lab.studies.study import Study
from regress_lab.ui.text import plain
from regress_lab.ui.visitor import address
from regress_lab.wording import counted


def heading(question: str, study: Study) -> None:
    dataset, tested = study.dataset, study.test_rows
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.title(question, anchor=False, width="content")
        st.caption(
            f"**{plain(study.source.table.name)}**: {counted(len(dataset.train), 'training row')}, "
            + (counted(tested, "test row") if tested else "no test rows"),
            width="content",
        )
        if study.hidden_test_rows:
            st.button(
                "Reveal the test error",
                icon=":material/visibility:",
                on_click=lambda: address.update({}, forget=["hide"]),
            )
