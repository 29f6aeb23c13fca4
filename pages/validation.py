import streamlit as st

from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.router import open_page
from regress_lab.ui.screen import heading, show_view
from regress_lab.ui.visitor import address
from regress_lab.views.screens import TOPICS, screen_of, topic_choice

visit, link = open_page(), address.link()
# The page opens on its first topic, unless a link has set a slider of a later one.
if not (link.is_new and link.chosen.keys() & {"bias_k", "bias_tau"}):
    link.chosen.setdefault("topic", "folds")
link.chosen["topic"] = show_choice(
    topic_choice(link),
    st.segmented_control,
    "Topic",
    labels={name: label for name, (label, _) in TOPICS.items()},
    required=True,
    label_visibility="collapsed",
)
screen = screen_of("validation", link)
heading(screen.title, visit.study, screen.about)
show_view(screen.view(link, visit))
