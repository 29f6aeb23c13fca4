"""The Share control: this screen's address, to copy or to scan."""

from copy import deepcopy
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from regress_lab.studies.progress import unwatched
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import UPLOAD
from regress_lab.views.data_choices import Visit
from regress_lab.views.screens import EXPORTED_PAGES, HOLDS_ROWS


def share_controls(page: str, visit: Visit | None) -> None:
    pressed = st.sidebar.button("Share", icon=":material/qr_code:", width="stretch")
    if st.session_state.pop("still sharing", False) or pressed:
        _dialog(page, visit)


@st.dialog("Share this screen")
def _dialog(page: str, visit: Visit | None) -> None:
    choices, hidden = address.chosen(), address.link().flag("hide").value
    if st.toggle("Hide the test error until the viewer reveals it", hidden) != hidden:
        # Hide it on this screen too, which may be on a projector.
        address.update({} if hidden else {"hide": "1"}, forget=["hide"])
        st.session_state["still sharing"] = True
        st.rerun()
    url = urlsplit(st.context.url or "")
    link = url._replace(path=url.path or "/", query=urlencode(choices)).geturl()
    st.code(link, language=None, wrap_lines=True)
    try:
        code = segno.make(link, error="l", micro=False)
        st.image(
            code.svg_data_uri(scale=10, light="white"), width="stretch", alt="QR code of the link"
        )
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
    if choices.get("data") == UPLOAD:
        st.info("The link holds your settings but not your file. Send the file separately.")
    if any(host in link for host in ("//localhost", "//127.0.0.1")):
        st.caption("This address works on this computer only. For a class, host the dashboard.")
    if visit and page in EXPORTED_PAGES:
        _export_button(page, visit)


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
