"""Regress Lab: tables, charts and the dashboard around `regress_core`."""

import importlib
from typing import TYPE_CHECKING, Any

from regress_core import InputError, __version__
from regress_lab.settings import Reading, Settings

if TYPE_CHECKING:
    from regress_lab.analysis.job import analyse
    from regress_lab.smoothing.job import smooth
    from regress_lab.tables.read import read_table

__all__ = ["InputError", "Reading", "Settings", "__version__", "analyse", "read_table", "smooth"]
_HOMES = {"analyse": "analysis.job", "read_table": "tables.read", "smooth": "smoothing.job"}


def __getattr__(name: str) -> Any:
    """Import pandas on first use, so that `regress-lab --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
