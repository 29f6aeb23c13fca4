"""A figure, and how its traces change with the knob and the query."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from regress_core.checks import Floats


@dataclass(frozen=True, eq=False)
class Move:
    """One array of one trace. `table` is (knob values, queries, length); 1 means "for all"."""

    trace: int
    attribute: str
    table: Floats
    columns: int = 0  # where the array is a matrix

    def at(self, knob: int, query: int) -> Floats:
        knobs, queries, _ = self.table.shape
        row = self.table[knob if knobs > 1 else 0, query if queries > 1 else 0]
        return row.reshape(-1, self.columns) if self.columns else row


def by_knob(trace: int, attribute: str, table: ArrayLike, columns: int = 0) -> Move:
    """A move that the query leaves alone."""
    array = np.asarray(table, dtype=float)
    return Move(trace, attribute, array.reshape(len(array), 1, -1), columns)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The weights around the query, which `trace` draws, and the next trace marks on `points`.

    All is in the model's units; `log` and `factor` lead from those to the axis.
    """

    trace: int
    centre: Floats  # tables, as in a Move
    reach: Floats
    profile: list[float]
    points: list[list[float]]
    log: bool
    factor: float


@dataclass(frozen=True)
class Pick:
    """A click moves the query to the nearest of the `count` places that `trace` can take."""

    trace: int
    count: int
    by_x: bool


@dataclass(frozen=True, eq=False)
class Scene:
    figure: go.Figure
    moves: tuple[Move, ...] = ()
    neighbourhood: Neighbourhood | None = None
    pick: Pick | None = None

    def at(self, knob: int = 0, query: int = 0) -> go.Figure:
        """The figure, moved to these positions."""
        for move in self.moves:
            self.figure.data[move.trace][move.attribute] = move.at(knob, query)
        return self.figure
