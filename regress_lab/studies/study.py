"""A table, a dataset from it and a method on that, each able to remember what is computed from it.

The pages, the lessons' answers and the analysis all start here, so they share their results.
"""

import functools
import uuid
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from regress_core import KNN, LWR
from regress_lab.settings import Settings
from regress_lab.studies.cache import SHARED, UPLOAD_TURNS, Cache, size_of
from regress_lab.studies.knobs import affordable_queries
from regress_lab.studies.progress import Watcher, unwatched, watched
from regress_lab.tables.build import build_dataset
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.drawing import Drawing, read_drawing
from regress_lab.tables.generators import Recipe
from regress_lab.tables.limits import MEGABYTE, check_fitted_shape
from regress_lab.tables.table import Table
from regress_lab.workload import SCORED_ROWS

if TYPE_CHECKING:  # the catalogue is slow to import, and a file of one's own does not need it
    from regress_lab.tables.samples import Sample

T = TypeVar("T")
P = ParamSpec("P")
Owner = TypeVar("Owner", "Study", "Setup")
Model = KNN | LWR


@dataclass(frozen=True, eq=False)
class Source:
    """A table, the settings that it opens with, and the cache for what is computed from it."""

    table: Table
    defaults: Settings
    cache: Cache
    key: Hashable
    watcher: Watcher
    sample: "Sample | None" = None  # None for a user's own table
    recipe: Recipe | None = None
    # A saved model's results, by `Dataset.task` and then by step.
    known: Mapping[str, Mapping[Any, Any]] = field(default_factory=dict)

    @classmethod
    def of_table(cls, table: Table, defaults: Settings, watcher: Watcher = unwatched) -> Self:
        """Its results stay in a cache of its own, and go when it does."""
        cache = Cache(32 * MEGABYTE + 6 * size_of(table.frame), UPLOAD_TURNS)
        return cls(table, defaults, cache, uuid.uuid4(), watcher)

    @classmethod
    def of_sample(
        cls, sample: "Sample", watcher: Watcher = unwatched, recipe: Recipe | None = None
    ) -> Self:
        recipe = recipe or sample.recipe if sample.generator else None
        with sample.naming_its_files():
            changed = sample.path and (sample.path, sample.path.stat().st_mtime_ns)
            key = (sample.title, sample.settings, recipe, changed)
            waiting = watched(watcher, "Getting the data")
            table = SHARED.get(key, lambda: sample.load(recipe), waiting)
            # A sample keeps the rows and the split that its lessons and links expect.
            split = sample.settings.split or ("random" if table.is_test is None else "given")
            defaults = replace(sample.settings, split=split, keep_typos=True)
            source = cls(table, defaults, SHARED, key, watcher, sample, recipe)
            source.study()  # a table and its settings may each be sound, and not fit together
        return source

    @property
    def has_published_figures(self) -> bool:
        """Results on the lessons' own files are compared with those, digit by digit."""
        return bool(self.sample and self.sample.downloads)

    def study(self, settings: Settings | None = None) -> "Study":
        settings = settings or self.defaults
        key, waiting = (self.key, settings), watched(self.watcher, "Preparing the rows")
        dataset = self.cache.get(key, lambda: build_dataset(self.table, settings), waiting)
        check_fitted_shape(len(dataset.y), dataset.width)
        return Study(self, dataset, key)


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    dataset: Dataset
    key: Hashable
    hidden_test_rows: int = 0

    @property
    def names(self) -> list[str]:
        return self.dataset.names

    @property
    def test_rows(self) -> int:
        return self.hidden_test_rows or len(self.dataset.test)

    @property
    def drawing(self) -> Drawing | None:
        """The points drawn by hand, if this studies them as they were drawn: y against x."""
        recipe, dataset = self.source.recipe, self.dataset
        is_as_drawn = dataset.target == "y" and dataset.is_curve and not dataset.settings.logged
        return read_drawing(recipe.points)[0] if recipe and recipe.points and is_as_drawn else None

    def select(self, names: Sequence[str]) -> "Study":
        if list(names) == self.names:
            return self
        return replace(self, dataset=self.dataset.select(names), key=(self.key, tuple(names)))

    def without_test_rows(self) -> "Study":
        """With the rows gone, they can choose nothing, and no page can give their error away."""
        if len(self.dataset.test) == 0:
            return self
        dataset = replace(self.dataset, test=self.dataset.test[:0])
        return Study(self.source, dataset, (self.key, "hidden"), len(self.dataset.test))

    def usual(self, method: str) -> "Setup":
        """The method with its default options."""
        sample = self.source.sample
        scale = sample is None or sample.standardise
        return Setup(self, KNN(1, scale=scale) if method == "knn" else LWR(scale=True))

    def remember(self, parts: tuple[Any, ...], compute: Callable[[], T], doing: str) -> T:
        key = (self.key, *map(_as_key, parts))
        return self.source.cache.get(key, compute, watched(self.source.watcher, doing))


@dataclass(frozen=True, eq=False)
class Setup:
    """A method with its options. The model's own k or τ is not used."""

    study: Study
    model: Model
    loss: str = "squared"
    most: int = SCORED_ROWS  # held-out rows, to match those of a costlier setup

    @property
    def scored_rows(self) -> int:
        return min(self.most, affordable_queries(self.dataset, self.model))

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def method(self) -> str:
        return "knn" if isinstance(self.model, KNN) else "lwr"

    def on(self, names: Sequence[str]) -> "Setup":
        return replace(self, study=self.study.select(names))

    def changed(self, **options: Any) -> "Setup":
        return replace(self, model=self.model.clone(**options))

    def remember(self, parts: tuple[Any, ...], compute: Callable[[], T], doing: str) -> T:
        return self.study.remember((self.model, self.loss, self.most, *parts), compute, doing)


def remembered(
    doing: str,
) -> Callable[[Callable[Concatenate[Owner, P], T]], Callable[Concatenate[Owner, P], T]]:
    """Compute a function of a study or a setup once, while its watcher shows `doing`."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(function)
        def once(owner: Study | Setup, *args: Any) -> T:
            return owner.remember((function, *args), lambda: function(owner, *args), doing)

        return once

    return decorate


def _as_key(part: Any) -> Hashable:
    if isinstance(part, np.ndarray):
        return part.tobytes()
    return part if callable(part) else repr(part)
