"""A visitor's answer sheets. The browser keeps them, and the session holds a copy."""

import contextlib
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from regress_core import InputError
from regress_lab import lessons
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.lessons.own_rows import OwnRows
from regress_lab.lessons.record import from_first_format
from regress_lab.lessons.sheet import Attempt, Sheet, fingerprint
from regress_lab.studies.study import Study

_ATTEMPT = TypeAdapter(Attempt)
_SCRIPTS = Path(lessons.__file__).with_name("sheet.js"), Path(__file__).with_suffix(".js")
_keeper = st.components.v2.component(
    "answer_sheets", js="".join(path.read_text(encoding="utf-8") for path in _SCRIPTS)
)


@dataclass
class _Copy:
    sheet: Sheet = field(default_factory=Sheet)
    cleared_at: float = 0
    has_heard: bool = False  # from the browser


def _copy(own: Study) -> _Copy:
    return st.session_state.setdefault("answer sheets", {}).setdefault(fingerprint(own), _Copy())


def sheet_for(own: Study) -> Sheet:
    return _copy(own).sheet


def clear_sheet(own: Study) -> None:
    sheet_for(own).attempts.clear()
    _copy(own).cleared_at = time.time()


def keep_in_the_browser(own: Study) -> None:
    """Send the answers there, and draw the page again if it knows of others."""
    copy = _copy(own)
    data = {
        "fingerprint": fingerprint(own),
        "attempts": [asdict(each) for each in copy.sheet.attempts.values()],
        # Questions on an upload quote its columns, so they go when its tab does.
        "storage": "localStorage" if own.source.sample else "sessionStorage",
        "clearedAt": copy.cleared_at,
        "wantsFirst": not (copy.has_heard or isinstance(own.source, OwnRows)),
    }
    kept = _keeper(key="unseen_sheets", data=data, on_kept_change=lambda: None).get("kept")
    if not kept or kept["fingerprint"] != data["fingerprint"]:
        return
    copy.has_heard = True
    if kept["cleared"]:
        copy.sheet.attempts.clear()
    attempts = []
    for each in kept["attempts"]:
        with contextlib.suppress(ValidationError):
            attempts.append(_ATTEMPT.validate_python(each))
    if kept.get("first"):
        with contextlib.suppress(ValidationError, InputError):
            known = {number: read_lesson(path) for number, path in lesson_files().items()}
            attempts += from_first_format(kept["first"], own, known)
    if copy.sheet.take(attempts) or kept["cleared"]:
        st.rerun()
