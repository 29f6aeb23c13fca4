"""How large a file may be. A host lowers a limit with an environment variable."""

import os
from dataclasses import dataclass

from regress_core import InputError

MEGABYTE = 1 << 20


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


def limits() -> Limits:
    return Limits(
        _lowered("REGRESS_LAB_MAX_MB", Limits.megabytes),
        _lowered("REGRESS_LAB_MAX_ROWS", Limits.rows),
        _lowered("REGRESS_LAB_MAX_COLUMNS", Limits.columns),
        _lowered("REGRESS_LAB_MAX_UNPACKED_MB", Limits.unpacked_megabytes),
    )


def _lowered(variable: str, default: int) -> int:
    value = os.environ.get(variable, "").strip() or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"{variable} is {value!r}. Set it to a whole number above 0, or unset it.")
    return min(int(value), default)
