"""The server's process: its settings, so that one can carry a class, and its cleaning up."""

import asyncio
import gc
import os
import sys

import streamlit as st
from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

from regress_lab.tables.limits import limits
from regress_lab.ui.server import internals, memory
from regress_lab.ui.server.headcount import Headcount
from regress_lab.ui.visitor.files import UPLOADS, own_files
from regress_lab.ui.visitor.tabs import TABS, make_room
from regress_lab.ui.visitor.uploads import names_an_upload

_OPEN_FILES = 10_000
_DISCONNECTED = 1_000  # sessions, each of which holds three open files
_CLASS = 20  # visitors


def tune() -> None:
    # Visitors already share the cores, and on a busy machine BLAS's own threads slow a fit tenfold.
    threadpool_limits(1, "blas")
    internals.limit_uploads(limits().megabytes)
    internals.keep_disconnected_sessions(_DISCONNECTED)
    internals.send_in_batches(0.1)
    internals.look_up_state_in_place()
    # By default, an upload over 1 MB passes through a temporary file; 0 keeps it in memory.
    MultiPartParser.spool_max_size = 0
    # At the default of 700, a full collection stops a large class every few seconds.
    gc.set_threshold(20_000)
    gc.freeze()  # and none need look through the libraries again
    # A heavy fit hands the interpreter back this soon; a screen needs it dozens of times.
    sys.setswitchinterval(0.001)
    memory.use_one_heap()
    if sys.platform != "win32":
        _allow_open_files()


def give_way() -> None:
    """While a class is here, work on an upload gets only the processor time that they leave."""
    has_class = Headcount.visitors > _CLASS
    if has_class and (own_files().tray.offered or names_an_upload()) and sys.platform == "linux":
        os.nice(19)  # on Linux a priority belongs to the thread, so it ends with this run


def _allow_open_files() -> None:
    """A visitor takes four, so the usual limit of 1,024 would end a class at 250."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def clean_up_forever(keep: float) -> None:
    """`keep` is the seconds for which files wait for their tab."""
    while True:
        await asyncio.sleep(max(1, st.get_option("server.disconnectedSessionTTL") / 4))
        released = internals.close_expired_sessions() + TABS.clear_away(keep)
        if released or UPLOADS:
            memory.hand_back()
        make_room()
