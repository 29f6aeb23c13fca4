"""Every k-NN search against the plain definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from regress_core import KNN
from regress_core.neighbors import many_variables
from tests.core import knn_oracles as oracles

SHAPES = {
    "plain": lambda rng, size: rng.normal(size=size),
    "few values": lambda rng, size: rng.integers(0, 4, size) * 1.0,
    "decimals": lambda rng, size: rng.integers(-40, 40, size) / 10,
    "even steps": lambda rng, size: np.argsort(rng.random(size), axis=0) / 10,
    "near copies": lambda rng, size: (
        rng.integers(1, 9, size) / 10 + rng.integers(9, size=size) / 10
    ),
    "skewed": lambda rng, size: rng.lognormal(0, 3, size),
    "gapped": lambda rng, size: rng.normal(size=size) + 1e4 * rng.integers(0, 2, (size[0], 1)),
    "offset": lambda rng, size: 1.75e9 + rng.integers(0, 600, size) / 10,
    "all equal": lambda rng, size: np.full(size, 0.1),
}
each_shape = pytest.mark.parametrize("shape", SHAPES)
each_weighting = pytest.mark.parametrize("weights", ["uniform", "distance"])


def assert_matches_definition(X, y, queries, ks, weights, scale=False):
    model = KNN(int(ks[0]), weights=weights, scale=scale).fit(X, y)
    scales = np.where(scale & (np.ptp(X, axis=0) > 0), (X - X[0]).std(axis=0), 1)
    options = {"by_distance": weights == "distance", "scales": scales}
    rows = np.arange(len(X))[:: -(len(X) // 6 + 1)]
    close = {"rtol": 1e-9, "atol": 1e-11}
    expected = oracles.path(X, y, queries, ks, **options)
    assert_allclose(model.predict_path(queries, ks), expected, **close)
    assert_allclose(model.influence(queries) @ y, expected[0], **close)
    radii = oracles.radius_path(X, queries, ks, scales=scales)
    assert_allclose(model.radius_path(queries, ks), radii, **close)
    left_out = oracles.loo_path(X, y, rows, ks, **options)
    assert_allclose(model.loo_path(ks, rows), left_out, **close)
    both = model.training_paths(ks, rows)
    assert_allclose(both, [oracles.path(X, y, X[rows], ks, **options), left_out], **close)
    if X.shape[1] == 1:
        counts = [np.count_nonzero(oracles.weights(X, q, ks[0], **options)) for q in queries]
        assert model.count_path(queries, ks)[0].tolist() == counts


def draw(rng, shape, n_rows, width):
    points = SHAPES[shape](rng, (n_rows + 6, width))
    return points[6:], rng.normal(size=n_rows), np.vstack([points[:8], points[:1] + 1000.5])


@each_shape
@each_weighting
@pytest.mark.parametrize("width", [1, 2, 7])
@pytest.mark.parametrize("ks", [[1, 2, 3, 4, 5], [9, 2, 2], [40, 1, 130], [299, 7]], ids=str)
def test_paths_match_the_definition(rng, shape, weights, width, ks):
    assert_matches_definition(*draw(rng, shape, 300, width), ks, weights)


@each_shape
@pytest.mark.parametrize("width", [1, 3])
def test_scaled_paths_match_the_definition(rng, shape, width):
    X, y, queries = draw(rng, shape, 300, width)
    units = [1, 1024, 1 / 64][:width]
    assert_matches_definition(X * units, y, queries * units, [1, 2, 12], "distance", scale=True)


@pytest.mark.slow
@each_shape
@each_weighting
@pytest.mark.parametrize("width", [1, 4])
def test_wide_neighbourhoods_match_the_definition(rng, shape, weights, width):
    assert_matches_definition(*draw(rng, shape, 12_000, width), [3, 700, 6000, 11_999], weights)


@each_shape
@each_weighting
def test_the_tree_matches_the_definition(rng, shape, weights, monkeypatch):
    monkeypatch.setattr(many_variables, "tree_pays", lambda *sizes: True)
    assert_matches_definition(*draw(rng, shape, 500, 2), [1, 4, 11], weights)


@each_weighting
@each_shape
@pytest.mark.parametrize(
    ("width", "ks"), [(1, [1, 2, 6, 7]), (1, [5, 9]), (1, [3, 90]), (2, [1, 6]), (9, [1, 6])]
)
def test_every_row_at_once_matches_the_definition(rng, shape, weights, width, ks):
    X, y, _ = draw(rng, shape, 13_000 if width == 1 else 2500, width)
    model = KNN(weights=weights).fit(X, y)
    rows = rng.choice(len(X), 12)
    expected = oracles.loo_path(X, y, rows, ks, by_distance=weights == "distance")
    assert_allclose(model.loo_path(ks)[:, rows], expected, atol=1e-11)


@given(
    points=arrays(
        int, st.tuples(st.integers(5, 40), st.integers(1, 3)), elements=st.integers(-5, 5)
    ),
    offset=st.sampled_from([0, 2.2, 2025, -1e6]),
    weights=st.sampled_from(["uniform", "distance"]),
    data=st.data(),
)
def test_any_small_grid_matches_the_definition(points, offset, weights, data):
    points = offset + points / 10
    X, queries = points[3:], points[:4]
    ks = data.draw(st.lists(st.integers(1, len(X) - 1), min_size=1, max_size=4))
    assert_matches_definition(X, np.cos(np.arange(len(X))), queries, ks, weights)


@each_shape
@each_weighting
@pytest.mark.parametrize("width", [1, 5])
def test_the_order_of_rows_and_columns_changes_nothing(rng, shape, weights, width):
    X, y, queries = draw(rng, shape, 400, width)
    rows, columns = rng.permutation(len(X)), rng.permutation(width)
    model = KNN(weights=weights, scale=True)
    shuffled = model.clone().fit(X[rows][:, columns], y[rows])
    ks = [1, 2, 5, 20]
    expected = model.fit(X, y).predict_path(queries, ks)
    assert_allclose(shuffled.predict_path(queries[:, columns], ks), expected, atol=1e-12)
    assert_allclose(shuffled.loo_path(ks), model.loo_path(ks)[:, rows], atol=1e-12)
