"""Cut the rows into patches of neighbours, each small enough to be solved exactly."""

from dataclasses import dataclass

import numpy as np

from regress_core.checks import Floats, Rows


@dataclass(frozen=True)
class Cut:
    column: int
    value: float
    below: int  # positions among the tree's nodes
    above: int


class Patches:
    """The leaves of a k-d tree. `rows[i]` lists the points in patch i."""

    def __init__(self, points: Floats, most_rows: int) -> None:
        self.rows: list[Rows] = []
        self._cuts: list[Cut | None] = []
        nodes = {0: np.arange(len(points))}
        n_nodes = 1
        while nodes:
            rows = nodes.pop(len(self._cuts))
            if len(rows) <= most_rows:
                self._cuts.append(None)
                self.rows.append(rows)
                continue
            column, value, below = _halve(points[rows])
            self._cuts.append(Cut(column, value, n_nodes, n_nodes + 1))
            nodes[n_nodes], nodes[n_nodes + 1] = rows[below], rows[~below]
            n_nodes += 2

    def locate(self, points: Floats) -> list[Rows]:
        """For each patch, the points that fall in it."""
        nodes, found = {0: np.arange(len(points))}, []
        for node, cut in enumerate(self._cuts):
            rows = nodes.pop(node)
            if cut is None:
                found.append(rows)
            else:
                below = points[rows, cut.column] <= cut.value
                nodes[cut.below], nodes[cut.above] = rows[below], rows[~below]
        return found


def _halve(points: Floats) -> tuple[int, float, np.ndarray]:
    """Cut the widest column near its median, keeping equal values together."""
    column = int(np.argmax((points - points[0]).var(axis=0)))
    values = points[:, column]
    median = np.median(values)
    below = min(values <= median, values < median, key=lambda side: abs(side.mean() - 0.5))
    if below.all():  # the points coincide, so any half will do
        below = np.arange(len(values)) < len(values) // 2
    return column, float(values[below].max() + values[~below].min()) / 2, below
