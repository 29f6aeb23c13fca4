"""The controls that say how a file is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from regress_lab.tables.table import Table
from regress_lab.ui.visitor.files import Tray
from regress_lab.views.marks import Offer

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
    "missing_codes": ("Missing codes, such as −999", {(): "None: keep every number"}),
}


class ReadingControls:
    """A change puts the same files in the tray again. `table` is what they gave, if anything."""

    def __init__(self, key: str, tray: Tray, offer: Offer, table: Table | None) -> None:
        self._key, self._tray, self._offer, self._table = key, tray, offer, table

    def popover(self, label: str) -> None:
        with st.popover(label):
            for name, (title, options) in _OVERRIDES.items():
                self._override(name, title, options)

    def sheet(self) -> None:
        if self._table and len(self._table.sheets) > 1:
            self._override("sheet", "Sheet", {name: name for name in self._table.sheets}, width=340)

    def _override(self, name: str, label: str, options: dict[Any, str], **style: Any) -> None:
        key, tray, offer = f"{self._key}_{name}", self._tray, self._offer

        def read_again() -> None:
            reading = replace(offer.reading, **{name: st.session_state[key]})
            tray.put(replace(offer, reading=reading))

        value = getattr(offer.reading, name)
        found = getattr(self._table.reading, name) if self._table and value is None else None
        automatic = f"Automatic: {options[found]}" if found in options else "Automatic"
        labels = {value: str(value)} | options | {None: automatic}
        st.session_state[key] = value
        st.selectbox(
            label,
            [None, *(option for option in labels if option is not None)],
            key=key,
            format_func=labels.__getitem__,
            placeholder=automatic,
            on_change=read_again,
            **style,
        )
