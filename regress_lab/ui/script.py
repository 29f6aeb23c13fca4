"""Small scripts of our own, in the visitor's page."""

import streamlit as st


def run_script(key: str, script: str) -> None:
    """Run JavaScript in the page, and again whenever its text changes."""
    with st.container(key=f"unseen_{key}"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
