"""How large a file may be. A host lowers a limit with an environment variable."""

import os
from dataclasses import dataclass

import psutil

from regress_core import InputError
from regress_lab.locations import APP_FOLDER

MEGABYTE = 1 << 20
# Streamlit Community Cloud checks a repository out here, and promises it this much memory.
_CLOUD_FOLDER, _CLOUD_MEGABYTES = "/mount/src", 690
_PLENTY = 100_000  # megabytes at which no limit is lowered
_OWN_MEGABYTES = 550  # the app, a class on the samples, and a fit of a small file


@dataclass(frozen=True)
class Limits:
    megabytes: int = 200
    rows: int = 5_000_000
    columns: int = 2_000
    unpacked_megabytes: int = 400

    def check_size(self, size: int) -> None:
        if size > self.megabytes * MEGABYTE:
            raise InputError(
                f"The file has {size / MEGABYTE:,.1f} MB, and the limit is {self.megabytes:,} MB. "
                "Save fewer rows or columns."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        for count, limit, noun in (columns, self.columns, "columns"), (rows, self.rows, "rows"):
            if count > limit:
                raise InputError(
                    f"The table has {count:,} {noun} or more, and the limit is {limit:,}. "
                    f"Save fewer {noun}."
                )

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_megabytes * MEGABYTE:
            raise InputError(
                f"The file unpacks to more than the limit of {self.unpacked_megabytes:,} MB. "
                "Save only the table that you need, as CSV."
            )


def memory_megabytes() -> int:
    """The memory that this process can count on."""
    return min(_stated_megabytes(), psutil.virtual_memory().total // MEGABYTE)


def _stated_megabytes() -> int:
    """Only a host lowers the limits: on their own computer, a user may try the largest file."""
    on_cloud = APP_FOLDER.is_relative_to(_CLOUD_FOLDER)
    return _lowered("REGRESS_LAB_MEMORY_MB", _PLENTY, _CLOUD_MEGABYTES if on_cloud else _PLENTY)


def limits() -> Limits:
    """The shares of spare memory are such that the largest file can go through every page."""
    spare = _spare_megabytes()
    return Limits(
        _lowered("REGRESS_LAB_MAX_MB", Limits.megabytes, spare // 28),
        _lowered("REGRESS_LAB_MAX_ROWS", Limits.rows, 150 * spare),
        _lowered("REGRESS_LAB_MAX_COLUMNS", Limits.columns, spare),
        _lowered("REGRESS_LAB_MAX_UNPACKED_MB", Limits.unpacked_megabytes, spare // 10),
    )


def check_fitted_shape(rows: int, columns: int) -> None:
    """A small file can be a large matrix, since each level of a category becomes a column."""
    most = _spare_megabytes() // 20 * MEGABYTE // 8
    if rows * columns > most:
        raise InputError(
            f"With a column for each level of a category, the models would see {rows:,} × "
            f"{columns:,} numbers, and this server has memory for {most:,}. "
            "Save fewer rows or columns."
        )


def _spare_megabytes() -> int:
    return max(_stated_megabytes() - _OWN_MEGABYTES, 30)


def _lowered(variable: str, most: int, default: int) -> int:
    value = os.environ.get(variable, "").strip() or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"{variable} is {value!r}. Set it to a whole number above 0, or unset it.")
    return min(int(value), most)
