"""Stand-ins for many points: a few Chebyshev nodes, with masses that give the same sums.

With Lⱼ the Lagrange polynomials of the nodes uⱼ, Σᵢ mᵢ·f(xᵢ) = Σⱼ (Σᵢ mᵢ·Lⱼ(xᵢ))·f(uⱼ) for every
polynomial f of degree below the number of nodes. With 20 nodes it holds to rounding for a Gaussian
over two bandwidths. This is the interpolation of the black-box fast multipole method.
"""

from functools import cache

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.local_fit.batches import CACHE, slices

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
    return np.linalg.inv(chebyshev(nodes(count), count).T)


def node_masses(u: Floats, masses: Floats, starts: Rows, count: int) -> Floats:
    """(2, groups, nodes), from points at −1 ≤ u ≤ 1 in groups that begin at `starts`."""
    moments = np.zeros((2, count, len(starts)))
    for tile in slices(len(u), CACHE // 8):
        first, stop = np.searchsorted(starts, [tile.start + 1, tile.stop])
        cuts = np.maximum(starts[first - 1 : stop] - tile.start, 0)
        values = chebyshev(u[tile], count)
        if len(cuts) == 1:
            moments[:, :, first - 1] += masses[:, tile] @ values.T
        else:
            terms = masses[:, None, tile] * values
            moments[:, :, first - 1 : stop] += np.add.reduceat(terms, cuts, axis=2)
    return moments.swapaxes(1, 2) @ to_coefficients(count)
