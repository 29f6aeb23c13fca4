"""The one error type, and the checks on arrays that raise it."""

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

LARGEST = 1e305  # leaves room to subtract and add values without overflow


class InputError(ValueError):
    """A setting or column that cannot be used; the message gives a way out."""


def as_numbers(
    values: ArrayLike, name: str, *, allow_missing: bool = False, limit: float = LARGEST
) -> Floats:
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse, which is not supported. Pass {name}.toarray().")
    try:
        numbers = _as_floats(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold numbers only: {error}.") from error
    if allow_missing or -limit <= numbers.min(initial=0) <= numbers.max(initial=0) <= limit:
        return numbers
    cells = np.atleast_1d(numbers)
    first = tuple(np.argwhere(~(np.abs(cells) <= limit))[0])
    if np.isfinite(cells[first]):
        raise InputError(
            f"{name} holds {cells[first]:g} in row {first[0]}, beyond the limit of ±{limit:g}. "
            "Use a larger unit, or leave the row out."
        )
    raise InputError(
        f"There is a missing value in {name} (NaN or inf), first in row {first[0]}. "
        "Fill it in, or leave the row out."
    )


def _as_floats(values: ArrayLike) -> Floats:
    array = np.asarray(values)
    # numpy would convert these quietly, dropping the imaginary part, the unit or the mask.
    if array.dtype.kind == "c":
        raise TypeError("Complex data not supported")
    if array.dtype.kind in "mM":
        raise TypeError("turn dates and durations into days or seconds first")
    numbers = array.astype(np.float64, copy=False)
    return np.where(values.mask, np.nan, numbers) if hasattr(values, "filled") else numbers  # type: ignore[union-attr]


def as_matrix(values: ArrayLike, name: str, *, allow_missing: bool = False) -> Floats:
    """Return (rows, variables); a 1-D array is one variable."""
    numbers = as_numbers(values, name, allow_missing=allow_missing)
    if numbers.ndim > 2:
        raise InputError(f"{name} has shape {numbers.shape}. Reshape it to (rows, variables).")
    return numbers.reshape(-1, 1) if numbers.ndim < 2 else numbers


def as_target(y: ArrayLike, n_rows: int) -> Floats:
    """Return one number for each of `n_rows` rows; a single column is flattened."""
    if y is None:
        raise InputError("The model requires y to be passed, but the target y is None.")
    target = as_numbers(y, "y", limit=100 * LARGEST / max(n_rows, 100))  # their sum must fit too
    if target.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"y has shape {target.shape}, but X has {n_rows} rows. Give one target for each row."
        )
    return target.reshape(-1)


def as_examples(
    X: ArrayLike, y: ArrayLike, *, allow_missing: bool = False
) -> tuple[Floats, Floats]:
    """Return a matrix with at least one row and one column, and its targets."""
    matrix = as_matrix(X, "X", allow_missing=allow_missing)
    for size, what in zip(matrix.shape, ("row", "feature"), strict=True):
        if size == 0:
            raise InputError(
                f"X has 0 {what}(s) (shape={matrix.shape}) while a minimum of 1 is required."
            )
    return matrix, as_target(y, len(matrix))


def as_rows(rows: ArrayLike | None, n_rows: int) -> Rows:
    """Return positions among `n_rows` rows; None means all of them."""
    if rows is None:
        return np.arange(n_rows)
    positions = np.asarray(rows)
    if positions.ndim != 1 or (
        positions.size
        and (positions.dtype.kind not in "iu" or positions.min() < 0 or positions.max() >= n_rows)
    ):
        shown = np.array2string(positions, threshold=6)
        raise InputError(f"Rows must be a list of positions from 0 to {n_rows - 1}, not {shown}.")
    return positions.astype(np.intp, copy=False)


def as_count(value: Any, name: str, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    if value < least:
        raise InputError(f"{name} must be at least {least}, not {value}.")
    return int(value)  # type: ignore[call-overload]


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    if not np.isscalar(value) or value not in choices:
        raise InputError(f"{name} is {value!r}. Choose one of {', '.join(map(repr, choices))}.")


def column_names(table: Any) -> list[Any] | None:
    return list(table.columns) if hasattr(table, "columns") else None


def in_column_order(table: Any, names: list[Any] | None) -> Any:
    """Arrange a data frame's columns as `names`; an array is read by position."""
    given = column_names(table)
    if names is None or given is None or given == names:
        return table
    if len(given) != len(names) or set(given) != set(names) or len(set(names)) < len(names):
        raise InputError(
            f"The columns are {given}, but the model was fitted on {names}. Give the same columns."
        )
    return table[names]
