"""A visitor's answer sheets: in their session, with a copy in their tab that outlasts a reload."""

import contextlib
import hashlib
from dataclasses import replace
from pathlib import Path

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from regress_lab.lessons.sheet import Sheet
from regress_lab.studies.study import Study

_SHEETS = TypeAdapter(dict[str, Sheet])
_UPLOAD = "upload "  # its sheets go with it, since they quote its columns
_keeper = st.components.v2.component(
    "answer_sheets", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
)


def _sheets() -> dict[str, Sheet]:
    return st.session_state.setdefault("answer sheets", {})


def sheet_for(study: Study) -> Sheet:
    """Another table or split has other answers. Steps set the folds, so those do not count."""
    source = study.source
    data = repr((source.key, replace(study.dataset.settings, folds="loo")))
    key = _UPLOAD * (source.sample is None) + hashlib.sha256(data.encode()).hexdigest()[:16]
    return _sheets().setdefault(key, Sheet(source.table.name))


def keep_in_the_tab() -> None:
    """Send the answers to the tab or, while there are none, ask it for earlier ones."""

    def restore() -> None:
        st.session_state["answers restored"] = True
        with contextlib.suppress(ValidationError):
            _sheets().update(_SHEETS.validate_json(st.session_state["unseen_sheets"].get("kept")))

    kept = {k: v for k, v in _sheets().items() if v.attempts and not k.startswith(_UPLOAD)}
    data = {
        "sheets": _SHEETS.dump_json(kept).decode() if kept else None,
        "asking": "answers restored" not in st.session_state,
    }
    _keeper(key="unseen_sheets", data=data, on_kept_change=restore)
