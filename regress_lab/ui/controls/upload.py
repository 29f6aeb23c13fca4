"""The controls that take a visitor's files, and say how to read them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from regress_lab.tables.limits import limits
from regress_lab.tables.read import File
from regress_lab.ui.text import show_error
from regress_lab.ui.visitor.desk import Desk, Offer, desk
from regress_lab.wording import named

_OVERRIDES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
    ),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "header_row": ("Header row", {0: "No header"} | {row: f"Row {row}" for row in range(1, 101)}),
    "encoding": (
        "Encoding",
        {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Western", "cp1250": "Central European"}
        | {"cp1251": "Cyrillic", "cp932": "Japanese", "gb18030": "Chinese", "mac_roman": "Mac"},
    ),
    "day_first": ("Dates", {True: "Day first", False: "Month first"}),
}


def drop_zone(label: str, name: str, take: Callable[[list[File]], None], **options: Any) -> None:
    """An uploader that hands its files over and empties, so that the next ones replace them."""
    key = f"{name}_{st.session_state.get(f'{name} round', 0)}"

    def hand_over() -> None:
        given, context = st.session_state[key], get_script_run_ctx()
        files = given if isinstance(given, list) else [given]
        if given and context:
            take([(file.name, file.getvalue()) for file in files])
            st.session_state[f"{name} round"] = st.session_state.get(f"{name} round", 0) + 1
            for file in files:  # Streamlit would hold every file until the visitor leaves
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    size = limits().megabytes
    st.file_uploader(label, key=key, on_change=hand_over, max_upload_size=size, **options)


def upload_box() -> None:
    state, most = desk(), limits()
    drop_zone(
        "Your own table: CSV or other text, Excel, OpenDocument or MATLAB",
        "files",
        lambda files: state.put(Offer(files)),
        accept_multiple_files=True,
        help=f"Up to {most.megabytes} MB, {most.rows:,} rows and {most.columns:,} columns. If the "
        "variables and the target are in two files, drop both together. The file stays in the "
        "server's memory, for you alone, until you leave.",
    )
    if state.error:
        names = named([name for name, _ in state.offer.files])
        show_error(f"Could not use {names}, so nothing changed. {state.error}")
    with st.container(horizontal=True):
        with st.popover("Paste a table"), st.form("paste", border=False, clear_on_submit=True):
            st.text_area("Cells copied from a spreadsheet", key="pasted", height=160)
            st.form_submit_button(
                "Use these cells",
                on_click=lambda: state.put(
                    Offer([("Pasted table", st.session_state.pasted.encode())])
                ),
            )
        if state.offer.files:
            with st.popover("How it is read"):
                _reading_controls(state)
            with st.popover("Add a test file"):
                drop_zone(
                    "Test rows, with the same columns",
                    "test_file",
                    lambda files: state.put(replace(state.offer, test_file=files[0])),
                )
                if state.offer.test_file:
                    st.button(
                        "Remove the test file",
                        on_click=lambda: state.put(replace(state.offer, test_file=None)),
                    )
    source = state.source
    if source and len(source.table.sheets) > 1 and state.offer.files is state.accepted.files:
        _override(state, "sheet", "Sheet", {sheet: sheet for sheet in source.table.sheets})


def _reading_controls(state: Desk) -> None:
    for name, (label, options) in _OVERRIDES.items():
        _override(state, name, label, options)


def _override(state: Desk, name: str, label: str, options: dict[Any, str]) -> None:
    key, value = f"reading_{name}", getattr(state.offer.reading, name)

    def read_again() -> None:
        reading = replace(state.offer.reading, **{name: st.session_state[key]})
        state.put(replace(state.offer, reading=reading))

    found = getattr(state.source.table.reading, name) if state.source and not state.error else None
    automatic = (
        f"Automatic: {options[found]}" if found in options and value is None else "Automatic"
    )
    labels = {value: str(value)} | options | {None: automatic}
    st.session_state[key] = value
    listed = [None, *(option for option in labels if option is not None)]
    st.selectbox(
        label,
        listed,
        key=key,
        format_func=labels.__getitem__,
        placeholder=automatic,
        on_change=read_again,
    )
