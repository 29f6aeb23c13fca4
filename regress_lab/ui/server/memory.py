"""The process's memory: how much is in use, and handing back what is free."""

import ctypes
import gc
import platform

import psutil
import pyarrow as pa

from regress_lab.tables.limits import MEGABYTE, memory_megabytes

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """Every run has a new thread, and each thread's arena would keep its own freed memory."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def hand_back() -> None:
    gc.collect()  # sessions and tables sit in reference cycles
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def is_nearly_full() -> bool:
    in_use = psutil.Process().memory_info().rss / MEGABYTE
    return in_use > 0.6 * memory_megabytes()  # the rest is for fits while they run
