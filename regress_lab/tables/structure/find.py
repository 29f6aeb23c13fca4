"""A table's structure: what was stated, and what the rows show of the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_lab.settings import Settings
from regress_lab.tables.structure.clock import Clock, clock_of, clocks
from regress_lab.tables.structure.marked import in_a_column
from regress_lab.tables.structure.rows import Examined
from regress_lab.tables.structure.subjects import Subjects
from regress_lab.tables.structure.time_order import Timeline, find_timeline, series_column
from regress_lab.tables.structure.unmarked import by_nearness, by_traits, in_runs
from regress_lab.tables.variable import level_codes

LEAST_ROWS = 15
Search = Callable[[Examined], Iterator[Subjects]]
_UNMARKED = by_traits, by_nearness, in_runs
_SEARCHES = in_a_column, *_UNMARKED  # a column that names the subjects is the most useful find


@dataclass(frozen=True, eq=False)
class Structure:
    timeline: Timeline | None = None
    subjects: Subjects | None = None

    def strictest(self, settings: Settings) -> Settings:
        """A new subject is a harder question than a known one's later row."""
        by_subject = self.by_subject(settings) if self.subjects and self.subjects.is_sure else None
        return by_subject or self.in_time(settings) or self.at_random(settings)

    def by_subject(self, settings: Settings) -> Settings | None:
        if self.subjects is None:
            return None
        return replace(settings, split="group", split_column=self.subjects.column)

    def in_time(self, settings: Settings) -> Settings | None:
        if self.timeline is None:
            return None
        columns = self.timeline.clock.columns
        column = None if len(columns) > 1 else "".join(columns)
        return replace(self.at_random(settings), split="time", split_column=column)

    def at_random(self, settings: Settings) -> Settings:
        """The subject is then known, so its column helps to predict, as a category."""
        name = self.subjects and self.subjects.column
        is_free = name and name not in dict(settings.roles)
        roles = (*settings.roles, (str(name), "category")) if is_free else settings.roles
        return replace(settings, roles=roles, split="random", split_column=None)


def find_structure(examined: Examined, settings: Settings) -> Structure:
    frame, saved = examined.table.frame, examined.table.saved_splits
    stated = {**(saved or {}), str(settings.split): settings.split_column}
    subjects = timeline = None
    if settings.split == "group" and settings.split_column:
        subjects = _named_by(examined, settings.split_column)
    if len(examined.y) >= LEAST_ROWS and np.ptp(examined.y):
        subjects = subjects or _find_subjects(examined, _SEARCHES, "group" in stated)
        timeline = find_timeline(examined, subjects)
        # In one series, rows agree in whatever changes slowly.
        is_one_series = timeline and timeline.is_one_series and "group" not in stated
        subjects = None if is_one_series and subjects and not subjects.column else subjects
    if saved:  # a model keeps its questions, even if the search has changed since it was saved
        subjects = _as_saved(examined, subjects, stated) if "group" in stated else None
        timeline = timeline if "time" in stated else None

    if "group" in stated and subjects is None:
        raise InputError("A split by group needs a column. Choose the one that names the groups.")
    if "time" in stated and ((column := stated["time"]) is not None or not timeline):
        clock = _own_clock(examined) if column is None else clock_of(frame, column)
        times = clock.read(frame)[examined.rows]
        timeline = Timeline(clock, series_column(examined, times, subjects))
    return Structure(timeline, subjects)


def _named_by(examined: Examined, column: str) -> Subjects:
    """Rows that name no group form one group, since they may belong together."""
    return Subjects(pd.factorize(level_codes(examined.column(column)))[0], column)


def _find_subjects(examined: Examined, searches: Sequence[Search], insist: bool) -> Subjects | None:
    """Whoever `insist`s on a split by group also gets a grouping that may be a coincidence."""
    for search in searches:
        found = [each for each in search(examined) if insist or not each.may_be_rounding]
        if found:  # of classes within schools, the wider grouping is the stricter test
            return min(found, key=lambda each: each.labels.max())
    return None


def _as_saved(
    examined: Examined, found: Subjects | None, splits: Mapping[str, str | None]
) -> Subjects | None:
    column = splits["group"]
    if found is None or found.column != column:
        found = _named_by(examined, column) if column else _find_subjects(examined, _UNMARKED, True)
    return found and replace(found, is_sure=next(iter(splits)) == "group")


def _own_clock(examined: Examined) -> Clock:
    """The table's dates, or a count that runs backwards; or else the order of the rows."""
    frame = examined.table.frame
    clock = next(clocks(frame, examined.target), Clock())
    times = clock.read(frame)
    return clock if clock.is_calendar or times[0] > times[-1] else Clock()
