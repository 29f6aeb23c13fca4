"""The choices that turn a table into a dataset, and the `Settings` that they amount to."""

from dataclasses import dataclass, replace
from typing import Any

from regress_lab.settings import Role, Settings
from regress_lab.studies.study import Source
from regress_lab.tables.names import find_column
from regress_lab.ui.controls.choice import Choice, column_spellings, number, one_of, some_of, whole
from regress_lab.ui.visitor import address

MOST_FOLDS = 100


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

    @property
    def settings(self) -> Settings:
        frame, roles = self.source.table.frame, []
        drop, categories = set(self.drop.value), set(self.categories.value)
        for name, suggestion in self.source.table.suggestions.items():
            role = _natural_role(frame[name].dtype.kind)
            role = "ignore" if name in drop else "category" if name in categories else role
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
        )


def _natural_role(kind: str) -> Role:
    return "number" if kind in "biuf" else "date" if kind == "M" else "category"


def seed_choice(default: int = 0) -> Choice[int]:
    return whole("seed", 0, 2**31 - 1, default)


def data_choices(source: Source, usual: Settings) -> DataChoices:
    """Read the choices from the address. `usual` is resolved, and holds their defaults."""
    frame, spell = source.table.frame, column_spellings(source)
    columns = list(frame.columns)
    kinds = {name: _natural_role(dtype.kind) for name, dtype in frame.dtypes.items()}
    numeric = [name for name in columns if kinds[name] == "number"]
    roles = {name: each.role for name, each in source.table.suggestions.items()}
    roles |= {str(find_column(name, columns)): role for name, role in usual.roles}
    target = one_of("target", numeric, str(usual.target), spell)
    others = [name for name in columns if name != target.value]

    rules = ["random", "time", "group", *(["given"] if source.table.is_test is not None else [])]
    split = one_of("split", rules, usual.split)
    by: list[str | None] = [None]
    if split.value == "time":
        by = [name for name in others if kinds[name] == "date"] + by
        by += [name for name in others if kinds[name] == "number"]
    elif split.value == "group":
        by = [*sorted(others, key=lambda name: kinds[name] != "category")]
    column = (
        usual.split_column if split.value == usual.split and usual.split_column in by else by[0]
    )

    counts = one_of("folds", [*range(2, MOST_FOLDS + 1), "loo"], usual.folds)
    offered: list[Any] = sorted({2, 3, 5, 10, counts.value} - {"loo"})
    if split.value in ("random", "given"):
        offered.append("loo")
    folds = replace(counts, value=counts.value if counts.value in offered else 10)
    return DataChoices(
        source,
        target,
        some_of("drop", columns, [n for n in columns if roles[n] == "ignore"], spell),
        some_of("categories", numeric, [n for n in numeric if roles[n] == "category"], spell),
        some_of("log", numeric, [n for n in numeric if n in usual.logged], spell),
        split,
        one_of("by", by, column, spell),
        number("test", [0, 0.1, 0.2, 0.3, 0.5], usual.test_share, 0, 0.95),
        replace(folds, limits={"options": offered}),
        seed_choice(usual.seed),
    )


def adopt(source: Source, settings: Settings) -> None:
    """Make stored settings the visitor's choices. Raises InputError where they do not fit."""
    resolved = source.study(settings).dataset.settings
    kept = {key: text for key, text in address.chosen().items() if key in ("data", "rows", "noise")}
    address.update(kept, forget=(*address.DATASET_KEYS, "seed"))
    parts = [
        part for part in vars(data_choices(source, resolved)).values() if isinstance(part, Choice)
    ]
    address.update({part.key: part.spell(part.value) for part in parts} | {"model": settings.model})
