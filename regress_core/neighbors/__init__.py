"""The searches behind `KNN`: `line` for one variable, `cloud` for several."""

from regress_core.checks import Floats
from regress_core.neighbors.cloud import Cloud
from regress_core.neighbors.line import Line

Search = Line | Cloud


def search_among(X: Floats, y: Floats, scales: Floats) -> Search:
    return Line(X[:, 0], y, scales[0]) if X.shape[1] == 1 else Cloud(X, y, scales)
