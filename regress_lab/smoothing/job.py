"""One smooth, which the page, the command line and Python all read, so that they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Bands, checked_smoothness
from regress_lab.smoothing.groups import Group, Groups, smooth_groups
from regress_lab.smoothing.method import method_text
from regress_lab.smoothing.printing import PageLayout, print_figure
from regress_lab.tables.frames import as_table
from regress_lab.tables.names import distinct_names
from regress_lab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Smooth:
    groups: Groups
    smoothness: float = 1.0
    prediction: bool = False
    slope: bool = False

    def __repr__(self) -> str:
        return " ".join([self.method, *self.notes])

    @property
    def notes(self) -> tuple[str, ...]:
        return self.groups.notes

    @property
    def method(self) -> str:
        return method_text(self.groups, self.smoothness, self.prediction, self.slope)

    @cached_property
    def _bands(self) -> list[Bands]:
        groups = self.groups
        return [each.bands(groups.grid(each), self.smoothness) for _, each in groups.smoothed]

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The group and x, then `fit`, `low` and `high`, and any further bands."""
        levels = ["fit", "low", "high", *["prediction_low", "prediction_high"] * self.prediction]
        slopes = ["slope", "slope_low", "slope_high"] * self.slope
        parts = []
        for (group, _), bands in zip(self.groups.smoothed, self._bands, strict=True):
            columns = [self.groups.x.to_user(bands.x)]
            columns += [self.groups.y.to_user(getattr(bands, name)) for name in levels]
            parts.append((group, [*columns, *(getattr(bands, name) for name in slopes)]))
        return self._frame(parts, [self.groups.x.name], [*levels, *slopes])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each row that was used, in the table's order. `row` counts the table's rows from 1."""
        groups, parts = self.groups, []
        for group in groups.each:
            fitted = group.smoother.fitted(self.smoothness) if group.smoother else group.y * np.nan
            y, fit = groups.y.to_user(group.y), groups.y.to_user(fitted)
            columns = [groups.x.to_user(group.x), y, fit, y - fit, group.discounted, group.rows + 1]
            parts.append((group, columns))
        own = [groups.x.name, groups.y.name]
        frame = self._frame(parts, own, ["fit", "residual", "discounted", "row"])
        return frame.sort_values(frame.columns[-1], ignore_index=True)

    def figure(self, kind: str = "svg", **layout: Any) -> bytes:
        """An SVG, PNG or PDF file. `layout` is title, x_label, y_label, width and height in cm."""
        if unknown := sorted(layout.keys() - vars(PageLayout()).keys()):
            raise InputError(
                f"A figure has no {unknown[0]!r}. It has {', '.join(vars(PageLayout()))}."
            )
        shown = (
            self.groups,
            list(map(self.groups.as_drawn, self._bands)),
            self.prediction,
            self.slope,
        )
        return print_figure(*shown, kind, PageLayout(**layout))

    def _frame(
        self, parts: list[tuple[Group, list[Any]]], own: list[str], added: list[str]
    ) -> pd.DataFrame:
        """The table's columns keep their names, and an added one that clashes gets a number."""
        frames = [pd.DataFrame(dict(enumerate(columns))) for _, columns in parts]
        if self.groups.by:
            own = [self.groups.by, *own]
            for (group, _), frame in zip(parts, frames, strict=True):
                frame.insert(0, -1, group.name)
        names = distinct_names([*own, *added], [])
        return pd.concat(frames, ignore_index=True).set_axis(names, axis=1)


def smooth(
    table: Table | pd.DataFrame,
    x: str,
    y: str,
    by: str | None = None,
    *,
    smoothness: float = 1.0,
    robust: bool = True,
    prediction: bool = False,
    slope: bool = False,
    logged: Sequence[str] = (),
) -> Smooth:
    """A curve of `y` against `x` for each value of `by`, with 95% bands.

    `smoothness` multiplies the validated bandwidth. `logged` names columns for a log scale.
    """
    table = as_table(table)
    smoothness, logs = (
        checked_smoothness(smoothness),
        [logged] if isinstance(logged, str) else logged,
    )
    return Smooth(
        smooth_groups(table, x, y, by, robust, logs), smoothness, bool(prediction), bool(slope)
    )
