"""The training rows as the searches see them: copies merged, and a frame to compute in."""

import numpy as np

from regress_core.batches import merged_copies, starts_of_runs
from regress_core.checks import Floats, Rows
from regress_core.neighbors.metric import Metric
from regress_core.neighbors.ranking import Ranking

FRAME_EDGE = 1e15  # squares of this fit float32


class DistinctRows:
    """The distinct rows of X, each with its number of copies and the sum of their targets."""

    def __init__(self, X: Floats, y: Floats, scales: Floats) -> None:
        self.metric = Metric(X, scales)
        self.X, self.of_row = _distinct(X)
        self.counts = np.bincount(self.of_row)
        self.totals = np.asarray(np.bincount(self.of_row, y), float)
        some = self.X[:: len(self.X) // 64 + 1]
        self._centre = np.sort(some, axis=0)[len(some) // 2]
        self.unit = np.sort(self.metric.distances(some, self._centre))[len(some) // 2] or 1.0

    def framed(self, X: Floats) -> Floats:
        """Coordinates that are about 1 for a typical row, so that rounding is least.

        Wild values are clipped, which can only shorten a distance.
        """
        framed = X - self._centre
        with np.errstate(over="ignore"):
            framed /= self.metric.scales * self.unit
        return np.clip(framed, -FRAME_EDGE, FRAME_EDGE, out=framed)

    def rank(self, queries: Floats, shortlists: Rows | None = None) -> Ranking:
        """Measure each query's shortlist exactly, or else every point, and put it in order."""
        X = self.X if shortlists is None else self.X.take(shortlists, axis=0)
        distances = self.metric.distances(X, queries[:, None])
        points = np.argsort(distances)
        if shortlists is not None:
            points = shortlists.take(points + X.shape[1] * np.arange(len(queries))[:, None])
        distances.sort()
        counts, totals = self.counts.take(points), self.totals.take(points)
        return Ranking(points, distances, counts, totals, self.metric.sizes(queries), self.metric)


def _distinct(X: Floats) -> tuple[Floats, Rows]:
    """The distinct rows, and which of them each row is. A copy that is missed costs only time."""
    mixture = np.cos(np.arange(1, X.shape[1] + 1) ** 2) / X.shape[1]
    fingerprints = np.einsum("ij,j->i", X, mixture)
    if starts_of_runs(np.sort(fingerprints)).all():
        return X, np.arange(len(X))
    return merged_copies(X, np.argsort(fingerprints))
