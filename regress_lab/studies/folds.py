"""Which rows train and which are held out, round by round."""

import math
from dataclasses import dataclass

from regress_lab.studies.study import Study, remembered

MOST_ROUNDS = 12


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


@remembered("Making the folds")
def map_folds(study: Study) -> FoldMap:
    """Of many rounds, some that are evenly spread."""
    dataset = study.dataset
    rows, cv, forward = len(dataset.train), dataset.cv(), dataset.times is not None
    rounds = rows if cv == "loo" else len(cv)
    blocks = []
    for index in range(0, rounds, math.ceil(rounds / MOST_ROUNDS)):
        if cv == "loo":
            fitted, held, start = rows - 1, 1, index
        else:
            fitted, held = map(len, cv[index])
            start = fitted if forward else sum(len(before) for _, before in cv[:index])
        blocks += [
            Block(index + 1, "Train", 0, start),
            Block(index + 1, "Validation", start, held),
            Block(index + 1, "Train", start + held, fitted - start),
            Block(index + 1, "Test", rows, len(dataset.test)),
        ]
    order = "rows, in time order" if forward else "rows, sorted by fold"
    return FoldMap(tuple(block for block in blocks if block.size), rounds, order)


@remembered("Making the folds")
def describe_folds(study: Study) -> str:
    cv, forward = study.dataset.cv(), study.dataset.times is not None
    if cv == "loo":
        return "leave-one-out"
    return f"{len(cv)} {'forward folds' if forward else 'folds'}"


@remembered("Making the folds")
def fewest_fitted_rows(study: Study) -> int:
    """The training rows of the smallest round."""
    cv, rows = study.dataset.cv(), len(study.dataset.train)
    return rows - 1 if cv == "loo" else min(len(fitted) for fitted, _ in cv)
