"""Unpack a workbook or a MATLAB file in a child process with bounded memory and time.

A few bytes of either can ask for gigabytes (one cell at XFD1048576, a repeated ods cell), and
the libraries abort on a failed allocation. A child takes that fall alone, and does not hold
the server's interpreter. The file reaches it through a pipe.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any, Literal

from regress_core import InputError
from regress_lab.tables.limits import MEGABYTE, limits

_SECONDS = 180


def unpack(kind: Literal["workbook", "matlab"], data: bytes, sheet: str | None = None) -> Any:
    """What the function of that name in `unpacker.py` returns."""
    bounds = limits()
    request = (kind, data, sheet, bounds.unpacked_megabytes * MEGABYTE, bounds.rows, bounds.columns)
    try:
        child = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("unpacker.py"))],
            input=pickle.dumps(request),
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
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
        noun = "a MATLAB file" if kind == "matlab" else "a workbook"
        raise InputError(
            f"The file cannot be opened as {noun} ({result}). It may be damaged, locked with a "
            "password, or past the limit on size. Save it again, or save its table as CSV."
        )
    return result
