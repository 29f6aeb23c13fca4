"""What happens around every page: navigation, the address, the sidebar and errors."""

import copy
import functools
import re
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from regress_core import InputError
from regress_lab.locations import APP_FOLDER
from regress_lab.player.assets import STYLE
from regress_lab.player.markup import plain
from regress_lab.ui.controls.share import share_controls
from regress_lab.ui.controls.sidebar import choose_data
from regress_lab.ui.controls.upload import ask_for_the_file, upload_box
from regress_lab.ui.elements import PROGRESS_SLOT, show_error
from regress_lab.ui.live import start_player
from regress_lab.ui.server.process import give_way
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.tabs import meet_the_tab
from regress_lab.ui.visitor.uploads import read_offer
from regress_lab.views.data_choices import Visit

PAGES = {  # each one's part of the menu, title and icon
    "home": ("", "Home", "home"),
    "lessons": ("Learn", "Lessons", "school"),
    "knn": ("Learn", "k-NN", "scatter_plot"),
    "lwr": ("Learn", "Locally weighted", "ssid_chart"),
    "validation": ("Learn", "Validation", "rule"),
    "data": ("Analyse", "Data", "table"),
    "variables": ("Analyse", "Variables", "bar_chart"),
    "smooth": ("Analyse", "Smooth", "show_chart"),
    "predict": ("Analyse", "Predict", "online_prediction"),
}
_HERE = Path(__file__).parent
_CSS = STYLE + (_HERE / "style.css").read_text(encoding="utf-8")
# Streamlit combs through it on every run, so comments and line breaks go first.
_STYLE = "<style>" + re.sub(r"(/\*.*?\*/|\s)+", " ", _CSS, flags=re.DOTALL) + "</style>"
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_visit: ContextVar[Visit] = ContextVar("visit")


def page_path(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"


@functools.cache
def _menu() -> dict[str, list[st.Page]]:
    menu: dict[str, list[st.Page]] = {}
    for name, (part, title, icon) in PAGES.items():
        page = st.Page(page_path(name), title=title, icon=f":material/{icon}:", default=not part)
        menu.setdefault(part, []).append(page)
    return menu


def route() -> None:
    # The icon comes first, or the browser fetches the page's own from another host.
    st.set_page_config(page_icon=_LOGO, layout="wide", initial_sidebar_state=250)
    # Copies, since Streamlit marks the page that may run.
    menu = {part: list(map(copy.copy, pages)) for part, pages in _menu().items()}
    page = st.navigation(menu, expanded=True)
    name = page.url_path or "home"
    st.set_page_config(page_title=f"{page.title} · Regress Lab")
    st.html(_STYLE)
    with (notices := st.container(key="notices")):
        meet_the_tab()
    address.read()
    start_player()
    give_way()
    st.session_state[PROGRESS_SLOT] = notices.empty()
    visit = None
    try:
        read_offer()
        visit = choose_data(name)
    except InputError as error:
        show_error(error)
        upload_box()
    else:
        _show(page, visit)
        address.link().is_new &= visit is None  # a link that waits for its file is still unread
    share_controls(name, visit)
    for notice in dict.fromkeys(address.take_notices()):
        notices.warning(plain(notice), icon=":material/info:")
    address.write()


def _show(page: st.Page, visit: Visit | None) -> None:
    if visit is None:
        ask_for_the_file()
        return
    token = _visit.set(visit)
    try:
        page.run()
    except InputError as error:
        show_error(error)
    finally:
        _visit.reset(token)


def open_page() -> Visit:
    """Every page starts here, since AppTest skips `app.py` from its second run."""
    visit = _visit.get(None)
    if visit is None:
        route()
        st.stop()
    return visit
