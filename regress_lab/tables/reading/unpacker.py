"""The child process of `unpacking.py`. It runs as a script, so that it starts quickly."""

import io
import pickle
import sys
import zipfile
from array import array
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

_ENOUGH_NUMBERS = 30  # a sheet with fewer may be only a cover or a list of notes
_SLACK_ROWS = 400  # titles and footers


class TooManyError(Exception):
    """The arguments are the rows and the columns."""


def workbook(data: bytes, wanted: str | None, most_bytes: int, rows: int, columns: int) -> Any:
    """The sheets' names, the one chosen, its first row's number, and its columns.

    A column is an array of numbers with NaN elsewhere, and its other cells by position.
    """
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise MemoryError
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is not None and wanted not in names:
        return names, None, 0, []
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    best, most = None, -1
    for name in [wanted] if wanted is not None else visible or names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > rows + _SLACK_ROWS or sheet.width > columns + 1:
            raise TooManyError(sheet.height, sheet.width)
        if 8 * sheet.height * sheet.width > most_bytes:
            raise MemoryError
        head = islice(sheet.iter_rows(), sheet.start[0] + _SLACK_ROWS) if sheet.start else ()
        numbers = sum(str(cell).lstrip("-")[:1].isdigit() for row in head for cell in row)
        if numbers > most:
            best, most = sheet, numbers
        if numbers >= _ENOUGH_NUMBERS:
            break
    if best is None or best.start is None:
        return names, best and best.name, 0, []
    # iter_rows starts at the sheet's first row, but at its first filled column.
    return names, best.name, best.start[0] + 1, _columns(best, best.start[0])


def _columns(sheet: Any, skipped: int) -> list[tuple[array, dict[int, str]]]:
    columns = [(array("d"), dict[int, str]()) for _ in range(sheet.width)]
    for position, row in enumerate(islice(sheet.iter_rows(), skipped, None)):
        for (numbers, texts), cell in zip(columns, row, strict=True):
            if isinstance(cell, timedelta):
                cell = cell / timedelta(hours=1)
            is_number = type(cell) in (float, int)
            numbers.append(cell if is_number else float("nan"))
            if not is_number and cell != "":
                texts[position] = str(cell)
    return columns


def matlab(data: bytes, _: str | None, most_bytes: int, rows: int, columns: int) -> Any:
    """Each variable, and each field of a struct, as an array or as None if it is no table."""
    import scipy.io
    import scipy.sparse

    found: dict[str, Any] = {}
    size = 0
    for name, value in _fields(scipy.io.loadmat(io.BytesIO(data), simplify_cells=True)):
        if getattr(value, "ndim", 0) not in (1, 2):
            found[name] = None
            continue
        short, long = sorted((*value.shape, 1)[:2])
        if long > rows or short > columns:
            raise TooManyError(long, short)
        size += 8 * long * short
        if size > most_bytes:
            raise MemoryError
        found[name] = _plain(value.toarray() if scipy.sparse.issparse(value) else value)
    return found


def _fields(struct: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    import numpy as np

    for name, value in struct.items():
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            value = {key: np.fromiter((row.get(key) for row in value), object) for key in value[0]}
        if isinstance(value, dict):
            yield from _fields(value, f"{path}{name}.")
        elif not name.startswith("__"):
            yield path + name, value


def _plain(values: Any) -> Any:
    """Real numbers as they are, and a cell array or char array as text."""
    import numpy as np

    if values.dtype.kind in "biuf":
        return values
    if values.dtype.kind not in "OU":
        return None
    if any(np.size(cell) > 1 for cell in values.flat):
        return None
    text = (str(cell).strip() if np.size(cell) else "" for cell in values.flat)
    return np.fromiter(text, object).reshape(values.shape)


def _bound_memory(extra: int) -> None:
    """Only Linux enforces this. Elsewhere, the checks on sizes and the time limit remain."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the file on disk
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + extra, in_use + extra))


def main() -> None:
    kind, data, sheet, most_bytes, rows, columns = pickle.load(sys.stdin.buffer)
    if kind == "matlab":
        import scipy.io  # noqa: F401  (before the bound, which is for the data)
    _bound_memory(3 * most_bytes + 2 * len(data) + (32 << 20))
    read = matlab if kind == "matlab" else workbook
    try:
        answer = "read", read(data, sheet, most_bytes, rows, columns)
    except TooManyError as error:
        answer = "too many", error.args
    except MemoryError:
        answer = "too large", None
    except Exception as error:  # the libraries raise every kind for a damaged file
        answer = "too large" if "limit exceeded" in str(error) else "damaged", str(error)[:100]
    pickle.dump(answer, sys.stdout.buffer, protocol=5)


if __name__ == "__main__":
    main()
