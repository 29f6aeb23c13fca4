"""Unpack a format that a library reads, in a child process with bounded memory and time.

A few bytes of one can ask for gigabytes (one cell at XFD1048576, a repeated ods cell), and
the libraries abort on a failed allocation. A child takes that fall alone, and does not hold
the server's interpreter. The file reaches it through a pipe.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from regress_core import InputError
from regress_lab.tables.limits import MEGABYTE, limits

_SECONDS = 180
# Threads and pools reserve addresses, which would count against the bound on memory.
_FRUGAL = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}


def unpack(kind: str, data: bytes, *options: object) -> Any:
    """What the reader of that kind in `child_readers.py` returns."""
    bounds = limits()
    request = (
        kind,
        data,
        options,
        (bounds.unpacked_megabytes * MEGABYTE, bounds.rows, bounds.columns),
    )
    try:
        child = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("child_readers.py"))],
            input=pickle.dumps(request),
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | _FRUGAL,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"The file took over {_SECONDS} s to unpack. Save it as CSV.") from error
    if child.returncode == 0:
        outcome, result = pickle.loads(child.stdout)
    else:
        outcome, result = "too large" if b"alloc" in child.stderr else "damaged", "no details"
    if outcome == "too many":
        bounds.check_shape(*result)
    if outcome == "too large":
        raise InputError(
            f"The file unpacks to more than the limit of {bounds.unpacked_megabytes:,} MB. Delete "
            "any stray cells far from the table, or save only the table, as CSV."
        )
    if outcome != "read":
        noun = kind if kind == "workbook" else f"{kind} file"
        raise InputError(
            f"The {noun} cannot be opened ({result}). It may be damaged, locked with a "
            "password, or past the limit on size. Save it again, or save its table as CSV."
        )
    return result
