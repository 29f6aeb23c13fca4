from pathlib import Path

import numpy as np
import pytest

from regress_core import FarFromData, InputError

CONCRETE = Path(__file__).parents[2] / "sample_data" / "concrete.csv"


def test_concrete_aged_a_century_is_far_and_ordinary_mixes_are_not(rng):
    X = rng.permutation(np.loadtxt(CONCRETE, delimiter=",", skiprows=1, encoding="utf-8"))[:, :-1]
    far, new = FarFromData().fit(X[:700]), X[700:]
    assert far.flag(new).mean() <= 0.05
    new[:, 7] = 36_500
    assert far.flag(new).all()


@pytest.mark.parametrize("shape", [(500, 1), (500, 8), (300, 300), (30_000, 3)])
@pytest.mark.parametrize("draw", ["normal", "lognormal", "poisson"])
@pytest.mark.parametrize("copies", [1, 2])
def test_few_ordinary_rows_are_flagged(rng, shape, draw, copies):
    X, new = (getattr(rng, draw)(size=size) for size in (shape, (1000, shape[1])))
    assert FarFromData().fit(np.tile(X, (copies, 1))).flag(new).mean() <= 0.06


def test_an_unseen_combination_of_ordinary_values_is_far(rng):
    X = rng.random((300, 1)) + rng.normal(0, 0.02, (300, 2))
    assert FarFromData().fit(X).flag([[0.5, 0.5], [0.1, 0.9]]).tolist() == [False, True]


def test_one_odd_value_is_not_drowned_by_many_columns(rng):
    query = np.full((1, 500), 0.5)
    far = FarFromData().fit(rng.random((200, 500)))
    assert not far.flag(query)
    query[0, 7] = 1.5
    assert far.flag(query)


@pytest.mark.parametrize("X", [[5], [5, 5, 5], [5, 6], [5, 1e-300, 6]])
def test_tiny_tables_and_huge_queries(X):
    assert FarFromData().fit(X).flag([5, 1e300, -1e300]).tolist() == [False, True, True]


def test_the_wrong_number_of_columns_is_named():
    with pytest.raises(InputError, match="3 columns"):
        FarFromData().fit(np.eye(2)).flag(np.eye(3))
