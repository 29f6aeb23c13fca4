"""Stand-ins for many points: a few Chebyshev nodes, with masses that give the same sums.

With Lⱼ the Lagrange polynomials of the nodes uⱼ, Σᵢ mᵢ·f(xᵢ) = Σⱼ (Σᵢ mᵢ·Lⱼ(xᵢ))·f(uⱼ) for every
polynomial f of degree below the number of nodes. With 20 nodes it holds to rounding for a Gaussian
over two bandwidths. This is the interpolation of the black-box fast multipole method.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from regress_core.batches import CACHE, slices
from regress_core.checks import Floats, Rows

GAUSSIAN_NODES = 20


@cache
def nodes(count: int) -> Floats:
    return -np.cos(np.pi * (np.arange(count) + 0.5) / count)


def chebyshev(u: Floats, count: int) -> Floats:
    """T₀(u), T₁(u), … along a new first axis."""
    values, twice = np.empty((count, *u.shape)), 2 * u
    values[0], values[1] = 1, u
    for k in range(2, count):
        np.multiply(twice, values[k - 1], out=values[k])
        values[k] -= values[k - 2]
    return values


@cache
def to_coefficients(count: int) -> Floats:
    """The matrix from values at the nodes to Chebyshev coefficients."""
    return np.asarray(np.linalg.inv(chebyshev(nodes(count), count).T))


def node_masses(u: Floats, masses: Floats, starts: Rows, count: int) -> Floats:
    """(2, groups, nodes), from points at −1 ≤ u ≤ 1 in groups that begin at `starts`."""
    sums = np.zeros((2, count, len(starts)))
    for tile in slices(len(u), CACHE // 8):
        first, stop = np.searchsorted(starts, [tile.start + 1, tile.stop])
        cuts = np.maximum(starts[first - 1 : stop] - tile.start, 0)
        values, weights = chebyshev(u[tile], count), masses[:, tile]
        if len(cuts) * 64 <= values.shape[1]:  # long groups: a matrix product each
            for group, (a, b) in enumerate(pairwise([*cuts.tolist(), None]), start=first - 1):
                sums[:, :, group] += weights[:, a:b] @ values[:, a:b].T
        else:
            for weight, total in zip(weights, sums, strict=True):
                total[:, first - 1 : stop] += np.add.reduceat(values * weight, cuts, axis=1)
    return np.stack([each.T @ to_coefficients(count) for each in sums])
