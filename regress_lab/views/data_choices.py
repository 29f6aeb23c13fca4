"""The choices that turn a table into a dataset, and the `Settings` that they amount to."""

import contextlib
from dataclasses import dataclass, replace
from typing import Any

from regress_core import InputError
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.settings import Role, Settings
from regress_lab.studies.progress import Watcher
from regress_lab.studies.study import Source, Study
from regress_lab.tables.drawing import read_drawing
from regress_lab.tables.generators import Curve, Recipe
from regress_lab.tables.names import find_column
from regress_lab.tables.roles import natural_role
from regress_lab.tables.samples import BUILT_IN, Sample
from regress_lab.views.link import Choice, Link, column_spellings
from regress_lab.wording import counted

DEFAULT_SAMPLE = "concrete"  # what a link means if it names no dataset
CURVE_SAMPLE = "motorcycle"  # one variable, and a shape that any method can be seen to follow
SHORTCUTS = (CURVE_SAMPLE, "stock", "concrete", "weighted", "drawn")  # one press from k-NN and LWR
MOST_FOLDS = 100
# The order of the rows, and whatever time or groups are found in the table.
_NO_COLUMN: dict[str | None, list[str]] = {"": ["none"], None: ["found"]}


@dataclass(frozen=True)
class DataChoices:
    source: Source
    target: Choice[str]
    drop: Choice[list[str]]
    categories: Choice[list[str]]
    log: Choice[list[str]]
    split: Choice[Any]
    by: Choice[Any]
    test: Choice[float]
    folds: Choice[Any]
    seed: Choice[int]
    typos: Choice[bool]  # whether to keep them
    without: Choice[list[int]]  # the numbers of rows that are left out

    @property
    def settings(self) -> Settings:
        kinds, roles = _kinds(self.source), []
        drop, categories = set(self.drop.value), set(self.categories.value)
        for name, suggestion in self.source.table.suggestions.items():
            role = "ignore" if name in drop else "category" if name in categories else kinds[name]
            if role != suggestion.role:
                roles.append((name, role))
        return replace(
            self.source.defaults,
            target=self.target.value,
            roles=tuple(roles),
            logged=tuple(self.log.value),
            split=self.split.value,
            split_column=self.by.value,
            test_share=self.test.value,
            folds=self.folds.value,
            seed=self.seed.value,
            keep_typos=self.typos.value,
            rows_left_out=tuple(self.without.value),
        )


def _kinds(source: Source) -> dict[str, Role]:
    def find() -> dict[str, Role]:
        return {name: natural_role(each.kind) for name, each in source.table.frame.dtypes.items()}

    return source.cache.get((source.key, _kinds), find)


def seed_choice(link: Link, default: int = 0) -> Choice[int]:
    return link.whole("seed", 0, 2**31 - 1, default)


def data_choices(link: Link, source: Source, usual: Settings) -> DataChoices:
    """Read the choices from the link. `usual` is resolved, and holds their defaults."""
    kinds, spell = _kinds(source), column_spellings(source)
    columns = list(kinds)
    numeric = [name for name in columns if kinds[name] == "number"]
    roles = {name: each.role for name, each in source.table.suggestions.items()}
    roles |= {str(find_column(name, columns)): role for name, role in usual.roles}
    target = link.one_of("target", numeric, str(usual.target), spell)
    others = [name for name in columns if name != target.value]

    rules = ["random", "time", "group", *(["given"] if source.table.is_test is not None else [])]
    split = link.one_of("split", rules, usual.split)
    by: list[str | None] = [None]
    if split.value == "time":
        by = [name for name in others if kinds[name] == "date"] + by + [""]
        by += [name for name in others if kinds[name] == "number"]
    elif split.value == "group":
        by = [*sorted(others, key=lambda name: kinds[name] != "category"), None]
    is_usual = split.value == usual.split and usual.split_column in by
    column = usual.split_column if is_usual else by[0]

    counts = link.one_of("folds", [*range(2, MOST_FOLDS + 1), "loo"], usual.folds)
    offered: list[Any] = sorted({2, 3, 5, 10, counts.value} - {"loo"})
    if split.value in ("random", "given"):
        offered.append("loo")
    folds = replace(counts, value=counts.value if counts.value in offered else 10)
    return DataChoices(
        source,
        target,
        link.some_of("drop", columns, [n for n in columns if roles[n] == "ignore"], spell),
        link.some_of("categories", numeric, [n for n in numeric if roles[n] == "category"], spell),
        link.some_of("log", numeric, [n for n in numeric if n in usual.logged], spell),
        split,
        link.one_of("by", by, column, lambda name: _NO_COLUMN.get(name) or spell(name)),
        link.number("test", [0, 0.1, 0.2, 0.3, 0.5], usual.test_share, 0, 0.95),
        replace(folds, limits={"options": offered}),
        seed_choice(link, usual.seed),
        link.flag("typos", usual.keep_typos),
        link.wholes("without", 1, len(source.table.frame), list(usual.rows_left_out)),
    )


@dataclass(frozen=True)
class Visit:
    """The data that a link settles on."""

    study: Study
    choices: DataChoices


def visit_of(link: Link, source: Source) -> Visit:
    """Raises InputError where the choices give no dataset."""
    usual = source.study().dataset.settings
    choices = data_choices(link, source, usual)
    settings = choices.settings
    if source.defaults.split is None and "split" not in link.chosen:
        # The split follows the table's structure, which another target or role can change.
        unsplit = replace(settings, split=None, split_column=None)
        is_usual = unsplit == replace(usual, split=None, split_column=None)
        study = source.study(None if is_usual else unsplit)
        found = study.dataset.settings
        usual = replace(usual, split=found.split, split_column=found.split_column)
        choices = data_choices(link, source, usual)
        if choices.by.value != found.split_column:
            study = source.study(choices.settings)
    else:
        study = source.study(None if settings == usual and source.defaults.split else settings)
    return Visit(study.without_test_rows() if link.flag("hide").value else study, choices)


def usual_data(page: str, link: Link, *, from_home: bool = False) -> str:
    """The dataset where none is named. A visitor who comes from Home gets what suits the page."""
    if page == "lessons" and (from_home or "lesson" in link.chosen):
        files = lesson_files()
        with contextlib.suppress(InputError):  # the page reports a mistake in a lesson's file
            return read_lesson(files[link.one_of("lesson", list(files), 1).value]).data
    draws_a_curve = page in ("knn", "lwr", "validation", "smooth")
    return CURVE_SAMPLE if from_home and draws_a_curve else DEFAULT_SAMPLE


def recipe_choices(link: Link, sample: Sample) -> tuple[Choice[int], Choice[float]]:
    """The rows and the noise of a generated sample."""
    least = 0 if isinstance(sample.generator, Curve) else 1e-6  # a walk is nothing but noise
    offered = [each for each in (0, 0.1, 0.3, 0.5, 1, 2) if each >= least]
    return (
        link.whole("rows", 5, 20_000, sample.recipe.rows),
        link.number("noise", offered, sample.recipe.noise, least, 100),
    )


def open_sample(link: Link, sample: Sample, watcher: Watcher) -> Source:
    if not sample.generator:
        return Source.of_sample(sample, watcher)
    if sample.drawn_in:
        return Source.of_sample(sample, watcher, Recipe(points=_drawn_points(link, sample)))
    rows, noise = recipe_choices(link, sample)
    recipe = Recipe(rows.value, noise.value, seed_choice(link).value)
    return Source.of_sample(sample, watcher, recipe)


def _drawn_points(link: Link, sample: Sample) -> str:
    """Of a damaged drawing, all that can be read is kept."""
    text = link.chosen.get(sample.drawn_in, sample.recipe.points).strip().casefold()
    try:
        drawing, lost = read_drawing(text)
    except InputError as error:
        del link.chosen[sample.drawn_in]
        link.notices.append(f"{error} A starting shape is shown instead.")
        return sample.recipe.points
    if lost:
        text = link.chosen[sample.drawn_in] = drawing.text
        link.notices.append(
            f"The link's drawing is damaged or cut short, and lacks {counted(lost, 'point')}. "
            f"The other {len(drawing.points)} are shown. Ask for the whole link to get them all."
        )
    return text


def sample_study(name: str, beside: Study) -> Study:
    """A built-in sample with its own settings, whatever the link says."""
    return Source.of_sample(BUILT_IN[name], beside.source.watcher).study()
