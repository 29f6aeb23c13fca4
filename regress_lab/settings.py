"""The one record of choices that the pages, the command line and the report share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, get_args

from regress_core import InputError
from regress_core.engine import as_count, check_choice

Role = Literal["number", "date", "category", "ignore"]
SplitRule = Literal["random", "time", "group", "given"]
ModelChoice = Literal["recommended", "mean", "last", "season", "line", "knn", "lwr", "auto"]
SPLIT_NAMES = {
    "random": "At random",
    "time": "In time order",
    "group": "By group",
    "given": "As the file gives it",
}


@dataclass(frozen=True)
class Reading:
    """Overrides for the reader; None leaves a choice to it."""

    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: int | None = None  # counted from 1; 0 means no header
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None  # whether 01/02/2024 is in February
    missing_codes: tuple[float, ...] | None = None  # numbers that stand for a gap, such as -999

    def __post_init__(self) -> None:
        for name in "separator", "encoding", "sheet":
            _check_type(self, name, str | None, "text")
        _check_type(self, "day_first", bool | None, "True or False")
        if self.decimal is not None:
            check_choice(self.decimal, "decimal", (".", ","))
        if self.header_row is not None:
            _store(self, "header_row", as_count(self.header_row, "header_row", least=0))
        if self.missing_codes is not None:
            _store_list(self, "missing_codes", Real, "numbers, such as [-999]")


@dataclass(frozen=True)
class Settings:
    """How a table becomes a dataset and a model; None leaves a choice to the table."""

    reading: Reading = field(default_factory=Reading)
    target: str | None = None
    roles: tuple[tuple[str, Role], ...] = ()  # only those that the user changed
    logged: tuple[str, ...] = ()
    split: SplitRule | None = None
    split_column: str | None = None  # the time or the group; "" is the order of the rows
    test_share: float = 0.2
    folds: int | Literal["loo"] = 10
    seed: int = 0
    model: ModelChoice = "recommended"
    keep_typos: bool = False  # whether to fit rows whose target looks mistyped
    rows_left_out: tuple[int, ...] = ()  # counted from 1, below the header

    def __post_init__(self) -> None:
        _check_type(self, "reading", Reading, "a Reading")
        _check_type(self, "keep_typos", bool, "True or False")
        for name in "target", "split_column":
            _check_type(self, name, str | None, "a column's name")
        _store_list(self, "logged", str, "names, such as ['price']")
        _store_list(self, "rows_left_out", Real, "row numbers, such as [7]")
        _store(
            self, "rows_left_out", tuple(sorted({as_count(n, "A row") for n in self.rows_left_out}))
        )
        self._store_roles()
        if self.split is not None:
            check_choice(self.split, "split", get_args(SplitRule))
        check_choice(self.model, "model", get_args(ModelChoice))
        if not isinstance(self.test_share, Real) or not 0 <= self.test_share < 1:
            raise InputError(
                f"The test share is {self.test_share!r}. Choose one from 0 up to, but not, 1."
            )
        if self.folds != "loo":
            _store(self, "folds", as_count(self.folds, "folds, unless it is 'loo',", least=2))
        _store(self, "seed", as_count(self.seed, "seed", least=0))

    def _store_roles(self) -> None:
        given: Any = self.roles
        _store(self, "roles", list(given.items()) if isinstance(given, Mapping) else given)
        _store_list(self, "roles", tuple | list, "pairs, such as [('site', 'category')]")
        for pair in self.roles:
            if len(pair) != 2 or not isinstance(pair[0], str):
                raise InputError(f"roles holds {pair!r}. Give a column's name and its role.")
            check_choice(pair[1], f"The role of {pair[0]!r}", get_args(Role))
        _store(self, "roles", tuple(map(tuple, self.roles)))


def _check_type(record: object, name: str, kind: Any, wanted: str) -> None:
    if not isinstance(value := getattr(record, name), kind):
        raise InputError(f"{name} is {value!r}. Give {wanted}.")


def _store_list(record: object, name: str, kind: Any, wanted: str) -> None:
    """As a tuple, since settings are the keys of caches."""
    items = getattr(record, name)
    if not isinstance(items, tuple | list) or not all(isinstance(each, kind) for each in items):
        raise InputError(f"{name} is {items!r}. Give a list of {wanted}.")
    _store(record, name, tuple(items))


def _store(record: object, name: str, value: object) -> None:
    object.__setattr__(record, name, value)
