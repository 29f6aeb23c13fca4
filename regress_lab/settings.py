"""The one record of choices that the pages, the command line and the report share."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["number", "date", "category", "ignore"]
SplitRule = Literal["random", "time", "group", "given"]
ModelChoice = Literal["recommended", "mean", "line", "knn", "lwr", "auto"]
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


@dataclass(frozen=True)
class Settings:
    """How a table becomes a dataset and a model; None leaves a choice to the table."""

    reading: Reading = field(default_factory=Reading)
    target: str | None = None
    roles: tuple[tuple[str, Role], ...] = ()  # only those that the user changed
    logged: tuple[str, ...] = ()
    split: SplitRule | None = None
    split_column: str | None = None  # the time or the group; without one, time is row order
    test_share: float = 0.2
    folds: int | Literal["loo"] = 10
    seed: int = 0
    model: ModelChoice = "recommended"
