"""A figure, and how its traces change with the knob and the query."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from regress_core.engine import Floats

Position = tuple[int, int]  # of the knob and of the query


def row_at(table: NDArray, position: Position) -> NDArray:
    """A table is (knob values, queries, length). Its last row serves all later positions."""
    (knob, query), (knobs, queries, _) = position, table.shape
    return table[min(knob, knobs - 1), min(query, queries - 1)]


@dataclass(frozen=True, eq=False)
class Move:
    """One array of one trace. `table` holds it for each position; see `row_at`."""

    trace: int
    attribute: str
    table: Floats
    columns: int = 0  # where the array is a matrix

    def at(self, position: Position) -> Floats:
        row = row_at(self.table, position)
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
class Clickable:
    """A click moves the query to the nearest of the `count` places that `trace` can take."""

    trace: int
    count: int
    by_x: bool


@dataclass(frozen=True, eq=False)
class Rings:
    """Rings around the rows that weigh most. All are tables; sizes fall, and 0 draws none."""

    trace: int
    x: Floats
    y: Floats  # one value serves every ring
    size: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Motion:
    moves: tuple[Move, ...] = ()
    neighbourhood: Neighbourhood | None = None
    rings: Rings | None = None
    pick: Clickable | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    figure: go.Figure
    motion: Motion = Motion()
