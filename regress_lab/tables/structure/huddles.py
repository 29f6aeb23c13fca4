"""Small, tight clusters of rows, with empty space between them."""

import numpy as np
from numpy.typing import NDArray

from regress_core import KNN
from regress_core.engine import Floats, Rows, column_scales

MOST_ROWS = 50_000  # joining rows up takes a search for each of them
LARGEST = 60  # rows in a huddle
GAP = 2.5  # the next row is so many times as far away as the last of a huddle
_SAMPLED_ROWS = 60


def find_huddles(X: Floats) -> tuple[Rows, float] | None:
    """A label for each row, and the distance that joins two, in standard deviations."""
    if not 30 <= len(X) <= MOST_ROWS or np.isnan(X).any():
        return None
    ks = np.arange(2, min(LARGEST, len(X) // 5) + 2)  # a row is its own nearest
    search = KNN(1, scale=True).fit(X, np.zeros(len(X)))
    radii = search.radius_path(X[:: 1 + len(X) // _SAMPLED_ROWS], ks).T
    with np.errstate(all="ignore"):
        jumps = np.nan_to_num(radii[:, 1:] / radii[:, :-1], posinf=0)
    each, at = np.arange(len(radii)), jumps.argmax(axis=1)
    if np.median(jumps[each, at]) < GAP:
        return None
    from scipy.sparse import coo_array, csgraph  # slow to import, and seldom needed
    from scipy.spatial import KDTree

    reach = float(np.median(np.sqrt(radii[each, at] * radii[each, at + 1])))
    points = (X - X[0]) / column_scales(X)
    distances, others = KDTree(points).query(points, 8, distance_upper_bound=reach)
    own, place = np.nonzero(np.isfinite(distances))
    links = coo_array((np.ones(len(own)), (own, others[own, place])), shape=(len(X), len(X)))
    return csgraph.connected_components(links)[1].astype(np.intp), reach


def in_huddles(X: Floats, queries: Floats, reach: float) -> NDArray[np.bool_]:
    X, is_near = X[~np.isnan(X).any(axis=1)], np.asarray(~np.isnan(queries).any(axis=1))
    search = KNN(1, scale=True).fit(X, np.zeros(len(X)))
    is_near[is_near] = search.radius_path(queries[is_near], [1])[0] <= reach
    return is_near
