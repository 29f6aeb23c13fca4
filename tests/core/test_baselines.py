import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from regress_core import InputError, LeastSquares, Mean


@pytest.mark.parametrize("n_rows", [10, 5000])
def test_least_squares_equals_scikit_learn(rng, n_rows):
    X, y = rng.normal(size=(n_rows, 3)) * [1, 100, 0.01] + 5, rng.normal(size=n_rows)
    ours, theirs = LeastSquares().fit(X, y), LinearRegression().fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


@pytest.mark.parametrize(("offset", "unit"), [(1.75e12, 1), (0, 1e300), (0, 1e-300)])
def test_no_offset_or_unit_changes_the_fit(rng, offset, unit):
    X, y = rng.integers(0, 50, (40, 2)), rng.normal(size=40)
    moved = X * [unit, 1] + [offset, 0]
    expected = LeastSquares().fit(X, y).predict(X)
    assert_allclose(LeastSquares().fit(moved, y).predict(moved), expected, atol=1e-12)


@pytest.mark.parametrize("offset", [0, 273.15, 1.75e9])
def test_collinear_and_constant_columns_add_nothing(rng, offset):
    x, y = rng.normal(size=(2, 30))
    X = np.column_stack([x, 1.8 * x + offset, np.full(30, 1e18)])
    alone, together = LeastSquares().fit(x, y), LeastSquares().fit(X, y)
    assert_allclose(together.predict(X), alone.predict(x), atol=1e-6)
    assert_allclose(together.predict_loo(), alone.predict_loo(), atol=1e-6)
    assert_allclose(together.coef_, alone.coef_ * [1 / 2, 1 / 3.6, 0], atol=1e-6)


def test_with_every_x_equal_the_line_is_the_mean():
    assert LeastSquares().fit([0.1] * 3, [1, 2, 6]).predict([9]) == 3


@pytest.mark.parametrize("shape", [(2, 1), (12, 3)])
def test_leave_one_out_of_a_row_that_alone_decides_a_slope(rng, shape):
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    X[1:, 0] = 0
    refits = [
        LeastSquares().fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0]
        for i in range(len(y))
    ]
    assert_allclose(LeastSquares().fit(X, y).predict_loo(), refits)


def test_leave_one_out_with_more_columns_than_rows(rng):
    X, y = rng.normal(size=(8, 2000)), rng.normal(size=8)
    Z = X / X.std(axis=0)
    refits = [
        LinearRegression().fit(np.delete(Z, i, 0), np.delete(y, i)).predict(Z[[i]])[0]
        for i in range(8)
    ]
    assert_allclose(LeastSquares().fit(X, y).predict_loo(), refits)


@pytest.mark.parametrize("model", [Mean(), LeastSquares()], ids=repr)
def test_one_row_cannot_be_left_out(model):
    assert model.fit([1], [4]).predict([2]) == 4
    with pytest.raises(InputError, match="at least 2 training rows"):
        model.predict_loo()
