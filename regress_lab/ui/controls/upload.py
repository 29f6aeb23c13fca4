"""The controls that take a visitor's files."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from regress_lab.player.markup import plain
from regress_lab.tables.limits import limits
from regress_lab.tables.read import File
from regress_lab.ui.controls.reading import ReadingControls
from regress_lab.ui.elements import show_error
from regress_lab.ui.server.internals import release_upload
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import UPLOAD, Tray, own_files
from regress_lab.ui.visitor.tabs import keep_seconds
from regress_lab.ui.visitor.uploads import in_use
from regress_lab.views.link import DATASET_KEYS
from regress_lab.views.marks import Offer
from regress_lab.wording import counted, named

PASTED = "Pasted table"


def drop_zone(label: str, name: str, take: Callable[[list[File]], None], **options: Any) -> None:
    """An uploader that hands its files over and empties, so that the next ones replace them."""
    key = f"{name}_{st.session_state.get(f'{name} round', 0)}"

    def hand_over() -> None:
        if given := st.session_state[key]:
            files = given if isinstance(given, list) else [given]
            take([(file.name, file.getvalue()) for file in files])
            st.session_state[f"{name} round"] = st.session_state.get(f"{name} round", 0) + 1
            for file in files:
                release_upload(file.file_id)

    size = limits().megabytes
    st.file_uploader(label, key=key, on_change=hand_over, max_upload_size=size, **options)


def show_refusal(key: str, tray: Tray) -> None:
    """Why a file was refused, and the means to read it another way."""
    if refusal := tray.refusal:
        names = named([name for name, _ in refusal.offer.all_files])
        show_error(f"Could not use {names}, so nothing changed. {refusal.reason}")
        controls = ReadingControls(key, tray, refusal.offer, refusal.table)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.sheet()
            controls.popover("Read it another way")
            st.button("Dismiss", f"{key}_dismiss", type="tertiary", on_click=tray.empty)


def upload_box() -> None:
    state, most, upload = own_files(), limits(), in_use()
    tray = state.tray
    drop_zone(
        "Your own table: CSV, Excel, Parquet, Stata, SPSS, R, MATLAB and more",
        "files",
        lambda files: tray.put(Offer(files)),
        accept_multiple_files=True,
        help=f"Up to {most.megabytes} MB, {most.rows:,} rows and {most.columns:,} columns. A file "
        "may be zipped. If the variables and the target are in two files, drop both together. "
        "The file stays in the server's memory, for this tab alone, until you remove it or have "
        f"been away for {counted(keep_seconds() // 60, 'minute')}.",
    )
    show_refusal("refused", tray)
    with st.container(horizontal=True, gap="xsmall"):
        _paste_box(tray)
        if upload and state.source:
            controls = ReadingControls("reading", tray, upload.offer, state.source.table)
            controls.popover("How it is read")
            _test_file_box(tray, upload.offer)
            st.button(
                "Remove",
                "remove_files",
                help="Take all your files off the server now.",
                icon=":material/delete:",
                type="tertiary",
                on_click=_remove_files,
            )
    if upload and state.source:
        controls.sheet()


def ask_for_the_file() -> None:
    """The screen of a link whose table this tab does not have."""
    # After a reload, the tab is about to claim its files: that moment shows nothing.
    st.html("<style>.stMain{animation:1s step-end wait}@keyframes wait{0%{opacity:0}}</style>")
    st.title("This link needs a file", anchor=False)
    held = own_files().source
    if held and "table" in address.chosen():
        name = plain(held.table.name)
        st.warning(
            f"This link was made for another table than {name}. Upload that one to see its screen."
        )
        st.button(
            f"Go back to {name}",
            on_click=lambda: address.update({"data": UPLOAD}, forget=DATASET_KEYS),
        )
    else:
        st.info("A link holds settings, never data. Upload the same file to see the same screen.")
    upload_box()


def _paste_box(tray: Tray) -> None:
    with st.popover("Paste a table"), st.form("paste", border=False, clear_on_submit=True):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=160)
        st.form_submit_button(
            "Use these cells",
            on_click=lambda: tray.put(Offer([(PASTED, st.session_state.pasted.encode())])),
        )


def _test_file_box(tray: Tray, offer: Offer) -> None:
    with st.popover("Add a test file"):
        drop_zone(
            "Test rows, with the same columns",
            "test_file",
            lambda files: tray.put(replace(offer, test_file=files[0])),
        )
        if offer.test_file:
            st.button(
                "Remove the test file", on_click=lambda: tray.put(replace(offer, test_file=None))
            )


def _remove_files() -> None:
    address.update({}, forget=("data", *DATASET_KEYS))
    own_files().clear()
