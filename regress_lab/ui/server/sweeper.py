"""Release what departed visitors leave behind."""

import ctypes
import gc
import platform
import time

from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from regress_lab.ui.visitor.desk import UPLOADS

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def sweep_forever() -> None:
    """Streamlit drops an expired session only when another visitor leaves."""
    sessions = runtime.get_instance()._session_mgr
    while True:
        time.sleep(max(1, config.get_option("server.disconnectedSessionTTL") / 4))
        with sessions._storage_lock:  # type: ignore[attr-defined]
            expired = sessions._session_storage._cache.expire()  # type: ignore[attr-defined]
        while expired:
            _empty(expired.pop()[1].session)
        if UPLOADS:  # a session holds its upload in reference cycles
            gc.collect()
        if GLIBC:
            GLIBC.malloc_trim(0)


def _empty(session: AppSession) -> None:
    """Letting go is not enough: Streamlit's idle loop still refers to its last session."""
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()
