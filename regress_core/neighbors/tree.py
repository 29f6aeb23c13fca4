"""Shortlist with SciPy's k-d tree, which wins for many rows in few variables."""

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.neighbors.points import Points


def tree_pays(n_points: int, d: int, width: int, n_queries: int) -> bool:
    """Whether a tree beats the matrix product; the constants are timings on Gaussian data.

    In units of the product's cost for one query and one point, a search costs about
    400 · 2ᵈ · √width, and building the tree 700 a point.
    """
    return d < 20 and n_queries * (n_points - 400 * 2**d * width**0.5) > 700 * n_points


class Tree:
    """Queries and distances are in the frame of `points`."""

    def __init__(self, points: Points) -> None:
        """Raises ImportError without SciPy."""
        from scipy.spatial import cKDTree

        framed = points.framed(points.X)
        self._tree = cKDTree(framed, leafsize=32, balanced_tree=False, compact_nodes=False)

    def shortlist(self, queries: Floats, width: int) -> tuple[Rows, Floats]:
        """The `width` nearest points, and a distance that all the others are beyond."""
        distances, points = self._tree.query(queries, width)
        # Centring and scaling rounded the coordinates, and tiny squares underflow.
        sizes = np.linalg.norm(queries, axis=1) + distances[:, -1]
        rounding = (queries.shape[1] + 8) * np.finfo(np.float64).eps * sizes + 1e-150
        return points, distances[:, -1] - rounding
