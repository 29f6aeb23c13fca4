"""The searches behind `KNN`: one for `one_variable`, and one for `many_variables`."""

from regress_core.checks import Floats
from regress_core.neighbors.many_variables import ShortlistSearch
from regress_core.neighbors.one_variable import SortedSearch

NeighbourSearch = SortedSearch | ShortlistSearch


def search_among(X: Floats, y: Floats, scales: Floats) -> NeighbourSearch:
    return SortedSearch(X[:, 0], y, scales[0]) if X.shape[1] == 1 else ShortlistSearch(X, y, scales)
