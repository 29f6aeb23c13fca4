"""Any supported file, or a pair of them, as a table."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO

from regress_core import InputError
from regress_lab.settings import Reading
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.reading.combine import (
    side_by_side,
    variables_then_target,
    width,
    with_test_rows,
)
from regress_lab.tables.reading.formats import read_any_format
from regress_lab.tables.reading.grid import Request
from regress_lab.tables.table import Table
from regress_lab.wording import named, quoted

File = tuple[str, bytes]  # a name and its contents
_UNSET = Reading()
_TEST_FILE = re.compile(r"(?<![A-Za-z])[xX]?(?i:test(?:ing|s|set|data)?)(?![a-z])|[a-z]Test")


def read_table(
    source: PathLike[str] | str | bytes | IO[bytes] | IO[str],
    reading: Reading = _UNSET,
    *,
    name: str = "",
    keep_all: bool = False,
) -> Table:
    """Read a path, an open file or bytes. The contents decide the format, not the name.

    `keep_all` is for rows to predict: none is left out as a total or a note, no column need be
    numeric, and `written` keeps cells such as 007 and $1200 as they are.

    >>> read_table(b"x;y\\n1,5;2\\n2,5;4\\n").frame["x"].tolist()
    [1.5, 2.5]
    """
    if isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    else:
        own_name, data = load(source)
        name = name or own_name
    table = read_file((name, data), Request(reading, keep_all=keep_all))
    return table if keep_all else _finished(table, reading)


def read_files(
    files: Sequence[File], reading: Reading = _UNSET, *, test_file: File | None = None
) -> Table:
    """One file, or the variables and the target as two in either order; and any test rows."""
    if len(files) not in (1, 2):
        raise InputError(
            f"There are {len(files)} files. Give one table, or one file of variables and one "
            "of targets."
        )
    limits().check_size(sum(len(data) for _, data in [*files, test_file or ("", b"")]))
    table = read_file(files[0], Request(reading)) if len(files) == 1 else _read_pair(files, reading)
    if test_file is not None:
        table = _with_test_file(table, test_file, reading)
    limits().check_shape(*table.frame.shape)
    return _finished(table, reading)


def read_file(file: File, request: Request) -> Table:
    name, data = file
    limits().check_size(len(data))
    table = read_any_format(data, request)
    limits().check_shape(*table.frame.shape)
    return replace(table, name=name)


def load(source: PathLike[str] | str | IO[bytes] | IO[str]) -> File:
    """A file from disk, an open file or, for "-", standard input; unless it is too large."""
    try:
        if source == "-":
            return "standard input", _contents(sys.stdin.buffer)
        if not isinstance(source, str | PathLike):
            return Path(str(getattr(source, "name", ""))).name, _contents(source)
        file = Path(source)
        limits().check_size(file.stat().st_size)
        with file.open("rb") as stream:
            return file.name, _contents(stream)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot open {quoted(source)}: {cause}. Check the path.") from error


def _contents(stream: IO[bytes] | IO[str]) -> bytes:
    """A pipe has no size to check beforehand, so read no more than shows it to be too large."""
    data = stream.read(limits().megabytes * MEGABYTE + 1)
    return data.encode(errors="surrogateescape") if isinstance(data, str) else data


def _read_named(file: File, request: Request) -> Table:
    """Among several files, an error says which one it is about."""
    try:
        return read_file(file, request)
    except InputError as error:
        raise InputError(f"{quoted(file[0])}: {error}") from error


def _read_pair(files: Sequence[File], reading: Reading) -> Table:
    tables = [_read_named(file, Request(reading)) for file in files]
    is_test = [bool(_TEST_FILE.search(name)) for name, _ in files]
    if min(map(width, tables)) > 1 and sum(is_test) == 1:
        return _with_test_file(tables[is_test.index(False)], files[is_test.index(True)], reading)
    if min(map(width, tables)) == 2 and reading.decimal is None:  # 1,5 is one target, not two
        return _read_pair(files, replace(reading, decimal=","))
    # A blank line may be a gap. Dropping it would pair every later row with the wrong target.
    whole = [_read_named(file, Request(reading, keep_all=True)) for file in files]
    if len(whole[0].frame) == len(whole[1].frame) and not any(table.left_out for table in tables):
        tables = [
            table if len(table.frame) == len(kept.frame) else replace(kept, written=None)
            for table, kept in zip(tables, whole, strict=True)
        ]
    return side_by_side(*variables_then_target(*tables))


def _with_test_file(table: Table, file: File, reading: Reading) -> Table:
    if table.is_test is not None:
        raise InputError(f"{quoted(table.name)} has test rows of its own. Remove the test file.")
    # It is laid out in its own way. The other choices reach it through the table.
    own = Reading(missing_codes=reading.missing_codes)
    return with_test_rows(table, _read_named(file, Request(own, like=table)))


def _finished(table: Table, asked: Reading) -> Table:
    if not any(column.dtype.kind in "iuf" and column.count() for _, column in table.frame.items()):
        raise InputError(
            f"There is no numeric column among {named(list(table.frame.columns))}. "
            "Check the separator and the decimal mark, or add the numbers to predict."
        )
    if asked.header_row is None and table.reading.header_row == 0 and table.target is None:
        note = "Found no header row, so the columns are numbered."
        return replace(table, notes=(*table.notes, note))
    return table
