"""Slow, obvious twins of `LWR`: one query at a time, straight from the definitions."""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

# For 0 ≤ u ≤ 1; beyond that the weight is 0.
ENDING_KERNELS = {"tricube": lambda u: (1 - u**3) ** 3, "epanechnikov": lambda u: 1 - u**2}


def kernel_weight(kernel, u):
    return np.exp(-(u**2) / 2) if kernel == "gaussian" else ENDING_KERNELS[kernel](np.minimum(u, 1))


def exact_fit(x, y, query, tau, *, degree=1, kernel="gaussian", neighbors=None, digits=600):
    """(prediction, slope) in one variable, from the normal equations with `digits` digits."""
    with localcontext(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX) as context:
        offsets = [Decimal(float(value)) - Decimal(float(query)) for value in x]
        bandwidth = Decimal(float(tau))
        if neighbors:
            bandwidth *= sorted(map(abs, offsets))[neighbors - 1]
        ratios = [abs(offset) / (bandwidth or Decimal("1e-400")) for offset in offsets]
        if kernel == "gaussian":
            least = min(ratios) ** 2
            exponents = [(least - u * u) / 2 for u in ratios]
            context.prec = 30  # a weight needs few digits; the sums need them all
            weights = [exponent.exp() for exponent in exponents]
            context.prec = digits
        else:
            inside = 1 - Decimal("1e-12")
            weights = [ENDING_KERNELS[kernel](u) if u < inside else 0 for u in ratios]
        rows = [
            (w, t, Decimal(float(value)))
            for w, t, value in zip(weights, offsets, y, strict=True)
            if w > 0
        ]
        size = min(degree + 1, len({t for _, t, _ in rows}))
        if size == 0:
            return np.nan, np.nan
        sums = [sum(w * t**k if k else w for w, t, _ in rows) for k in range(2 * size - 1)]
        system = [
            [*sums[j : j + size], sum(w * value * (t**j if j else 1) for w, t, value in rows)]
            for j in range(size)
        ]
        coefficients = _gauss_jordan([[Fraction(entry) for entry in row] for row in system])
    return float(coefficients[0]), float(coefficients[1]) if size > 1 else 0.0


def _gauss_jordan(system):
    for j in range(len(system)):
        pivot = [entry / system[j][j] for entry in system[j]]
        system = [[a - row[j] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system[j] = pivot
    return [row[-1] for row in system]


def plain_fit(
    X,
    y,
    query,
    tau,
    *,
    degree=1,
    kernel="gaussian",
    neighbors=None,
    ridge=0.0,
    scale=False,
    out=None,
    row_weights=1.0,
):
    """The prediction in several variables, by SVD; row `out` counts for the scaling alone."""
    deviations = np.where(np.ptp(X, axis=0) > 0, (X - X[0]).std(axis=0), 1)
    distances = np.linalg.norm((X - query) / (deviations if scale else 1), axis=1)
    if out is not None:
        distances[out] = np.inf
    bandwidth = tau * (np.sort(distances)[neighbors - 1] if neighbors else 1)
    u = distances / max(bandwidth, 1e-100)
    u = np.where(row_weights, u, np.inf)
    if kernel == "gaussian":
        weights = np.exp((u.min() ** 2 - u**2) / 2)
    else:
        weights = ENDING_KERNELS[kernel](np.where(u < 1 - 1e-8, u, 1))
    weights *= row_weights
    if not weights.any():
        return np.nan
    weights /= weights.sum()
    if degree == 0:
        return weights @ y

    terms = (np.vstack([X, query]) - X[0]) / deviations
    terms -= terms[:-1].mean(axis=0)
    if degree == 2:
        pairs = combinations_with_replacement(terms.T, 2)
        terms = np.column_stack([terms, *(a * b for a, b in pairs)])
    terms -= weights @ terms[:-1]
    root = np.sqrt(weights)
    left, spread, directions = np.linalg.svd(root[:, None] * terms[:-1], full_matrices=False)
    kept = spread**2 >= 1e-6
    along = left.T[kept] @ (root * (y - weights @ y)) * spread[kept] / (spread[kept] ** 2 + ridge)
    return weights @ y + terms[-1] @ directions[kept].T @ along
