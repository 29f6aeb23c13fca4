"""Which rows train and which are held out, round by round."""

from dataclasses import dataclass
from itertools import islice

from regress_lab.tables.dataset import Dataset

MOST_ROUNDS = 20


@dataclass(frozen=True)
class Block:
    round: int
    part: str  # "Train", "Validation" or "Test"
    start: int
    size: int


@dataclass(frozen=True)
class FoldMap:
    """The rows are laid side by side, in the order in which they are held out."""

    blocks: tuple[Block, ...]
    rounds: int
    order: str


def map_folds(dataset: Dataset) -> FoldMap:
    rows, cv = len(dataset.train), dataset.cv()
    if cv == "loo":
        rounds, sizes = rows, [(rows - 1, 1)] * min(rows, MOST_ROUNDS)
    else:
        rounds, sizes = len(cv), [(len(fit), len(held)) for fit, held in islice(cv, MOST_ROUNDS)]
    forward = dataset.times is not None
    blocks, start = [], 0
    for number, (fitted, held) in enumerate(sizes, 1):
        start = fitted if forward else start
        blocks += [
            Block(number, "Train", 0, start),
            Block(number, "Validation", start, held),
            Block(number, "Train", start + held, fitted - start),
            Block(number, "Test", rows, len(dataset.test)),
        ]
        start += held
    order = "rows, in time order" if forward else "rows, sorted by fold"
    return FoldMap(tuple(block for block in blocks if block.size), rounds, order)


def describe_folds(dataset: Dataset) -> str:
    cv = dataset.cv()
    if cv == "loo":
        return "leave-one-out"
    return f"{len(cv)} {'forward folds' if dataset.times is not None else 'folds'}"


def fewest_fitted_rows(dataset: Dataset) -> int:
    """The training rows of the smallest round."""
    cv = dataset.cv()
    return len(dataset.train) - 1 if cv == "loo" else min(len(fitted) for fitted, _ in cv)
