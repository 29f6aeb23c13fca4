import streamlit as st

from regress_lab.player.markup import plain
from regress_lab.ui.live import show_figure
from regress_lab.ui.router import open_page, page_path
from regress_lab.ui.visitor import address
from regress_lab.views.hero import HEADLINE, INVITATION, hero

study = open_page().study
source = study.source
st.title(HEADLINE, anchor=False)
st.markdown(INVITATION)
chart, ways_on = st.columns([7, 3], gap="large")
with chart:
    show_figure(hero(study))


def way_on(page: str, label: str, icon: str, caption: str, **link: str) -> None:
    # A link replaces every choice, but a class must keep its seed and its hidden test error.
    kept = {key: text for key, text in address.chosen().items() if link and key in ("seed", "hide")}
    with ways_on.container(border=True, gap=None):
        st.page_link(
            page_path(page),
            label=f"**{label}**",
            icon=f":material/{icon}:",
            query_params=link | kept,
        )
        st.caption(caption)


way_on(
    "lessons",
    "Lesson 1: nearest neighbours",
    "school",
    "Baselines, overfitting, and choosing k without cheating.",
    lesson="1",
    data="stock",
)
way_on(
    "lessons",
    "Lesson 2: local lines",
    "school",
    "A new straight line for every query, and the bandwidth τ.",
    lesson="2",
    data="weighted",
)
way_on(
    "data",
    "Your own file",
    "upload_file",
    "From a table to a model, an honest error and predictions.",
)
about = source.sample.about if source.sample else "The table that you uploaded."
way_on("knn", f"Explore {plain(source.table.name)}", "scatter_plot", plain(about))
