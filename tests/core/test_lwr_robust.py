"""The robust fits: Cleveland's against statsmodels, and the default against a fit without typos."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from regress_core import LWR, InputError
from regress_core.kernels import KERNELS
from tests.core.lwr_oracles import kernel_weight

MOTORCYCLE = Path(__file__).parents[2] / "sample_data/motorcycle.csv"
TYPOS = [5, 60, 117]
CLEAN = {
    "normal": lambda rng, x: np.sin(9 * x) + rng.normal(size=len(x)),
    "uneven": lambda rng, x: np.sin(9 * x) + rng.normal(size=len(x)) * (0.02 + 3 * x**3),
    "exponential": lambda rng, x: x + rng.exponential(size=len(x)),
    "lognormal": lambda rng, x: np.exp(x + rng.normal(size=len(x))),
    "counts": lambda rng, x: rng.poisson(0.1 + 3 * x**2),
    "rare events": lambda rng, x: rng.random(len(x)) < 0.06 * x,
    "mostly zero": lambda rng, x: (rng.random(len(x)) < 0.2) * rng.exponential(size=len(x)),
    "a jump": lambda rng, x: (x > 0.5) + 0.01 * rng.normal(size=len(x)),
}


def with_typos(rng, columns=1, rows=200):
    X = rng.uniform(size=(rows, columns))
    y = 5 + np.sin(4 * X[:, 0]) + X[:, -1] + 0.2 * rng.normal(size=rows)
    y[TYPOS] *= [10, -1, 100]
    return X, y


# With 25 neighbours, the first round leaves a window with no weight. statsmodels then gives tied
# rows the y of whichever comes first, so that case is compared without ties.
@pytest.mark.parametrize(("neighbors", "decimals"), [(25, 12), (60, 2), (60, 12), (200, 2)])
def test_lowess_is_that_of_statsmodels(neighbors, decimals, rng):
    peers = pytest.importorskip("statsmodels.nonparametric.smoothers_lowess")
    X, y = with_typos(rng)
    x = X[:, 0].round(decimals)
    model = LWR(1, kernel="tricube", neighbors=neighbors, robust="lowess").fit(x, y)
    expected = peers.lowess(y, x, frac=neighbors / len(y), return_sorted=False)
    assert_allclose(model.predict(x), expected, rtol=1e-8)
    assert not model.row_weights()[TYPOS].any()


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("degree", [0, 1, 2])
def test_the_default_is_the_fit_without_the_typos(columns, kernel, degree, rng):
    X, y = with_typos(rng, columns)
    model, taus = LWR(degree=degree, kernel=kernel, robust=True).fit(X, y), [0.5, 2]
    assert np.flatnonzero(model.row_weights() == 0).tolist() == TYPOS
    clean = model.clone(robust=False).fit(np.delete(X, TYPOS, 0), np.delete(y, TYPOS))
    assert_allclose(model.predict_path(X, taus), clean.predict_path(X, taus), rtol=1e-7)
    left_out = model.loo_path(taus)
    assert_allclose(np.delete(left_out, TYPOS, 1), clean.loo_path(taus), rtol=1e-7)
    assert_allclose(left_out[:, TYPOS], clean.predict_path(X[TYPOS], taus), rtol=1e-7)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize(("kernel", "tau"), [("gaussian", 0.08), ("gaussian", 1), ("tricube", 0.5)])
def test_lowess_is_weighted_least_squares(columns, kernel, tau, rng):
    X, y = with_typos(rng, columns)
    model = LWR(tau, kernel=kernel, robust="lowess").fit(X, y)

    def fit_at(row, own_share):
        weights = kernel_weight(kernel, np.linalg.norm(X - X[row], axis=1) / tau)
        weights[row] *= own_share
        root = np.sqrt(weights * model.row_weights())
        terms = np.c_[np.ones(len(y)), X - X[row]]
        return np.linalg.lstsq(terms * root[:, None], y * root)[0][0]

    rows = np.arange(12)
    assert_allclose(model.predict(X[rows]), [fit_at(row, 1) for row in rows])
    assert_allclose(model.predict_loo(rows), [fit_at(row, 0) for row in rows])
    assert_allclose(model.influence(X[rows]) @ y, model.predict(X[rows]))


def test_each_tau_of_a_path_has_its_own_lowess_weights(rng):
    X, y = with_typos(rng)
    model, taus = LWR(robust="lowess").fit(X, y), [0.05, 0.3, 0.05]
    expected = [model.clone(tau=tau).fit(X, y).predict(X) for tau in taus]
    assert_allclose(model.predict_path(X, taus), expected)


@pytest.mark.parametrize("noise", CLEAN)
def test_clean_rows_keep_their_mean(noise, rng):
    x = rng.uniform(size=20_000)
    y, grid = CLEAN[noise](rng, x).astype(float), np.linspace(0, 1, 21)
    plain, robust = (LWR(0.1, robust=each).fit(x, y).predict(grid) for each in (False, True))
    assert np.abs(robust - plain).mean() < 0.03 * y.std()


def test_no_row_of_the_motorcycle_data_is_discounted():
    x, y = np.loadtxt(MOTORCYCLE, delimiter=",", skiprows=1).T
    assert LWR(robust=True).fit(x, y).row_weights().all()


@given(
    st.integers(1, 60), st.integers(1, 30), st.sampled_from([True, "lowess"]), st.integers(0, 99)
)
def test_the_order_of_rows_does_not_matter(rows, distinct, robust, seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(distinct, size=rows), rng.standard_cauchy(rows).round(1)
    order = rng.permutation(rows)
    first, second = (LWR(3, robust=robust).fit(x[i], y[i]) for i in (slice(None), order))
    assert_allclose(first.predict(x), second.predict(x), atol=1e-6)


def test_all_rows_count_unless_asked(rng):
    X, y = with_typos(rng)
    assert_array_equal(LWR().fit(X, y).row_weights(), 1)
    with pytest.raises(InputError, match="robust is 'huber'"):
        LWR(robust="huber").fit(X, y)
