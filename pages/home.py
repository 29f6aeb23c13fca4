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
    # A link replaces every choice, but a seed, a hidden test error and a drawing must be kept.
    lasting = ("seed", "hide", "points") if link else ()
    kept = {key: text for key, text in address.chosen().items() if key in lasting}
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
    "Average the nearest rows, and choose how many.",
    lesson="1",
    data="stock",
)
way_on(
    "lessons",
    "Lesson 2: local lines",
    "school",
    "Fit a new straight line around every point.",
    lesson="2",
    data="weighted",
)
way_on(
    "knn", f"Explore {plain(source.table.name)}", "scatter_plot", "Drag k, and watch the errors."
)
way_on(
    "knn", "Draw your own points", "draw", "Move a point, and see the curve follow.", data="drawn"
)
way_on("data", "Your own file", "upload_file", "Get predictions, and learn how far to trust them.")
