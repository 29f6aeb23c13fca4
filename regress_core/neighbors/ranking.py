"""Predictions at every k from one ranked list of neighbours, by cumulative sums."""

from dataclasses import dataclass, replace

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.neighbors.metric import Metric

RANKED = ("points", "distances", "counts", "totals")


@dataclass(frozen=True)
class Ranking:
    """Points in order of distance, (queries, width). A point stands for `counts` equal rows."""

    points: Rows
    distances: Floats
    counts: Rows
    totals: Floats  # the sum of y over a point's rows
    query_sizes: Floats  # (queries, 1)
    metric: Metric

    def take(self, chosen: np.ndarray) -> "Ranking":
        """The rankings of the queries where `chosen` is true."""
        if chosen.all():
            return self
        arrays = {name: getattr(self, name)[chosen] for name in (*RANKED, "query_sizes")}
        return replace(self, **arrays)

    def without(self, points: Rows, targets: Floats) -> "Ranking":
        """Take from each query's ranking one row, given by its point and its target."""
        own = self.points == points[:, None]
        counts, totals = self.counts - own, self.totals - own * targets[:, None]
        others = replace(self, counts=counts, totals=totals)
        if counts[:, 0].any():
            return others
        # The usual case: each row was its own nearest point, so every count can stay at 1.
        return replace(others, **{name: getattr(others, name)[:, 1:] for name in RANKED})

    def places(self, ks: Rows) -> Rows:
        """Where each query's k-th row is, (queries, ks), as positions in the flattened arrays."""
        n_queries, width = self.counts.shape
        if (self.counts == 1).all():
            return width * np.arange(n_queries)[:, None] + (ks - 1)
        running = np.cumsum(self.counts)
        return np.searchsorted(running, (running[::width] - self.counts[:, 0])[:, None] + ks)

    def radii(self, ks: Rows) -> Floats:
        return self.distances.take(self.places(ks))

    def reach(self, k: int) -> Floats:
        """How far from each query a row can be and still count."""
        radii = self.radii(np.array([k]))
        return (radii + self.metric.tolerance(self.query_sizes, radii))[:, 0]

    def means(self, ks: Rows, by_distance: bool) -> Floats:
        """Σ share·weight·y / Σ share·weight, (queries, ks)."""
        inner, outer = self._tie_bounds(ks)
        counts = _running(self.counts)
        taken = counts.take(inner)
        share = (ks - taken) / (counts.take(outer) - taken)

        def shared_sum(terms: Floats) -> Floats:
            running = _running(terms)
            nearer = running.take(inner)
            return nearer + share * (running.take(outer) - nearer)

        if not by_distance:
            return shared_sum(self.totals) / ks
        distances = np.where(self.counts > 0, self.distances, np.inf)
        at_zero = distances <= self.metric.tolerance(self.query_sizes, 0)
        distances[at_zero] = 1
        weights = distances.min(axis=1, keepdims=True) / distances
        means = shared_sum(weights * self.totals) / shared_sum(weights * self.counts)
        hit = at_zero.any(axis=1)
        totals, counts = (np.sum(a[hit], 1, where=at_zero[hit]) for a in (self.totals, self.counts))
        means[hit] = (totals / counts)[:, None]
        return means

    def _tie_bounds(self, ks: Rows) -> tuple[Rows, Rows]:
        """Where the tie at each k-th row starts and ends, as positions in `_running` sums."""
        places = self.places(ks)
        query = np.arange(len(places))[:, None]
        inner = places + query
        outer = inner + 1
        loosest = self.metric.tolerance(self.query_sizes, self.distances[:, -1:])
        tied = np.flatnonzero((np.diff(self.distances) <= 2 * loosest).any(axis=1))
        if tied.size:
            radii = self.distances.take(places[tied])
            slack = self.metric.tolerance(self.query_sizes[tied], radii)
            first = (self.distances.shape[1] + 1) * query[tied]
            inner[tied] = first + _count_within(self.distances[tied], radii - slack)
            outer[tied] = first + _count_within(self.distances[tied], radii + slack)
        return inner, outer


def _running(terms: np.ndarray) -> Floats:
    """Cumulative sums along each row, from 0."""
    sums = np.zeros((len(terms), terms.shape[1] + 1), terms.dtype)
    np.cumsum(terms, axis=1, out=sums[:, 1:])
    return sums


def _count_within(distances: Floats, limits: Floats) -> Rows:
    """`searchsorted` row by row: complex numbers sort by their real part, here the row."""
    row = np.arange(len(distances))[:, None]
    found = np.searchsorted((row + 1j * distances).ravel(), row + 1j * limits, side="right")
    return found - row * distances.shape[1]
