"""k-NN's laws, its edges and its refusals."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regress_core import KNN, InputError
from tests.core import knn_oracles as oracles

each_width = pytest.mark.parametrize("width", [1, 3])
each_weighting = pytest.mark.parametrize("weights", ["uniform", "distance"])


@each_width
def test_k_equal_to_n_gives_the_mean_and_a_larger_k_gives_nan_in_a_path(rng, width):
    X, y = rng.normal(size=(20, width)), rng.normal(size=20)
    model = KNN().fit(X, y)
    assert_allclose(model.predict_path(X[:2], [21, 20]), [[np.nan] * 2, [y.mean()] * 2])
    assert_allclose(model.loo_path([19, 20]), [(y.sum() - y) / 19, np.full(20, np.nan)])
    assert np.isnan(model.radius_path(X, [1e30])).all()


@each_width
def test_no_queries_give_no_predictions(rng, width):
    model = KNN().fit(rng.normal(size=(9, width)), np.arange(9))
    assert model.predict(np.empty((0, width))).shape == (0,)
    assert model.loo_path([1, 2], np.arange(0)).shape == (2, 0)


@each_width
@each_weighting
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_the_unit_of_x_changes_nothing(rng, width, weights, scale, unit):
    X, y = rng.integers(-9, 9, (400, width)) / 10, rng.normal(size=400)
    model, ks = KNN(weights=weights, scale=scale), [1, 5, 150]
    expected = model.fit(X, y).predict_path(X[:30] + 0.05, ks)
    assert_allclose(model.fit(X * unit, y).predict_path((X[:30] + 0.05) * unit, ks), expected)


@each_width
@each_weighting
@pytest.mark.parametrize("wild", [1e20, -1e300])
@pytest.mark.parametrize(("n_rows", "ks"), [(300, [1, 2]), (6000, [1, 2000])])
def test_one_wild_row_spoils_no_other_prediction(rng, width, weights, wild, n_rows, ks):
    X, y, queries = rng.normal(size=(n_rows, width)), rng.random(n_rows), rng.random((9, width))
    model = KNN(weights=weights)
    expected = model.fit(X[1:], y[1:]).predict_path(queries, ks)
    X[0, 0] = y[0] = wild
    assert_allclose(model.fit(X, y).predict_path(queries, ks), expected, rtol=1e-9)


def test_a_huge_constant_column_ties_nothing(rng):
    x, y = rng.normal(size=(2, 50))
    X = np.column_stack([x, np.full(50, 1e18)])
    assert_allclose(KNN().fit(X, y).predict_loo(), KNN().fit(x, y).predict_loo())


def test_a_computed_grid_ties_around_zero():
    x = np.linspace(-1, 1, 201)
    assert_allclose(KNN(k=1).fit(x, np.arange(201)).predict_loo()[1:-1], np.arange(1, 200))


def test_thousands_of_columns(rng):
    X, y, queries = rng.normal(size=(60, 2000)), rng.normal(size=60), rng.normal(size=(3, 2000))
    assert_allclose(KNN(k=4).fit(X, y).predict(queries), oracles.path(X, y, queries, [4])[0])


def test_a_tie_among_hundreds_of_distinct_rows_is_shared(rng):
    X, y = np.eye(300), rng.normal(size=300)
    assert_allclose(KNN(k=2).fit(X, y).predict(np.zeros((1, 300))), y.mean())


@each_width
def test_threads_can_share_a_fitted_model(rng, width):
    X, y = np.round(rng.normal(size=(3000, width)), 2), rng.normal(size=3000)
    jobs = [[1, 2, 3], [700], [5, 90]] * 3
    shared = KNN().fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda ks: shared.predict_path(X[:200], ks), jobs))
    for ks, path in zip(jobs, paths, strict=True):
        assert_array_equal(path, KNN().fit(X, y).predict_path(X[:200], ks))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 2.5}, "k must be a whole number, not 2.5"),
        ({"k": "3"}, "k must be a whole number, not '3'"),
        ({"k": True}, "k must be a whole number"),
        ({"k": np.inf}, "k must be a whole number"),
        ({"weights": "gaussian"}, "weights is 'gaussian'. Choose one of 'uniform', 'distance'"),
        ({"scale": "no"}, "scale is 'no'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        KNN(**settings).fit(range(9), range(9))


def test_bad_requests_are_named():
    model = KNN(k=3).fit([1, 2, 4], [1, 2, 3])
    with pytest.raises(InputError, match=r"k is 3.* 2 once one is left out"):
        model.predict_loo()
    with pytest.raises(InputError, match="at least 1, not 0"):
        model.predict_path([1], [1, 0])
    with pytest.raises(InputError, match="positions from 0 to 2"):
        model.loo_path([1], [3])
    with pytest.raises(InputError, match="k is 4"):
        model.set_params(k=4).predict([1])
