"""Errors, as the pages show them."""

import streamlit as st

from regress_lab.player.markup import plain


def show_error(error: object) -> None:
    st.error(plain(error), icon=":material/error:")
