"""Numbers and users' text, as the pages write them."""

import math
import re

import streamlit as st

from regress_lab.notation import figures, split_unit
from regress_lab.tables.variable import Variable

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows in the text that is left after unescaping.
_STARTS_MARKUP = re.compile(r"(\\[:@<>~-]|www)(?=\S)")


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as typed."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _STARTS_MARKUP.sub(r"\1:small[]", escaped)


def amount(variable: Variable, value: float) -> str:
    """A distance along a variable, in its own units, as Markdown."""
    if variable.log:
        return f"a factor of {figures(math.exp(min(value, 700)), 3)}"
    unit = "days" if variable.kind == "date" else split_unit(variable.name)[1]
    return f"{figures(value, 3)} {plain(unit)}".strip()


def show_error(error: object) -> None:
    st.error(plain(error), icon=":material/error:")
