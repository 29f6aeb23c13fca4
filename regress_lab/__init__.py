"""Regress Lab: tables, charts and the dashboard around `regress_core`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regress_lab.tables.read import read_table

__all__ = ["read_table"]


def __getattr__(name: str) -> Any:
    """Import pandas on first use, so that `regress-lab --help` answers at once."""
    if name != "read_table":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from regress_lab.tables.read import read_table

    return read_table
