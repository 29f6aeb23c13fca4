"""Settings of the server's process, so that one can carry a class."""

import gc
import os
import sys
import threading

import pyarrow as pa
from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from threadpoolctl import threadpool_limits

from regress_lab.tables.limits import limits
from regress_lab.ui.server.sweeper import GLIBC, sweep_forever
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.desk import UPLOAD, desk

_M_ARENA_MAX = -8
_OPEN_FILES = 10_000
_CLASS = 20  # visitors


def prepare_server() -> None:
    # Visitors already share the cores, and on a busy machine BLAS's own threads slow a fit tenfold.
    threadpool_limits(1, "blas")
    if not _serving():
        return
    # The uploader's own limit holds in the browser only.
    most = min(limits().megabytes, config.get_option("server.maxUploadSize"))
    config.set_option("server.maxUploadSize", most)
    # By default, an upload over 1 MB passes through a temporary file; 0 keeps it in memory.
    MultiPartParser.spool_max_size = 0
    # At the default of 700, a full collection stops a large class every few seconds.
    gc.set_threshold(20_000)
    # A heavy fit hands the interpreter back this soon; a slider move needs it dozens of times.
    sys.setswitchinterval(0.001)
    if GLIBC:
        # Every run has a new thread, and each thread's arena would keep its own freed memory.
        GLIBC.mallopt(_M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())
    if sys.platform != "win32":
        _allow_open_files()
    threading.Thread(target=sweep_forever, name="sweeper", daemon=True).start()


def give_way() -> None:
    """While a class is here, work on an upload gets only the processor time that they leave."""
    on_upload = desk().unread or address.chosen().get("data") == UPLOAD
    visitors = runtime.get_instance()._session_mgr.num_active_sessions() if _serving() else 0
    if on_upload and visitors > _CLASS and sys.platform == "linux":
        os.nice(19)  # on Linux a priority belongs to the thread, so it ends with this run


def _serving() -> bool:
    return runtime.exists() and not config.get_option("global.appTest")


def _allow_open_files() -> None:
    """A visitor takes four, so the usual limit of 1,024 would end a class at 250."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
