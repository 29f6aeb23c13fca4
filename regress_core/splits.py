"""Seeded ways to hold rows out: at random, by group, or in time order."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regress_core.checks import InputError, Rows, as_count

Fold = tuple[Rows, Rows]  # training rows, held-out rows


@dataclass(frozen=True, eq=False)
class Folds(Sequence[Fold]):
    """Folds made on demand from one label a row.

    Fold i holds out the rows labelled i. It trains on all the others or, if `forward`, on those
    with a smaller label; the rows labelled −1 are then never held out.
    """

    labels: NDArray[np.int32]
    size: int
    forward: bool = False

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        label = range(self.size)[index]
        if isinstance(label, range):
            return [self[each] for each in label]
        training = self.labels < label if self.forward else self.labels != label
        return np.flatnonzero(training), np.flatnonzero(self.labels == label)


def seeded(seed: int) -> np.random.Generator:
    return np.random.default_rng(as_count(seed, "seed", least=0))


def random_split(n: int, test_share: float, *, seed: int, groups: ArrayLike | None = None) -> Fold:
    """Hold out round(n · test_share) rows, or as near to that as whole groups can come.

    >>> [len(rows) for rows in random_split(1030, 0.2, seed=0)]
    [824, 206]
    """
    wanted = _test_size(as_count(n, "The number of rows"), test_share)
    group, sizes = _shuffled_groups(n, groups, seed)
    held_out = np.cumsum(sizes) <= wanted
    if sizes[held_out].sum() != wanted:
        _require(2, len(sizes), "A test split", "groups")
        _exchange_groups(held_out, sizes, wanted)
    return np.flatnonzero(~held_out[group]), np.flatnonzero(held_out[group])


def random_folds(n: int, count: int, *, seed: int, groups: ArrayLike | None = None) -> Folds:
    """Hold out each row once, in `count` folds of about equal size that keep groups whole."""
    count = as_count(count, "The number of folds", least=2)
    group, sizes = _shuffled_groups(as_count(n, "The number of rows"), groups, seed)
    _require(count, len(sizes), f"Making {count} folds", "rows" if groups is None else "groups")
    if groups is None:
        return Folds(group.astype(np.int32) % count, count)
    # Largest first, each group joins the emptiest fold; equal groups are dealt out together.
    labels, filled = np.empty(len(sizes), np.int32), np.zeros(count, np.intp)
    largest_first = np.argsort(-sizes, kind="stable")
    for run in np.split(largest_first, np.flatnonzero(np.diff(sizes[largest_first])) + 1):
        size = sizes[run[0]]
        turns = filled[:, None] + size * np.arange(_rounds(filled, size, len(run)))
        labels[run] = np.argsort(turns, axis=None, kind="stable")[: len(run)] // turns.shape[1]
        filled += size * np.bincount(labels[run], minlength=count)
    return Folds(labels[group], count)


def _rounds(filled: Rows, size: int, n_groups: int) -> int:
    """The most of `n_groups` equal groups that the emptiest fold can be dealt."""
    return min(n_groups, int(np.ptp(filled)) // size + n_groups // len(filled) + 2)


def time_split(times: ArrayLike, test_share: float) -> Fold:
    """Hold out the latest rows. Equal times stay on one side."""
    moment, sizes = _ranks(times, "times")
    wanted = _test_size(len(moment), test_share)
    if wanted == 0:
        return np.arange(len(moment)), np.arange(0)
    _require(2, len(sizes), "A split in time", "different times")
    later = len(moment) - np.cumsum(sizes)[:-1]
    held_out = moment > np.argmin(np.abs(later - wanted))
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def forward_folds(times: ArrayLike, count: int) -> Folds:
    """Cut time into `count` + 1 blocks; each fold trains on the past and holds out the next.

    >>> [(past.tolist(), block.tolist()) for past, block in forward_folds([1, 2, 2, 3], 2)]
    [([0], [1, 2]), ([0, 1, 2], [3])]
    """
    count = as_count(count, "The number of folds")
    moment, sizes = _ranks(times, "times")
    _require(count + 1, len(sizes), f"Making {count} forward folds", "different times")
    steps = np.arange(1, count + 1)
    cuts = np.searchsorted(np.cumsum(sizes) - sizes / 2, steps * len(moment) / (count + 1))
    # Push the cuts apart, so that a much repeated time leaves no block empty.
    cuts = steps + np.maximum.accumulate(np.clip(cuts - steps, 0, len(sizes) - count - 1))
    labels = np.searchsorted(cuts, np.arange(len(sizes)), side="right") - 1
    return Folds(labels.astype(np.int32)[moment], count, forward=True)


def _test_size(n: int, test_share: float) -> int:
    if not isinstance(test_share, Real) or not 0 <= test_share < 1:
        raise InputError(f"The test share is {test_share!r}. Choose at least 0 and less than 1.")
    if test_share == 0:
        return 0
    _require(2, n, "A test split", "rows")
    return min(max(round(n * test_share), 1), n - 1)


def _require(needed: int, available: int, job: str, things: str) -> None:
    if available < needed:
        raise InputError(
            f"{job} needs at least {needed} {things}, but the data has {available}. "
            "Choose another way to hold rows out, or add data."
        )


def _ranks(values: ArrayLike, name: str) -> tuple[Rows, Rows]:
    """Each row's rank among the distinct values, and how many rows have each rank."""
    array = np.asarray(values)
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}. Give one value for each row.")
    try:
        if (missing := np.flatnonzero(array != array)).size:
            raise InputError(f"There is a missing value in {name}, in row {missing[0]}. Fill it.")
        _, ranks, sizes = np.unique(array, return_inverse=True, return_counts=True)
    except TypeError as error:
        raise InputError(f"{name} must be all numbers, all dates or all text: {error}.") from error
    return ranks, sizes


def _shuffled_groups(n: int, groups: ArrayLike | None, seed: int) -> tuple[Rows, Rows]:
    """Each row's group and each group's size, with the groups numbered at random."""
    if groups is None:
        return seeded(seed).permutation(int(n)), np.ones(int(n), np.intp)
    ranks, sizes = _ranks(groups, "groups")
    if len(ranks) != n:
        raise InputError(f"groups has {len(ranks)} values for {n} rows. Give one for each row.")
    group = seeded(seed).permutation(len(sizes))[ranks]
    return group, np.bincount(group)


def _exchange_groups(held_out: NDArray[np.bool_], sizes: Rows, wanted: int) -> None:
    """Move groups across, small moves first, until the held-out size is nearest to `wanted`.

    This is subset sum. Equal groups move in bundles of 1, 2, 4, …, which can make any number.
    """
    changes = np.where(held_out, -sizes, sizes)
    bundles = []
    for change in np.unique(changes):
        alike = np.flatnonzero(changes == change)
        bundles += np.split(alike, 2 ** np.arange(1, len(alike).bit_length()) - 1)
    bundles.sort(key=lambda bundle: sizes[bundle].sum())

    start = sizes[held_out].sum()
    reached = np.arange(sizes.sum() + 1) == start
    last_move = np.zeros(len(reached), np.intp)
    for move, bundle in enumerate(bundles):
        new = np.roll(reached, changes[bundle].sum()) & ~reached
        last_move[new] = move
        reached |= new
        if reached[wanted]:
            break

    possible = np.flatnonzero(reached[1:-1]) + 1  # neither side may be empty
    size = possible[np.argmin(np.abs(possible - wanted))]
    while size != start:
        bundle = bundles[last_move[size]]
        held_out[bundle] = ~held_out[bundle]
        size -= changes[bundle].sum()


def sample_rows(rows: Rows, most: int, *, seed: int = 0) -> Rows:
    """All the rows, or a seeded sample of `most` of them in rising order."""
    if len(rows) <= most:
        return rows
    return np.sort(seeded(seed).choice(rows, most, replace=False))
