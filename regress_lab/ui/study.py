"""The data that a visitor is looking at, and cached computations on it."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from regress_core.scoring import Progress
from regress_lab.notation import split_unit
from regress_lab.settings import Settings
from regress_lab.tables.build import build_dataset
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.generators import Recipe
from regress_lab.tables.limits import check_fitted_shape
from regress_lab.tables.samples import BUILT_IN, Sample
from regress_lab.tables.table import Table
from regress_lab.ui.cache import SHARED, Cache

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Source:
    """A table, the settings that it opens with, and the cache for what is computed from it."""

    table: Table
    defaults: Settings
    cache: Cache
    key: Hashable
    sample: Sample | None = None  # None for an upload
    recipe: Recipe | None = None

    def spellings(self, column: str) -> list[str]:
        """How a link names a column. For an upload it writes the position, not the name."""
        position = str(self.table.frame.columns.get_loc(column) + 1)
        short = split_unit(column)[0]
        readable = (
            self.sample
            and len(self.table.frame.columns) <= 50
            and self._short_names().count(short) == 1
            and not ("," in short or short.isdigit() or short.casefold() in ("all", "none"))
        )
        return [short if readable else position, position, column, short]

    def _short_names(self) -> list[str]:
        return [split_unit(column)[0] for column in self.table.frame.columns]

    def study(self, settings: Settings | None = None) -> "Study":
        settings = settings or self.defaults
        key = (self.key, settings)
        with st.spinner("Preparing the rows…", show_time=True):
            dataset = self.cache.get(key, lambda: build_dataset(self.table, settings))
        check_fitted_shape(len(dataset.y), dataset.width)
        return Study(self, dataset, key)


def open_sample(sample: Sample, recipe: Recipe | None = None) -> Source:
    recipe = recipe or sample.recipe if sample.generator else None
    changed = sample.path and (sample.path, sample.path.stat().st_mtime_ns)
    key = (sample.title, sample.settings, recipe, changed)
    with st.spinner("Getting the data…"):
        table = SHARED.get(key, lambda: sample.load(recipe))
    return Source(table, sample.settings, SHARED, key, sample, recipe)


def sample_study(name: str) -> "Study":
    """A built-in sample with its own settings, whatever the visitor has chosen."""
    return open_sample(BUILT_IN[name]).study()


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    dataset: Dataset
    key: Hashable
    hidden_test_rows: int = 0

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.dataset.variables]

    def select(self, names: Sequence[str]) -> "Study":
        if list(names) == self.names:
            return self
        key = (self.key, tuple(names))
        dataset = self.source.cache.get(key, lambda: self.dataset.select(names))
        return replace(self, dataset=dataset, key=key)

    def without_test_rows(self) -> "Study":
        """With the rows gone, no page can give their error away."""
        dataset = replace(self.dataset, test=self.dataset.test[:0])
        return Study(self.source, dataset, (self.key, "hidden"), len(self.dataset.test))

    def compute(self, function: Callable[..., T], *args: Any, doing: str | None = None) -> T:
        """`function(dataset, *args)`, cached. With `doing`, the function takes `progress` too."""

        def run() -> T:
            if doing is None:
                return function(self.dataset, *args)
            return with_progress(lambda progress: function(self.dataset, *args, progress=progress))

        return self.remember((function, *args), run, doing or "Working")

    def remember(
        self, parts: tuple[Any, ...], compute: Callable[[], T], doing: str = "Fitting"
    ) -> T:
        """Cache `compute()` under this study and `parts`."""
        key = (self.key, *map(_as_key, parts))

        def with_spinner() -> T:
            with st.spinner(f"{doing}…", show_time=True):
                return compute()

        return self.source.cache.get(key, with_spinner)


def _as_key(part: Any) -> Hashable:
    if isinstance(part, np.ndarray):
        return part.tobytes()
    return part if callable(part) else repr(part)


def with_progress(work: Callable[[Progress], T]) -> T:
    """Slow work gets a bar across the top of the window."""
    bar, due = st.session_state["progress slot"], time.monotonic() + 0.5

    def report(fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(fraction, 1.0))
            due = time.monotonic() + 0.2

    result = work(report)
    bar.empty()
    return result
