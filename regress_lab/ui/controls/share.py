"""The Share control: this screen's address or a homework's, to copy or to scan."""

from copy import deepcopy
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from regress_core import InputError
from regress_lab.player.markup import plain
from regress_lab.studies.progress import unwatched
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import UPLOAD
from regress_lab.views.data_choices import Visit
from regress_lab.views.homework import Assignment
from regress_lab.views.screens import EXPORTED_PAGES, HOLDS_ROWS


def share_controls(page: str, visit: Visit | None) -> None:
    pressed = st.sidebar.button("Share", icon=":material/qr_code:", width="stretch")
    if st.session_state.pop("still sharing", False) or pressed:
        _dialog(page, visit)
    if page == "lessons" and visit and "homework" not in address.chosen():
        icon = ":material/assignment:"
        if st.sidebar.button("Set as homework", "set_homework", icon=icon, width="stretch"):
            try:
                _homework_dialog(visit.study.source.table.name)
            except InputError:  # the page names the mistake in the lesson's file
                return


@st.dialog("Share this screen")
def _dialog(page: str, visit: Visit | None) -> None:
    choices, hidden = address.chosen(), address.link().flag("hide").value

    def switch() -> None:
        address.update({} if hidden else {"hide": "1"}, forget=["hide"])
        st.session_state["still sharing"] = True

    st.session_state["hide_switch"] = hidden
    label = "Hide the test error until the viewer reveals it"
    st.toggle(label, key="hide_switch", on_change=switch)
    if "still sharing" in st.session_state:
        st.rerun()  # to hide it on this screen too, which may be on a projector
    # Whoever gets a homework link is asked for their own ID.
    _show_link(urlencode({key: text for key, text in choices.items() if key != "student"}))
    if choices.get("data") == UPLOAD:
        st.info("The link holds your settings but not your file. Send the file separately.")
    if visit and page in EXPORTED_PAGES:
        _export_button(page, visit)


@st.dialog("Set this lesson as homework")
def _homework_dialog(data: str) -> None:
    practice = Assignment.of(address.chosen())
    if practice.data == UPLOAD:
        st.info(
            "Students do not have your upload. Put the file in the course folder, which "
            "`REGRESS_LAB_COURSE` names, and choose it in the sidebar."
        )
        return
    st.markdown(
        f"Each student types an ID and gets their own rows of **{plain(data)}**. Collect the files "
        "that they download in a folder, and run `regress-lab mark FOLDER`."
    )
    name = st.text_input("Name", max_chars=40, placeholder="Such as Week 3", key="homework_name")
    titles = {step.id: f"{n}. {step.title}" for n, step in enumerate(practice.steps, 1)}
    picked = st.multiselect(
        "Steps", titles, None, titles.__getitem__, "homework_steps", placeholder="All steps"
    )
    shows = st.toggle("Offer “Show the answer” after a wrong try", key="homework_shows")
    homework = practice.as_homework(name, [each for each in titles if each in picked], shows)
    _show_link(homework.address().partition("?")[2])


def _show_link(query: str) -> None:
    url = urlsplit(st.context.url or "")
    link = url._replace(path=url.path or "/", query=query).geturl()
    st.code(link, language=None, wrap_lines=True)
    try:
        code = segno.make(link, error="l", micro=False)
        st.image(
            code.svg_data_uri(scale=10, light="white"), width="stretch", alt="QR code of the link"
        )
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
    if any(host in link for host in ("//localhost", "//127.0.0.1")):
        st.caption("This address works on this computer only. For a class, host the dashboard.")


def _export_button(page: str, visit: Visit) -> None:
    # The file is made outside any run, where there is no session and no page to show progress on.
    link, source = deepcopy(address.link()), replace(visit.study.source, watcher=unwatched)

    def export() -> str:
        from regress_lab.site.export import export_page  # slow to import

        return export_page(page, link, source)

    st.download_button(
        "Download as a page",
        export,
        f"{page}.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )
    about = "One file with this screen's sliders and charts. It works offline, or in a course page."
    st.caption(about if source.sample else f"{about} **{HOLDS_ROWS}**")
