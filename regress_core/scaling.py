"""The unit of each column when distances are measured in standard deviations."""

import numpy as np

from regress_core.checks import Floats


def column_scales(X: Floats) -> Floats:
    """Population standard deviations; 1 for a constant column.

    >>> column_scales(np.array([[1.0, 0.1, 1e300], [5.0, 0.1, -1e300]])).tolist()
    [2.0, 1.0, 1e+300]
    """
    # Contiguous columns are summed pairwise, so the order of rows barely matters.
    columns = np.subtract(X.T, X[:1].T, order="C")
    # Dividing by a power of two is exact, and keeps the squares in range.
    _, exponents = np.frexp(np.maximum(columns.max(axis=1), -columns.min(axis=1)))
    units = np.ldexp(1.0, exponents)
    columns /= units[:, None]
    columns -= columns.mean(axis=1, keepdims=True)
    deviations = np.sqrt(np.square(columns, out=columns).mean(axis=1)) * units
    return np.where(deviations > 0, deviations, 1.0)


def standardised(X: Floats) -> Floats:
    scaled = (X - X[0]) / column_scales(X)
    return scaled - scaled.mean(axis=0)
