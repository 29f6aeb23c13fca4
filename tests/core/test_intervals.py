from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regress_core import KNN, LWR, AutoLocal, InputError, Intervals, LeastSquares, Mean

MOTORCYCLE = Path(__file__).parents[2] / "sample_data" / "motorcycle.csv"
MODELS = [KNN(k=15), LWR(tau=0.3), Mean(), LeastSquares(), AutoLocal()]


def fanning(rng, n_rows):
    """The noise grows with column 1, which has no part in the signal."""
    X = rng.random((n_rows, 3))
    return X, np.sin(3 * X[:, 0]) + rng.normal(size=n_rows) * (0.1 + 2 * X[:, 1])


def covered(model, X, y, level=0.9):
    low, high = model.predict_interval(X, level)
    return (low <= y) & (y <= high)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_intervals_hold_their_share_in_quiet_and_noisy_parts(rng, model):
    model, (X, y) = model.clone().fit(*fanning(rng, 1500)), fanning(rng, 4000)
    inside, noisy = covered(model, X, y), X[:, 1] > 0.5
    assert 0.88 < inside.mean() < 0.93
    assert abs(inside[noisy].mean() - inside[~noisy].mean()) < 0.08
    assert 0.46 < covered(model, X, y, 0.5).mean() < 0.54


@pytest.mark.parametrize("model", [KNN(k=9), LWR(tau=1.5), AutoLocal()], ids=repr)
def test_motorcycle_intervals_widen_after_the_impact(model):
    time, acceleration = np.loadtxt(MOTORCYCLE, delimiter=",", skiprows=1).T
    low, high = model.fit(time, acceleration).predict_interval([6, 32])
    calm, shaken = high - low
    assert shaken > 3 * calm


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_equal_rows_do_not_give_their_errors_away(rng, model):
    x = rng.integers(3, size=4000)
    y = 3 * x + rng.normal(size=4000)
    assert 0.87 < covered(model.clone().fit(x[:1000], y[:1000]), x[1000:], y[1000:]).mean() < 0.93


@pytest.mark.slow
def test_tuning_on_many_columns_does_not_narrow_the_intervals(rng):
    X, y = rng.normal(size=(1080, 1000)), rng.normal(size=1080)
    assert covered(AutoLocal().fit(X[:80], y[:80]), X[80:], y[80:]).mean() > 0.82


def test_calibration_is_done_once_for_each_fit_and_setting(rng, monkeypatch):
    calls, loo_path = [], LWR.loo_path
    monkeypatch.setattr(LWR, "loo_path", lambda *args: calls.append(1) or loo_path(*args))
    X, y = fanning(rng, 100)
    model = LWR().fit(X, y)
    first = np.array(model.predict_interval(X))
    model.predict_interval(X[:3], level=0.5)
    assert len(calls) == 1
    assert_allclose(model.fit(X, 10 * y).predict_interval(X), 10 * first)
    model.set_params(tau=0.2).predict_interval(X)
    assert len(calls) == 3


def test_a_callers_own_predictions_set_the_width_and_gaps_are_skipped():
    y = np.arange(21.0)
    intervals = Intervals(y, y, np.where(y < 2, np.nan, 1))  # the errors are 1 to 19
    assert_allclose(intervals.around([3], [100], 0.9), [[82], [118]])


def test_a_row_that_a_kernel_cannot_reach_is_skipped():
    x = np.append(np.arange(10.0), 100)
    low, high = LWR(tau=3, kernel="tricube").fit(x, np.sin(x)).predict_interval([4])
    assert low < np.sin(4) < high


def test_a_constant_target_has_no_width():
    assert_allclose(Mean().fit(np.arange(50), np.full(50, 3)).predict_interval([1]), 3)


@pytest.mark.parametrize("level", [0, 1, 90, np.nan, "0.9", None])
def test_a_bad_level_is_named(level):
    with pytest.raises(InputError, match="level is"):
        Mean().fit([1, 2, 3], [1, 2, 4]).predict_interval([1], level)


def test_no_held_out_prediction_is_an_error():
    with pytest.raises(InputError, match="held-out predictions"):
        Intervals([1, 2], [1, 2], [np.nan, np.nan])


def test_a_level_that_the_rows_cannot_support_is_refused():
    model = Mean().fit(np.arange(12), np.arange(12))
    with pytest.raises(InputError, match="needs 999 held-out rows, but there are 12"):
        model.predict_interval([1], 0.999)
