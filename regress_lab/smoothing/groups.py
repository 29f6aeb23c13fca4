"""A table's rows, split into groups that each get a smooth."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from regress_core import InputError, Smoother
from regress_core.engine import FEWEST_ROWS, Bands, Floats, Rows, can_smooth
from regress_lab.tables.calendar import unit_for
from regress_lab.tables.names import named_column
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable, describe
from regress_lab.wording import counted, named, quoted

MOST_GROUPS = 12
GRID_POINTS = 200
_NEEDS = f"{FEWEST_ROWS} rows or more, with at least 2 values of"


@dataclass(frozen=True, eq=False)
class Group:
    """`rows` are positions in the table. `x` and `y` are as models see them: days, and logs."""

    name: str
    rows: Rows
    x: Floats
    y: Floats
    smoother: Smoother | None  # None where the rows are too few

    @property
    def discounted(self) -> NDArray[np.bool_]:
        return self.smoother.discounted if self.smoother else np.zeros(len(self.y), dtype=bool)


@dataclass(frozen=True, eq=False)
class Groups:
    x: Variable
    y: Variable
    by: str | None
    each: tuple[Group, ...]
    notes: tuple[str, ...]

    @property
    def smoothed(self) -> list[tuple[Group, Smoother]]:
        return [(group, group.smoother) for group in self.each if group.smoother]

    @property
    def time_unit(self) -> tuple[str, float]:
        """For dates, the unit in which a figure gives slopes, and its days. It suits the span."""
        span = np.ptp([(each.x.min(), each.x.max()) for each in self.each])
        return unit_for(span / 2) if self.x.kind == "date" else ("", 1.0)

    def as_drawn(self, bands: Bands) -> Bands:
        slopes = (name for name in vars(bands) if name.startswith("slope"))
        return replace(bands, **{n: getattr(bands, n) * self.time_unit[1] for n in slopes})

    def grid(self, smoother: Smoother) -> Floats:
        """Where a curve is given. Over a long time, that is at whole days."""
        grid = smoother.grid(GRID_POINTS)
        if self.x.kind == "date" and np.median(np.diff(grid)) > 1:
            return np.unique(np.clip(grid.round(), grid[0], grid[-1]))
        return grid


def smooth_groups(
    table: Table, x: str, y: str, by: str | None, robust: bool, logged: Collection[str]
) -> Groups:
    frame = table.frame
    names = [named_column(str(name), frame.columns) for name in (x, y, by) if name is not None]
    if len(set(names)) < len(names):
        raise InputError(f"{named(names)} name one column twice. Choose different columns.")
    logs = {named_column(str(name), frame.columns) for name in logged}
    for name, kinds, what in (names[0], "biufM", "numbers or dates"), (names[1], "biuf", "numbers"):
        if frame[name].dtype.kind not in kinds:
            raise InputError(f"{quoted(name)} does not hold {what}. Choose a column that does.")
    across, up = (describe(frame[name], "number", log=name in logs) for name in names[:2])
    xs, ys = across.from_user(frame[across.name]), up.from_user(frame[up.name])
    levels, codes = _levels(table, names[2]) if by is not None else (("",), np.zeros(len(xs)))

    known = ~np.isnan(np.stack([xs, ys, codes]))
    complete, notes = known.all(axis=0), []
    if missing := int((~complete).sum()):
        gappy = " or ".join(quoted(n) for n, k in zip(names, known, strict=False) if not k.all())
        notes.append(f"Left out {counted(missing, 'row')} with no value for {gappy}.")
    groups = []
    for code, level in enumerate(levels):
        if len(rows := np.flatnonzero(complete & (codes == code))):
            points = xs[rows], ys[rows]
            smoother = Smoother(*points, robust=robust) if can_smooth(points[0]) else None
            groups.append(Group(level, rows, *points, smoother))
    small = [group.name for group in groups if not group.smoother]
    if len(small) == len(groups):
        way_out = "Add rows, or choose another column" + ", or no groups" * (by is not None)
        raise InputError(" ".join([*notes, f"A curve needs {_NEEDS} {quoted(x)}. {way_out}."]))
    if small:
        notes.append(f"No curve for {named(small)}: one needs {_NEEDS} {quoted(across.name)}.")
    return Groups(across, up, None if by is None else names[2], tuple(groups), tuple(notes))


def _levels(table: Table, name: str) -> tuple[tuple[str, ...], Floats]:
    column = table.frame[name]
    # Spellings of one level merge, but a column of thousands is refused without that work.
    if column.nunique() <= 10 * MOST_GROUPS:
        variable = describe(column, "category")
        if len(variable.levels) <= MOST_GROUPS:
            levels = tuple(level.removesuffix(" 00:00:00") for level in variable.levels)
            return levels, variable.from_user(column)
    raise InputError(
        f"{quoted(name)} has {column.nunique():,} different values, and a figure holds at most "
        f"{MOST_GROUPS} groups. Choose another column, or merge some of its values."
    )
