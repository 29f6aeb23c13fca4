import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regress_core import (
    KNN,
    LWR,
    InputError,
    LeastSquares,
    Mean,
    error_curve,
    held_out_error,
    variable_sweep,
)
from regress_core.bias_variance import bias_variance
from regress_core.scoring import LOSSES
from regress_core.splits import forward_folds, random_folds

both_methods = pytest.mark.parametrize(
    ("model", "values"), [(KNN(), [8, 1, 3]), (LWR(), [0.5, 2.0])], ids=["knn", "lwr"]
)


@pytest.fixture
def data(rng):
    X = rng.normal(size=(80, 2))
    y = np.sin(2 * X[:, 0]) + 0.2 * rng.normal(size=80)
    return X[:60], y[:60], (X[60:], y[60:])


def test_the_losses():
    costs = {name: loss(np.array(3.0), np.array(5.0)) for name, loss in LOSSES.items()}
    assert costs == {"squared": 4, "absolute": 2, "target_weighted": 36}


@both_methods
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("cv", [7, "loo"])
def test_a_curve_equals_refitting_at_each_value(data, model, values, loss, cv):
    X, y, test = data
    curve = error_curve(model, X, y, values, cv=cv, test=test, loss=loss, seed=3)
    folds, cost = random_folds(60, 60 if cv == "loo" else cv, seed=3), LOSSES[loss]
    for place, value in enumerate(values):
        one = model.clone(**{model.knob: value})
        held_out = np.hstack([cost(y[b], one.fit(X[a], y[a]).predict(X[b])) for a, b in folds])
        train = cost(y, one.fit(X, y).predict(X)).mean()
        tested = cost(test[1], one.predict(test[0])).mean()
        expected = [train, held_out.mean(), held_out.std(ddof=1) / np.sqrt(60), tested]
        parts = "train", "validation", "validation_se", "test"
        assert_allclose([getattr(curve, part)[place] for part in parts], expected)
        alone = held_out_error(one, X, y, cv=cv, test=test, loss=loss, seed=3)
        assert_allclose([getattr(alone, part) for part in parts], expected)
    assert curve.best == values[curve.validation.argmin()]
    assert type(curve.best) is type(values[0])
    assert curve.sampled is None


@pytest.mark.parametrize("cv", [4, "loo"])
def test_small_blocks_change_nothing_and_report_progress(data, cv, monkeypatch):
    X, y, test = data
    expected, fractions = variable_sweep(KNN(), X, y, [1, 5], cv=cv, test=test), []
    monkeypatch.setattr("regress_core.scoring.BLOCK_CELLS", 14)
    curves = variable_sweep(KNN(), X, y, [1, 5], cv=cv, test=test, progress=fractions.append)
    for part in ("train", "validation", "validation_se", "test"):
        assert_allclose([getattr(c, part) for c in curves], [getattr(c, part) for c in expected])
    assert len(fractions) > 20 and (np.diff(fractions) > 0).all() and fractions[-1] == 1


@both_methods
def test_a_sweep_is_one_curve_a_column(data, model, values):
    X, y, (X_test, y_test) = data
    for column, swept in enumerate(variable_sweep(model, X, y, values, test=(X_test, y_test))):
        alone = error_curve(model, X[:, column], y, values, test=(X_test[:, column], y_test))
        assert_allclose([swept.validation, swept.test], [alone.validation, alone.test])


@pytest.mark.parametrize("sample", [None, 10, 70])
def test_test_rows_choose_nothing(data, sample):
    X, y, _ = data
    without = error_curve(KNN(), X, y, range(1, 30), sample=sample)
    test = np.tile(X, (2, 1)), np.full(120, y.mean())  # these favour a large k
    with_test = error_curve(KNN(), X, y, range(1, 30), sample=sample, test=test)
    assert_allclose(with_test.validation, without.validation)
    assert with_test.best == without.best != with_test.values[with_test.test.argmin()]
    assert without.test is None


def test_test_columns_are_matched_by_name(data):
    X, y, test = data
    frames = [pd.DataFrame(rows, columns=["a", "b"]) for rows in (X, test[0])]
    swapped = error_curve(KNN(), frames[0], y, [3], test=(frames[1][["b", "a"]], test[1]))
    assert swapped.test == error_curve(KNN(), X, y, [3], test=test).test


def test_a_k_that_a_fold_cannot_supply_is_never_best_and_the_models_own_k_is_ignored():
    curve = error_curve(KNN(k=99), range(4), [1, 5, 1, 5], [4.0, 1.0, 2.0], cv="loo")
    assert np.isnan(curve.validation[0]) and curve.train[0] == 4
    assert (curve.best, curve.best_index) == (2, 2)


def test_among_equal_errors_the_first_value_is_best(rng):
    assert error_curve(KNN(), np.zeros(50), rng.normal(size=50), range(1, 40)).best == 1


class FillAndFlag:
    """A preparation that adds a column, and remembers the rows that it learned from."""

    def __init__(self):
        self.seen = []

    def __call__(self, X_train):
        self.seen.append(X_train)
        fill = np.nanmean(X_train, axis=0)
        return lambda X: np.column_stack([np.where(np.isnan(X), fill, X), np.isnan(X[:, 0])])


def test_preparation_is_learned_inside_each_fold(data):
    X, y, _ = data
    X[::7, 0] = np.nan
    folds, errors = random_folds(60, 3, seed=0), []
    for training, held_out in folds:
        transform = FillAndFlag()(X[training])
        fitted = KNN(k=4).fit(transform(X[training]), y[training])
        errors.append((y[held_out] - fitted.predict(transform(X[held_out]))) ** 2)
    curve = error_curve(KNN(), X, y, [4], cv=folds, prepare=FillAndFlag())
    assert_allclose(curve.validation, np.mean(errors))

    prepare = FillAndFlag()
    variable_sweep(KNN(), X, y, [4], cv="loo", prepare=[prepare, None])
    assert_array_equal(prepare.seen, [X[:, :1]])


@pytest.mark.parametrize(("sample", "fitted_rows"), [(8, [60, 50]), (15, [60, 40, 50])])
def test_a_sample_fits_only_the_last_folds_on_all_their_rows(data, sample, fitted_rows):
    X, y, _ = data
    prepare, folds = FillAndFlag(), forward_folds(np.arange(60), 5)
    curve = error_curve(KNN(), X, y, [3], cv=folds, prepare=prepare, sample=sample)
    assert [len(rows) for rows in prepare.seen] == fitted_rows
    assert curve.sampled == sample


@pytest.mark.parametrize("cv", [10, "loo"])
def test_a_sampled_curve_is_near_the_full_one(rng, cv):
    x = np.linspace(0, 9, 5000)
    y = np.sin(x) + x * rng.normal(size=5000)
    full, sampled = (error_curve(KNN(), x, y, [1, 30], cv=cv, sample=m) for m in (5000, 600))
    assert (full.sampled, sampled.sampled) == (None, 600)
    assert (np.abs(sampled.validation - full.validation) < 3 * sampled.validation_se).all()
    assert (sampled.validation_se > 2 * full.validation_se).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"values": []}, "at least one value of k"),
        ({"values": [1, 2.5]}, "whole number"),
        ({"values": [58, 59]}, "k is 58"),
        ({"values": [60], "cv": "loo"}, "No k from 60 to 60"),
        ({"cv": "LOO"}, "cv is 'LOO'"),
        ({"cv": None}, "folds must be a whole number"),
        ({"cv": []}, "at least one fold"),
        ({"cv": [([0, 1], [2]), 5]}, "at least one fold"),
        ({"cv": [([0, 1], [60])]}, "positions from 0 to 59"),
        ({"cv": [([0, 1], [])]}, "hold out no row"),
        ({"loss": "mse"}, "loss is 'mse'"),
        ({"sample": 0}, "sample must be at least 1"),
        ({"test": ([1], [1])}, "test X has 1 columns"),
        ({"test": ([[1, np.nan]], [1])}, "missing value in the test X"),
        ({"test": np.ones((2, 2))}, "must be a pair"),
        ({"y": np.arange(60) * 1e200}, "errors overflow"),
        ({"X": np.where(np.arange(60) == 41, np.nan, 1)}, "missing value in X.* row 41"),
        ({"model": Mean()}, "Mean has no knob"),
    ],
)
def test_bad_options_are_named(data, options, message):
    with pytest.raises(InputError, match=message):
        error_curve(**{"model": KNN(), "X": data[0], "y": data[1], "values": [1]} | options)


def test_the_baselines_share_the_curves_rows(data):
    X, y, test = data
    options = {"test": test, "sample": 12, "cv": "loo"}
    mean, curve = (
        held_out_error(Mean(), X, y, **options),
        error_curve(KNN(), X, y, [59, 60], **options),
    )
    assert_allclose([mean.validation, mean.train], [curve.validation[0], curve.train[1]])
    assert held_out_error(LeastSquares(), X, X[:, 0], **options).validation < 1e-20


def test_knn_variance_is_the_noise_over_k(rng):
    x, ks = rng.uniform(0, 5, 100), np.array([1, 10, 100])
    study = bias_variance(KNN(), x, np.sin, 0.5, ks, repeats=3000)
    assert_allclose(study.variance, 0.25 / ks, rtol=0.1)
    assert_allclose(study.noise, 0.25)
    assert study.bias2[-1] == pytest.approx(np.mean((study.truth - np.sin(x).mean()) ** 2), 0.01)


@both_methods
def test_the_drawn_fits_are_fits_to_noisy_draws(rng, model, values):
    x = np.linspace(0, 5, 30)
    study = bias_variance(model, x, np.sin, 0.3, values, repeats=5, seed=0)
    draws = np.sin(x) + 0.3 * rng.standard_normal((5, 30))
    fits = np.stack([model.clone().fit(x, y).predict_path(study.grid, values) for y in draws], 1)
    assert_allclose(study.fits, fits, atol=1e-9)
    assert_allclose(study.bias2 + study.variance, ((fits - study.truth) ** 2).mean(axis=(1, 2)))


def test_a_gap_in_a_fit_has_no_bias_or_variance():
    study = bias_variance(LWR(kernel="tricube"), [0, 1, 8, 9], np.sin, 0.1, [2, 20])
    assert np.isnan(study.bias2).tolist() == [True, False]
    assert np.isfinite(study.mean_fit[0, 0])
