"""What must hold for LWR on any data, and what it refuses."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from regress_core import LWR, InputError
from regress_core.kernels import KERNELS
from tests.core.lwr_oracles import kernel_weight

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_model = pytest.mark.parametrize(
    "model",
    [
        LWR(0.6, degree=0),
        LWR(0.3),
        LWR(0.8, degree=2),
        LWR(0.5, neighbors=9, scale=True),
        LWR(0.7, degree=2, ridge=0.05, scale=True),
        LWR(1, kernel="tricube", neighbors=25, degree=2),
        LWR(2.5, kernel="epanechnikov"),
    ],
    ids=repr,
)


@pytest.fixture(params=[1, 3], ids="{} columns".format)
def data(request, rng):
    X = rng.uniform(-2, 2, (90, request.param)).round(1)
    return X, np.sin(2 * X).sum(axis=1) + rng.normal(0, 0.2, 90), X[:12] * 0.9 + 0.03


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("tau", [1e9, 1e300])
def test_a_huge_tau_is_least_squares(kernel, tau, data):
    X, y, queries = data
    line = np.linalg.lstsq(np.c_[np.ones(len(X)), X], y)[0]
    intercepts, slopes = LWR(tau, kernel=kernel).fit(X, y).local_line(queries)
    assert_close(np.c_[intercepts, slopes], np.tile(line, (len(queries), 1)))


def test_degree_two_finds_a_parabola_and_its_tangent(data):
    X, _, queries = data
    model = LWR(0.7, degree=2).fit(X, X[:, 0] * X.sum(axis=1))
    gradients = np.tile(queries[:, :1], X.shape[1])
    gradients[:, 0] += queries.sum(axis=1)
    intercepts, slopes = model.local_line(queries)
    assert_close(slopes, gradients)
    assert_close(intercepts, -queries[:, 0] * queries.sum(axis=1))


@each_model
def test_leave_one_out_is_refitting(model, data):
    X, y, _ = data
    model = model.clone(scale=False, ridge=0)  # those two keep the full data's deviations
    expected = [
        model.clone().fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(20)
    ]
    assert_close(model.fit(X, y).predict_loo()[:20], expected)
    assert_close(model.predict_loo(np.array([7, 2, 7])), np.take(expected, [7, 2, 7]))


@each_model
def test_influence_gives_the_prediction(model, data):
    X, y, queries = data
    influence = model.fit(X, y).influence(queries)
    assert_close(influence @ y, model.predict(queries))
    assert_close(influence.sum(axis=1), 1)


@each_model
def test_kernel_weights_follow_the_distances_and_the_radius(model, data):
    X, y, queries = data
    distances = np.linalg.norm((queries[:, None] - X) / model.fit(X, y).scales_, axis=2)
    radii = model.tau * (np.sort(distances)[:, model.neighbors - 1] if model.neighbors else 1)
    assert_close(model.radius_path(queries, [model.tau])[0], radii)
    weights = kernel_weight(model.kernel, (distances.T / radii).T)
    assert_close(model.kernel_weights(queries), weights / weights.max(axis=1, keepdims=True))


@each_model
@pytest.mark.parametrize(("unit", "offset"), [(1, 2020), (1e-306, 0), (86400, 1e9), (1e300, 0)])
def test_offsets_and_units_change_nothing(model, unit, offset, data):
    X, y, queries = data
    moved = model.clone(tau=model.tau * (1 if model.scale or model.neighbors else unit))
    predictions = moved.fit(X * unit + offset, y * unit).predict(queries * unit + offset)
    assert_close(predictions / unit, model.fit(X, y).predict(queries))


@each_model
def test_shuffling_rows_and_columns_changes_nothing(model, data, rng):
    X, y, queries = data
    rows = rng.permutation(len(X))
    shuffled = model.clone().fit(X[rows, ::-1], y[rows])
    assert_close(shuffled.predict(queries[:, ::-1]), model.fit(X, y).predict(queries))
    assert_close(shuffled.predict_loo(), model.predict_loo()[rows])


def test_ridge_shrinks_the_slopes_only(data):
    X, y, queries = data
    flat = LWR(0.5, degree=0).fit(X, y).predict(queries)
    assert_close(LWR(0.5, degree=2, ridge=1e14).fit(X, y).predict(queries), flat)
    x = X[:, 0]
    _, slopes = LWR(1e9, ridge=1).fit(x, y).local_line([0])
    assert_close(slopes, np.polyfit(x, y, 1)[0] / 2)


@pytest.mark.parametrize("columns", [1, 2])
def test_an_empty_kernel_is_a_gap_in_a_path_and_an_error_elsewhere(columns):
    X, queries = np.zeros((3, columns)), np.zeros((2, columns))
    X[:, 0], queries[:, 0] = [0.1, 0.3, 0.7], [0.12, 0.2]  # two rows on the second's edge
    model = LWR(0.1, kernel="tricube").fit(X, [1, 2, 3])
    predictions, slopes = model.line_path(queries, [0.1])
    assert_close(predictions, [[1, np.nan]])
    assert_close(slopes[..., 0], [[0, np.nan]])
    assert_array_equal(model.kernel_weights(queries), [[1, 0, 0], [0, 0, 0]])
    for method in (model.predict, model.influence, model.local_line):
        with pytest.raises(InputError, match="no training row around query 1"):
            method(queries)
    with pytest.raises(InputError, match="no training row around left-out row 0"):
        model.predict_loo()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("columns", [1, 2])
def test_a_radius_of_zero_gives_the_mean_of_the_rows_at_the_query(kernel, columns):
    X = np.tile([[5.0], [5], [5], [6], [9]], columns)
    model = LWR(kernel=kernel, neighbors=2).fit(X, [1, 2, 6, 50, 70])
    assert_close(model.predict(X[:1]), 3)
    assert_close(model.predict_loo(np.arange(3)), [4, 3.5, 1.5])


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("far", [1e3, 1e20, 1e300])
def test_a_far_query_follows_the_nearest_row(columns, far):
    X = np.tile(np.arange(40.0)[:, None], columns)
    model = LWR(degree=0).fit(X, X[:, 0] ** 2)
    assert_close(model.predict(np.tile([[far], [-far]], columns)), [39**2, 0])


@settings(max_examples=300)
@given(
    table=arrays(
        float,
        st.tuples(st.integers(2, 5) | st.just(40), st.integers(2, 4)),
        elements=st.integers(-9, 9),
    ),
    x_unit=st.sampled_from([1e-300, 1, 1e299]),
    y_unit=st.sampled_from([1e-300, 1, 1e280]),
    model=st.builds(
        LWR,
        degree=st.integers(0, 2),
        kernel=st.sampled_from(list(KERNELS)),
        neighbors=st.sampled_from([None, 1]),
        ridge=st.sampled_from([0, 0.1]),
        scale=st.booleans(),
    ),
)
def test_extremes_give_finite_results(table, x_unit, y_unit, model):
    X, y = table[:, 1:] * x_unit, table[:, 0] * y_unit
    taus, queries = [1e-300, 1e-9, 1, 1e300], np.r_[X, X[:1] + x_unit / 3, X[:1] + 1e4 * x_unit]
    paths = np.c_[model.fit(X, y).predict_path(queries, taus), model.loo_path(taus)]
    may_be_empty = np.isnan(paths) & KERNELS[model.kernel].ends
    assert (np.isfinite(paths) | may_be_empty).all()
    assert np.isfinite(paths[:, : len(X)]).all()
    assert_close(model.influence(X) @ table[:, 0], paths[2, : len(X)] / y_unit)


def test_a_fit_beyond_the_largest_number_is_refused():
    with pytest.raises(InputError, match="beyond the largest number"):
        LWR().fit([0, 1], [0, 1e300]).predict([1e300])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tau": 0}, "tau must be positive"),
        ({"tau": np.nan}, "tau"),
        ({"tau": "wide"}, "tau"),
        ({"tau": [1, 2]}, "tau"),
        ({"degree": 3}, "degree is 3"),
        ({"degree": 2}, "degree 2 on 21 variables"),
        ({"kernel": "box"}, "kernel is 'box'"),
        ({"neighbors": 0}, "neighbors"),
        ({"neighbors": 2.5}, "neighbors"),
        ({"neighbors": 22}, "only 21 training rows"),
        ({"ridge": -1}, "ridge is -1"),
        ({"ridge": None}, "ridge is None"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        LWR(**options).fit(np.eye(21), np.arange(21))


def test_leave_one_out_needs_enough_other_rows():
    with pytest.raises(InputError, match="at least 2 rows"):
        LWR().fit([1], [1]).predict_loo()
    with pytest.raises(InputError, match="only 2 other rows"):
        LWR(neighbors=3).fit([1, 2, 3], [1, 2, 3]).predict_loo()


@each_model
def test_no_queries_give_no_results(model, data):
    X, y, _ = data
    model.fit(X, y)
    assert model.predict(X[:0]).shape == (0,)
    assert model.influence(X[:0]).shape == model.kernel_weights(X[:0]).shape == (0, len(X))
    assert model.radius_path(X[:0], [1]).shape == (1, 0)
    assert model.predict_path(X, []).shape == (0, len(X))


@each_model
def test_a_fitted_model_can_be_shared_between_threads_and_pickled(model, data):
    X, y, _ = data
    taus = np.geomspace(3, 0.02, 16)
    expected = model.clone().fit(X, y).loo_path(taus)
    model.fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        assert_close(np.concatenate(list(pool.map(model.loo_path, taus[:, None]))), expected)
    assert_close(pickle.loads(pickle.dumps(model)).loo_path(taus), expected)
