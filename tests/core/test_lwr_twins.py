"""Each of LWR's fast paths against a slow twin, on data that is hard in different ways."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from regress_core import LWR
from regress_core.kernels import KERNELS, Kernel
from regress_core.local_fit import (
    many_variables,
    neighbourhoods,
    one_variable,
    range_moments,
    terms,
)
from tests.core.lwr_oracles import exact_fit, plain_fit

CONCRETE = Path(__file__).parents[2] / "sample_data/concrete.csv"
SHAPES = {
    "normal": lambda z: z,
    "tied": lambda z: np.round(8 * z) / 8,
    "skewed": lambda z: np.exp(2 * z),
    "gapped": lambda z: np.tanh(z) + 5 * np.sign(z),
    "offset": lambda z: z + 1.75e9,
    "mostly zero": lambda z: np.maximum(z - 0.5, 0),
}
each_shape = pytest.mark.parametrize("shape", SHAPES)
each_kernel = pytest.mark.parametrize("kernel", KERNELS)
each_degree = pytest.mark.parametrize("degree", [0, 1, 2])


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-9)


def examples(rng, shape, size):
    z = rng.normal(size=size)
    return SHAPES[shape](z), np.sin(3 * z.reshape(len(z), -1)[:, 0]) + rng.normal(size=len(z))


@pytest.mark.slow
@each_shape
@each_kernel
@each_degree
@pytest.mark.parametrize("neighbors", [None, 30])
def test_one_variable_matches_exact_arithmetic(shape, kernel, degree, neighbors, rng):
    x, y = examples(rng, shape, 120)
    options = {"kernel": kernel, "degree": degree, "neighbors": neighbors}
    model = LWR(**options).fit(x, y)
    taus = np.array([0.31, 1.1, 300]) * (1 if neighbors else x.std())
    queries = np.r_[np.linspace(x.min() - x.std() / 2, x.max(), 4), x[0]]
    expected = np.array([[exact_fit(x, y, q, tau, **options) for q in queries] for tau in taus])
    predictions, slopes = model.line_path(queries, taus)
    assert_close(predictions, expected[..., 0])
    has_width = model.radius_path(queries, taus) > 0
    assert_close(slopes[has_width, 0], expected[has_width, 1])

    rows = [1, x.argmax()]
    rests = [(np.delete(x, row), np.delete(y, row), x[row]) for row in rows]
    expected = [[exact_fit(*rest, tau, **options)[0] for rest in rests] for tau in taus]
    assert_close(model.loo_path(taus)[:, rows], expected)


@given(
    x=st.lists(st.integers(0, 24), min_size=1, max_size=8),
    query=st.integers(-30, 70),
    tau=st.sampled_from([0.45, 1, 5]),
    degree=st.integers(0, 2),
)
def test_weights_that_underflow_still_set_the_fit(x, query, tau, degree):
    y = np.cos(np.arange(len(x)))
    expected, _ = exact_fit(x, y, query / 2, tau, degree=degree, digits=2500)
    model = LWR(tau, degree=degree).fit(x, y)
    assert_close(model.predict([query / 2]), expected)
    assert_close(model.influence([query / 2]) @ y, expected)


@pytest.mark.parametrize("degree", [1, 2])
def test_a_light_row_outweighs_two_that_differ_by_rounding(degree):
    x, y = [0.3, 0.1 + 0.2, 1.3, 1.35, 1.4], [1, 2, 5, 3, 4]
    expected, _ = exact_fit(x, y, 0.35, 0.09, degree=degree)
    assert_close(LWR(0.09, degree=degree).fit(x, y).predict([0.35]), expected)


def test_a_tight_cluster_at_the_kernels_edge(rng):
    x, y = 1e-9 * rng.normal(size=1500) + np.arange(1500) // 750, rng.normal(size=1500)
    queries, tau = x[-200:], 1 + 2e-9
    expected = [
        exact_fit(x, y, query, tau, kernel="tricube", digits=90)[0] for query in queries[:8]
    ]
    assert_close(LWR(tau, kernel="tricube").fit(x, y).predict(queries)[:8], expected)


def everything(x, y, **options):
    model, taus = LWR(scale=True, **options).fit(x, y), np.geomspace(0.003, 20, 9)
    queries = np.r_[np.linspace(x.min() - x.std(), x.max() + x.std(), 25), x[:10]]
    predictions, slopes = model.line_path(queries, taus)
    rises = slopes[..., 0] * x.std() * np.minimum(taus, 1)[:, None]
    return np.c_[predictions, rises, model.loo_path(taus, np.r_[:10, x.argmin(), x.argmax()])]


@each_shape
@each_kernel
@each_degree
@pytest.mark.parametrize("neighbors", [None, 300])
def test_fast_sums_and_proxies_match_plain_windows(
    shape, kernel, degree, neighbors, rng, monkeypatch
):
    x, y = examples(rng, shape, 3000)
    options = {"kernel": kernel, "degree": degree, "neighbors": neighbors}
    monkeypatch.setattr(range_moments, "MOST_LEAVES", 500)  # several points to a leaf
    fast = everything(x, y, **options)
    monkeypatch.setattr(one_variable, "FEW_POINTS", len(x))
    by_proxies = everything(x, y, **options)
    monkeypatch.setattr(one_variable, "MANY_POINTS", len(x))
    plain = everything(x, y, **options)
    assert_close(fast, plain)
    assert_close(by_proxies, plain)


@each_kernel
@each_degree
def test_fast_sums_serve_the_bulk_of_the_data(kernel, degree, rng, monkeypatch):
    """A guard that refused every fit would pass the other tests."""
    monkeypatch.setattr(one_variable.OneVariable, "_gather", lambda *_: ())
    model = LWR(kernel=kernel, degree=degree).fit(*examples(rng, "normal", 40_000))
    assert np.isfinite(model.predict_path(np.linspace(-2, 2, 50), [0.02, 0.3, 20, 1e9])).all()


def test_a_new_kernel_needs_only_its_entry(rng, monkeypatch):
    monkeypatch.setitem(KERNELS, "triweight", Kernel(powers=(2, 3)))
    x, y = examples(rng, "normal", 500)
    queries = np.linspace(-1, 1, 20)
    weights = np.maximum(1 - (x - queries[:, None]) ** 2, 0) ** 3
    predictions = LWR(1, degree=0, kernel="triweight").fit(x, y).predict(queries)
    assert_close(predictions, weights @ y / weights.sum(axis=1))


@each_shape
@each_kernel
@each_degree
@pytest.mark.parametrize("more", [{}, {"neighbors": 25}, {"scale": True, "ridge": 0.01}], ids=str)
def test_several_variables_match_the_svd(shape, kernel, degree, more, rng):
    X, y = examples(rng, shape, (150, 3))
    X = np.c_[X, X[:, 0], np.full(150, 7.0)]  # a copy and a constant
    options = {"kernel": kernel, "degree": degree} | more
    model, taus = LWR(**options).fit(X, y), [0.07, 0.3, 1.1, 40]
    queries = np.r_[X[:3] + 0.05, X[3:5] + 2]
    expected = [[plain_fit(X, y, q, tau, **options) for q in queries] for tau in taus]
    assert_close(model.predict_path(queries, taus), expected)
    assert_close(model.predict_path(queries, taus[2:]), expected[2:])  # distances by a product
    expected = [[plain_fit(X, y, X[i], tau, out=i, **options) for i in range(4)] for tau in taus]
    assert_close(model.loo_path(taus)[:, :4], expected)


@pytest.mark.parametrize("tau", [0.03, 0.1, 0.3, 2])
def test_concrete_stays_tame_and_matches_the_svd(tau, rng):
    table = rng.permutation(np.loadtxt(CONCRETE, delimiter=",", skiprows=1))
    X, y, queries, actual = table[:824, :-1], table[:824, -1], table[824:, :-1], table[824:, -1]
    predictions = LWR(tau, scale=True).fit(X, y).predict(queries)
    assert_close(predictions, [plain_fit(X, y, query, tau, scale=True) for query in queries])
    assert np.mean((predictions - actual) ** 2) < actual.var()


@pytest.mark.parametrize(("size", "degree"), [((9000, 3), 2), ((12, 2000), 1), ((300, 90), 1)])
def test_tall_and_wide_tables_match_the_svd(size, degree, rng, monkeypatch):
    for module in (many_variables, neighbourhoods, terms):
        monkeypatch.setattr(module, "MEMORY", 2**15)  # no terms are kept, and blocks are small
    X, y = examples(rng, "normal", size)
    queries, taus = X[:5] + 0.1, np.array([0.05, 0.3, 1]) * np.sqrt(size[1])
    expected = [[plain_fit(X, y, q, tau, degree=degree) for q in queries] for tau in taus]
    assert_close(LWR(degree=degree).fit(X, y).predict_path(queries, taus), expected)


@each_kernel
@pytest.mark.parametrize("shape", ["normal", "tied", "gapped", "offset"])
@pytest.mark.parametrize("more", [{}, {"neighbors": 20, "degree": 2}, {"robust": True}], ids=str)
def test_queries_that_skip_far_rows_match_the_svd(shape, kernel, more, rng, monkeypatch):
    monkeypatch.setattr(neighbourhoods, "MEMORY", 2**13)  # many small blocks of queries
    X, y = examples(rng, shape, (700, 2))
    y[::9] += 50 * ("robust" in more)
    model, taus = LWR(kernel=kernel, **more).fit(X, y), [0.03, 0.08, 0.13] if not more else [1.13]
    options = {"kernel": kernel, "row_weights": model.row_weights()} | more
    options.pop("robust", None)
    blocks = model._fitter.space.blocks(X, np.array([0.13]), None)
    assert np.median([len(around.rows) for _, around in blocks]) < 0.8 * len(X)

    rows, queries = np.r_[:20, X.argmax(axis=0)], X + rng.normal(0, 0.1, X.shape)
    expected = [[plain_fit(X, y, q, tau, **options) for q in queries[rows]] for tau in taus]
    assert_close(model.predict_path(queries, taus)[:, rows], expected)
    expected = [[plain_fit(X, y, X[i], tau, out=i, **options) for i in rows] for tau in taus]
    assert_close(model.loo_path(taus)[:, rows], expected)


def test_tabulated_weights_are_the_exponential(rng):
    rates, r = np.geomspace(1, 1e-12, 30), np.r_[0, np.inf, 10 ** rng.uniform(-20, 16, 5000)]
    weights = neighbourhoods._tabulated_decays(rates)(r)
    assert_allclose(weights, np.exp(-np.outer(rates, r)), rtol=1e-12, atol=1e-18)


@pytest.mark.parametrize("degree", [1, 2])
def test_indicators_and_nearly_equal_columns_match_the_svd(degree, rng):
    z, kinds = rng.normal(size=(900, 3)), rng.integers(4, size=900)
    X, y = np.c_[np.eye(4)[kinds], z[:, :2], z[:, 0] + z[:, 2] / 500], np.sin(z[:, 0]) + kinds
    options, taus = {"degree": degree, "scale": True}, [0.4, 0.6, 0.9, 2, 20]
    expected = [[plain_fit(X[9:], y[9:], q, tau, **options) for q in X[:9]] for tau in taus]
    assert_close(LWR(**options).fit(X[9:], y[9:]).predict_path(X[:9], taus), expected)
