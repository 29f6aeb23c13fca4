"""Every use of Streamlit's private parts. Check each when its version's bound is raised."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import TTLCache
from streamlit import cli_util, config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent, get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.web.server import server_util


def limit_uploads(megabytes: int) -> None:
    """The uploader's own limit holds in the browser only."""
    most = min(megabytes, config.get_option("server.maxUploadSize"))
    config.set_option("server.maxUploadSize", most)


def is_in_a_run() -> bool:
    """A download's file is made outside any run, with no page to draw on."""
    return get_script_run_ctx(suppress_warning=True) is not None


def release_upload(file_id: str) -> None:
    """Streamlit would hold every file until its visitor leaves."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def keep_disconnected_sessions(most: int) -> None:
    """Streamlit keeps 128, which is less than a class that loses its Wi-Fi."""
    storage = runtime.get_instance()._session_mgr._session_storage  # type: ignore[attr-defined]
    storage._cache = TTLCache(most, storage._cache.ttl)


def close_expired_sessions() -> int:
    """Returns their number. Streamlit drops one only when another visitor leaves."""
    sessions = runtime.get_instance()._session_mgr
    with sessions._storage_lock:  # type: ignore[attr-defined]
        expired = sessions._session_storage._cache.expire()  # type: ignore[attr-defined]
    for _, info in expired:
        # Letting go is not enough: Streamlit's idle loop still refers to its last session.
        info.session.shutdown()
        info.session._session_state = SessionState()
        info.session._fragment_storage.clear()
    return len(expired)


def send_in_batches(seconds: float) -> None:
    """Hand a run's elements to the event loop together: at its end, or after so many seconds.

    Streamlit wakes the loop for each one. The two threads then fight for the interpreter, and
    each time the loop looks through every session.
    """
    handle = AppSession._handle_scriptrunner_event_on_event_loop
    waiting: WeakKeyDictionary[AppSession, deque] = WeakKeyDictionary()

    def deliver(session: AppSession, events: deque) -> None:
        while events:
            sender, event, details = events[0]
            try:
                handle(session, sender, event, **details)
            finally:
                events.popleft()

    def collect(session: AppSession, sender: Any, event: ScriptRunnerEvent, **details: Any) -> None:
        events, loop = waiting.setdefault(session, deque()), session._event_loop
        events.append((sender, event, details))
        if event not in (ScriptRunnerEvent.SCRIPT_STARTED, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG):
            session._call_soon_on_event_loop(lambda: deliver(session, events))
        elif len(events) == 1:
            loop.call_soon_threadsafe(loop.call_later, seconds, deliver, session, events)

    AppSession._on_scriptrunner_event = collect  # type: ignore[assignment]


_copy_state = SafeSessionState.filtered_state.fget  # type: ignore[attr-defined]


class _LiveState(Mapping[str, Any]):
    def __init__(self, state: SafeSessionState) -> None:
        self._state = state

    def __getitem__(self, key: str) -> Any:
        return self._state[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_copy_state(self._state))

    def __len__(self) -> int:
        return len(_copy_state(self._state))


def look_up_state_in_place() -> None:
    """To find its own value, each widget would first copy those of all the others."""
    SafeSessionState.filtered_state = property(_LiveState)  # type: ignore[assignment]


def open_browser() -> None:
    """`streamlit run` does so for a script, but not for an `st.App`."""
    host = server_util.get_display_address(config.get_option("server.address") or "localhost")
    cli_util.open_browser(server_util.get_url(host))
