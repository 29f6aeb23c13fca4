"""The one error type, and the checks on arrays that raise it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]


class InputError(ValueError):
    """A setting or column that cannot be used; the message gives a way out."""


def as_numbers(values: ArrayLike, name: str) -> Floats:
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}.") from error
    if not np.isfinite(numbers).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0][0]
        raise InputError(
            f"There is a missing value in {name} (NaN or inf), first in row {row}. "
            "Fill it in, or leave the row out."
        )
    return numbers


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """Return (rows, variables); a 1-D array is one variable."""
    numbers = as_numbers(values, name)
    return numbers.reshape(-1, 1) if numbers.ndim < 2 else numbers
