"""The arrays of a MATLAB file as one table, with the target and the split that their names give."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core import InputError
from regress_lab.tables.limits import limits
from regress_lab.tables.names import distinct_names
from regress_lab.tables.reading.child_process import unpack
from regress_lab.tables.reading.combine import with_test_rows
from regress_lab.tables.reading.grid import Request, frame_grid
from regress_lab.tables.reading.tidy import tidy
from regress_lab.tables.reading.workbook import sheet_grid
from regress_lab.tables.table import Table
from regress_lab.wording import counted, listed, named, quoted

_PARTS = {
    "train": "training|train|trn|tr",
    "test": "testing|test|tst|te|ts",
    "validation": "validation|valid|val|va",
}
_TARGETS = ("y", "target", "targets", "response", "output", "outputs", "label", "labels")

Arrays = dict[str, NDArray]


def read_matlab(data: bytes, request: Request) -> Table:
    found = unpack("MATLAB", data)
    arrays = {name: values for name, values in found.items() if values is not None and values.size}
    if not arrays:
        raise InputError(
            "The file holds no vector or matrix of real numbers. "
            "Save a MATLAB table with writetable, or convert it with table2array."
        )
    parts = _by_part(arrays)
    if "train" in parts and "test" in parts:
        train = _table(parts["train"], request)
        alike = replace(request, like=train)
        table = with_test_rows(train, _table(parts["test"], alike))
        if "validation" in parts:
            rows = counted(len(_table(parts["validation"], alike).frame), "validation row")
            table = replace(table, notes=(*table.notes, f"Left out the file's {rows}."))
    else:
        table = _table(arrays, request)
        parts = {"": arrays}
    used = {id(values) for part in parts.values() for values in part.values()}
    if unused := [name for name, values in found.items() if id(values) not in used]:
        table = replace(table, notes=(*table.notes, f"Left out {named(unused)}."))
    return table


def _by_part(arrays: Arrays) -> dict[str, Arrays]:
    """xTrain, X_tr and train.x are all the x of the training part."""
    parts: dict[str, Arrays] = {}
    for name, values in arrays.items():
        for part, words in _PARTS.items():
            match = re.fullmatch(rf"(?i)(.*?)[_.]?(?:{words})|(?:{words})[_.]?(.+)", name)
            if match:
                parts.setdefault(part, {})[match[1] or match[2] or "x"] = values
                break
    return parts


def _table(arrays: Arrays, request: Request) -> Table:
    fields = [name.rpartition(".")[2] for name in arrays]
    if len(set(fields)) == len(fields):
        arrays = dict(zip(fields, arrays.values(), strict=True))
    if len(arrays) == 1 and (only := next(iter(arrays.values()))).dtype.kind == "O":
        return _cell_array(only, request)
    target = _target(arrays)
    rows = _rows(arrays, target, request.like)
    fitting = {name: values for name, values in arrays.items() if rows in values.shape}
    left_out = [name for name in arrays if name not in fitting]
    if left_out and len(fitting) == 1 and next(iter(fitting.values())).ndim == 1:
        lengths = [len(values) for values in arrays.values()]
        raise InputError(
            f"{named(list(arrays))} have lengths {listed(lengths)}. "
            "Save arrays that have one row for each observation."
        )
    limits().check_shape(rows, sum(values.size // rows for values in fitting.values()))
    notes = [f"Left out {named(left_out)}: not {counted(rows, 'row')} long."] if left_out else []
    columns = []
    for name, values in sorted(fitting.items(), key=lambda item: item[0] == target):
        if values.ndim == 1:
            columns.append((name, values))
            continue
        if len(values) != rows:
            notes.append(f"Took each column of {quoted(name)} as one row.")
        columns += [
            (f"{name}{number}", column)
            for number, column in enumerate(values.T if len(values) == rows else values, 1)
        ]
    names = distinct_names([name for name, _ in columns], notes)
    frame = pd.DataFrame(
        {
            n: c if c.dtype.kind == "O" else c.astype(float)
            for n, (_, c) in zip(names, columns, strict=True)
        }
    )
    table = tidy(frame_grid(frame, request.reading), request)
    return replace(
        table, notes=(*notes, *table.notes), target=target if target in fitting else None
    )


def _target(arrays: Arrays) -> str | None:
    """A vector named as one, or the only vector beside a matrix."""
    vectors = [name for name, a in arrays.items() if a.ndim == 1 and a.dtype.kind != "O"]
    if named_so := [name for name in vectors if name.lower() in _TARGETS]:
        return None if "z" in map(str.lower, vectors) else named_so[0]
    sizes = {size for values in arrays.values() if values.ndim == 2 for size in values.shape}
    if len(arrays) == 2 and len(vectors) == 2 and "x" in map(str.lower, vectors):
        return next((name for name in vectors if name.lower() not in ("x", "t")), None)
    return vectors[0] if sizes and len(vectors) == 1 and len(arrays) == 2 else None


def _rows(arrays: Arrays, target: str | None, like: Table | None) -> int:
    """The number of observations; a matrix may hold them in its rows or in its columns."""
    if target is not None and target.lower() in _TARGETS:
        return len(arrays[target])
    lengths = [len(values) for values in arrays.values() if values.ndim == 1]
    largest = max(arrays.values(), key=np.size)
    if largest.ndim == 1:
        return max(lengths, key=lambda length: (lengths.count(length) > 1, length))
    height, width = largest.shape
    if height in lengths:
        return height
    if like is not None:
        return width if height == like.frame.shape[1] != width else height
    return width if (width in lengths and width > height) or width > 10 * height else height


def _cell_array(cells: NDArray, request: Request) -> Table:
    """A lone cell array is a sheet, header and all."""
    columns = cells.reshape(len(cells), -1).T
    no_numbers = np.full(len(cells), np.nan)
    grid = sheet_grid([(no_numbers, dict(enumerate(each))) for each in columns], 1, request)
    return tidy(grid, request)
