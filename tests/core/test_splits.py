from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from regress_core import InputError
from regress_core.splits import forward_folds, random_folds, random_split, time_split

group_sizes = st.lists(st.integers(1, 12), min_size=3, max_size=9)


def labels_of(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


def assert_partition(parts, n):
    assert_array_equal(np.sort(np.concatenate(parts)), np.arange(n))


def test_the_seed_decides_a_split_and_its_folds():
    for make in (
        lambda seed: random_split(50, 0.2, seed=seed),
        lambda seed: random_folds(50, 5, seed=seed)[0],
        lambda seed: random_folds(50, 5, seed=seed, groups=np.arange(50) // 2)[0],
    ):
        assert_array_equal(make(1)[1], make(1)[1])
        assert set(make(1)[1]) != set(make(2)[1])


@pytest.mark.parametrize(("share", "size"), [(0, 0), (0.01, 1), (0.3, 3), (0.99, 9)])
def test_both_sides_get_a_row_unless_the_share_is_zero(share, size):
    for split in (random_split(10, share, seed=0), time_split(np.arange(10), share)):
        assert_partition(split, 10)
        assert len(split[1]) == size


@given(group_sizes, st.floats(0.1, 0.9), st.integers(0, 9))
def test_whole_groups_come_as_near_to_the_share_as_they_can(sizes, share, seed):
    groups, n = labels_of(sizes), sum(sizes)
    training, held_out = random_split(n, share, seed=seed, groups=groups)
    assert_partition([training, held_out], n)
    assert not set(groups[training]) & set(groups[held_out])
    wanted = np.clip(round(n * share), 1, n - 1)
    possible = [sum(some) for count in range(1, len(sizes)) for some in combinations(sizes, count)]
    assert abs(len(held_out) - wanted) == np.abs(possible - wanted).min()


def test_concrete_with_its_repeated_rows_grouped_splits_824_to_206():
    path = Path(__file__).parents[2] / "sample_data" / "concrete.csv"
    X = np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8")[:, :-1]
    groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    assert {len(random_split(1030, 0.2, seed=s, groups=groups)[1]) for s in range(40)} == {206}


@given(group_sizes, st.integers(2, 3), st.booleans())
def test_random_folds_hold_out_each_row_once_and_are_even(sizes, count, grouped):
    n = sum(sizes)
    groups = labels_of(sizes) if grouped else np.arange(n)
    folds = random_folds(n, count, seed=0, groups=groups if grouped else None)
    assert_partition([held_out for _, held_out in folds], n)
    lengths = [len(held_out) for _, held_out in folds]
    assert len(lengths) == count and min(lengths) > 0
    assert np.ptp(lengths) <= np.bincount(groups).max()
    for training, held_out in folds:
        assert_partition([training, held_out], n)
        assert not set(groups[training]) & set(groups[held_out])


@given(group_sizes, st.integers(1, 8))
def test_time_only_runs_forwards(sizes, count):
    times = np.datetime64("2025-01-01") + labels_of(sizes).astype("timedelta64[D]")
    folds = forward_folds(times, min(count, len(sizes) - 1))
    assert_partition([folds[0][0], *(held_out for _, held_out in folds)], len(times))
    for training, held_out in [*folds, time_split(times, 0.3)]:
        assert_array_equal(training, np.flatnonzero(times < times[held_out].min()))
        assert len(training) > 0


def test_forward_blocks_are_even():
    assert [len(block) for _, block in forward_folds(np.arange(60), 5)] == [10] * 5


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: random_split(9, 1, seed=0), "test share is 1"),
        (lambda: random_split(9, 0.2, seed=-1), "seed must be at least 0"),
        (lambda: random_split(3, 0.5, seed=0, groups=list("aaa")), "2 groups, but the data has 1"),
        (lambda: random_split(3, 0.5, seed=0, groups=[1, 2]), "2 values for 3 rows"),
        (lambda: random_split(3, 0.5, seed=0, groups=["a", None, "b"]), "groups must be all"),
        (lambda: random_folds(5, 10, seed=0), "10 rows, but the data has 5"),
        (lambda: random_folds(5, 1, seed=0), "folds must be at least 2"),
        (lambda: time_split([1, np.nan, 3], 0.5), "missing value in times, in row 1"),
        (lambda: time_split([1, 1, 1], 0.5), "2 different times"),
        (lambda: forward_folds([1, 2, 2], 2), "3 different times, but the data has 2"),
    ],
)
def test_impossible_splits_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
