"""Weighted least squares of degree 0, 1 or 2 in one variable, for many fits at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regress_core.checks import Floats


class PowerSums(NamedTuple):
    """Kernel-weighted sums in t = (x − some origin) / unit; the last axes count the fits."""

    of_ones: Floats  # Σ w·tᵏ, for k up to twice the degree
    of_y: Floats  # Σ w·y·tᵏ, for k up to the degree
    noise: Floats  # for k up to the degree: Σ w·t²ᵏ is good to about eps times this
    query: Floats  # the query's own t
    unit: Floats | float


class PolynomialFit(NamedTuple):
    value: Floats
    slope: Floats
    norms: list[Floats]  # Σ w·p², for the orthogonal polynomial p of each degree


def powers(base: Floats, count: int) -> Floats:
    """base⁰, base¹, … along a new first axis."""
    result = np.ones((count, *base.shape))
    for k in range(1, count):
        np.multiply(result[k - 1], base, out=result[k])
    return result


def solve(
    gram: Sequence[Sequence[Floats]],
    targets: Sequence[Floats] | Floats,
    factors: Sequence[Floats] | Floats,
    ridges: Sequence[Floats | float] = (),
) -> PolynomialFit:
    """The fit at a query, in a basis N₀ = 1, Nₖ₊₁ = Nₖ·(t − aₖ).

    `gram[j][i]` is Σ w·Nⱼ·Nⱼ₊ᵢ, `targets[j]` is Σ w·Nⱼ·y, and `factors[k]` is t − aₖ at the query.
    Elimination turns the basis into orthogonal polynomials. One that is zero on every row adds
    nothing, so too few distinct rows lower the degree. `ridges[k]` shrinks that of degree k + 1.
    """
    rows, targets = [list(row) for row in gram], list(targets)
    values, slopes = [np.ones(()), *factors], [np.zeros(()), np.ones(())]
    if len(factors) == 2:
        values[2] = factors[0] * factors[1]
        slopes.append(factors[0] + factors[1])
    total = rows[0][0]
    value, slope = targets[0] / total, np.zeros_like(total)
    for j, row in enumerate(rows):
        norm = np.where(row[0] > 0, row[0], np.inf)
        if j:
            coefficient = targets[j] / (norm + ridges[j - 1] * total if ridges else norm)
            value = value + coefficient * values[j]
            slope = slope + coefficient * slopes[j]
        for k in range(j + 1, len(rows)):
            share = row[k - j] / norm
            rows[k] = [
                own - share * other for own, other in zip(rows[k], row[k - j :], strict=True)
            ]
            targets[k] = targets[k] - share * targets[j]
            values[k] = values[k] - share * values[j]
            slopes[k] = slopes[k] - share * slopes[j]
    return PolynomialFit(value, slope, [row[0] for row in rows])


def gram_of_powers(sums: Floats) -> list[list[Floats]]:
    """The `gram` of the basis 1, t, t², from Σ w·tᵏ."""
    size = len(sums) // 2 + 1
    return [list(sums[2 * j : j + size]) for j in range(size)]


def newton_basis(t: Floats, weights: Floats, degree: int) -> tuple[list[Floats], list[Floats]]:
    """w·Nₖ for each k, and the roots aₖ, from points and weights of shape (fits, points).

    Each root is the point that dominates Σ w·Nₖ². The next polynomial is exactly zero there, so
    a weight of 1e-100 can still set the slope: nothing larger is added to it and taken away.
    """
    weighted, roots, each = [weights], list[Floats](), np.arange(len(t))
    for _ in range(degree):
        importance = weighted[-1] * (t - roots[0][:, None]) if roots else weights
        roots.append(t[each, importance.argmax(axis=1)])
        weighted.append(weighted[-1] * (t - roots[-1][:, None]))
    return weighted, roots


def gram_of_newton(t: Floats, weighted: list[Floats], roots: list[Floats]) -> list[list[Floats]]:
    basis = [t - root[:, None] for root in roots]
    if len(basis) == 2:
        basis[1] *= basis[0]
    return [[np.einsum("fp->f", each) for each in weighted]] + [
        [np.einsum("fp,fp->f", polynomial, each) for each in weighted[j:]]
        for j, polynomial in enumerate(basis, start=1)
    ]
