"""What every model promises about its input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from regress_core import KNN, LWR, FarFromData, InputError, Intervals, LeastSquares, Mean


@pytest.fixture(params=[KNN(k=3), LWR(), Mean(), LeastSquares()], ids=lambda m: type(m).__name__)
def model(request):
    return request.param.clone()


@pytest.fixture
def examples(rng):
    return rng.normal(size=(20, 2)), rng.normal(size=20)


def test_predictions_are_influence_times_y(model, examples):
    X, y = examples
    weights = model.fit(X, y).influence(X + 0.1)
    assert_allclose(weights.sum(axis=1), 1)
    assert_allclose(weights @ y, model.predict(X + 0.1))


def test_leave_one_out_matches_refitting(model, examples):
    X, y = examples
    refits = [model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(20)]
    assert_allclose(model.fit(X, y).predict_loo(), refits)
    assert_allclose(model.predict_loo(np.array([7, 2])), [refits[7], refits[2]])


@pytest.mark.parametrize("width", [1, 2])
def test_changing_the_callers_arrays_changes_nothing(model, examples, width):
    X, y = np.sort(examples[0][:, :width], axis=0), examples[1]
    expected = model.clone().fit(X, y).predict_loo()
    model.fit(X, y)
    X[:], y[:] = 0, 0
    assert_array_equal(model.predict_loo(), expected)


def test_data_frame_columns_are_matched_by_name(model, examples):
    frame = pd.DataFrame(examples[0], columns=["age", "dose"])
    model.fit(frame, examples[1])
    assert_allclose(model.predict(frame[["dose", "age"]]), model.predict(examples[0]))
    with pytest.raises(InputError, match=r"columns are .*'weight'.* fitted on .*'dose'"):
        model.predict(frame.rename(columns={"dose": "weight"}))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "0 row"),
        (np.empty((3, 0)), [1, 2, 3], "0 feature"),
        ([1, 2, 3], [1, 2], r"y has shape \(2,\), but X has 3 rows"),
        ([1, 2, 3], np.ones((3, 2)), r"y has shape \(3, 2\)"),
        (np.ones((3, 2, 2)), [1, 2, 3], "Reshape"),
        ([[1, 2], [3], [4]], [1, 2, 3], "X must hold numbers only"),
        (["a", "b", "c"], [1, 2, 3], "X must hold numbers only"),
        ([1, 2, 3j], [1, 2, 3], "Complex"),
        (np.arange(3).astype("datetime64[D]"), [1, 2, 3], "dates"),
        (sparse.eye(3), [1, 2, 3], "sparse"),
        ([1, np.inf, 3], [1, 2, 3], "missing value in X.* row 1"),
        (np.ma.masked_equal([1, 2, 3], 3), [1, 2, 3], "missing value in X.* row 2"),
        ([1, 2, 3], pd.Series([1, None, 3], dtype="Int64"), "missing value in y.* row 1"),
        (np.arange(1e4), np.full(10_000, 1e305), r"y holds 1e\+305.* limit of ±1e\+303"),
        ([1, 2, 1e308], [1, 2, 3], r"1e\+308 in row 2, beyond the limit"),
    ],
)
def test_bad_data_is_named(model, X, y, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, y)


def test_use_before_fitting_is_named(model):
    for use in (lambda: model.predict([1]), lambda: model.influence([1]), model.predict_loo):
        with pytest.raises(InputError, match="not fitted"):
            use()


def test_a_refused_fit_leaves_the_model_unfitted(examples):
    model = KNN(k=5).fit(*examples)
    with pytest.raises(InputError, match="k is 5"):
        model.fit([1, 2], [1, 2])
    with pytest.raises(InputError, match="not fitted"):
        model.predict([1])


def test_an_unknown_setting_is_named(model):
    for change in (model.set_params, model.clone):
        with pytest.raises(InputError, match="no setting 'n_neighbors'"):
            change(n_neighbors=3)


def test_a_constant_target_scores_one_or_zero(model, examples):
    X, constant = examples[0], np.full(20, 0.1)
    assert model.fit(X, constant).score(X, constant) == 1
    assert model.score(X, constant + 1) == 0


def test_the_score_has_no_unit(model, examples):
    X, y = examples
    expected = model.fit(X, y).score(X, y)
    assert model.fit(X, y * 1e250).score(X, y * 1e250) == pytest.approx(expected, abs=1e-9)


def test_a_used_model_can_be_pickled(model, examples):
    expected = model.fit(*examples).predict_loo()
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_loo(), expected)


def test_the_names_of_scikit_learn_work(model, examples):
    X, y = examples
    assert not hasattr(model.fit(X, y), "feature_names_in_")
    assert_array_equal(model.predict(X=X), model.predict(queries=X))
    frame = pd.DataFrame(X, columns=["age", "dose"])
    assert model.fit(frame, y).feature_names_in_.tolist() == ["age", "dose"]


@pytest.mark.parametrize(
    ("model", "change", "wrong"),
    [(KNN(k=3), {"scale": True, "k": 2}, {"k": 99}), (LWR(), {"degree": 0, "tau": 2}, {"tau": 0})],
)
def test_a_change_after_fitting_applies_whole_or_not_at_all(model, change, wrong, examples):
    X, y = examples[0] * [1, 3], examples[1]
    expected = model.clone(**change).fit(X, y).predict(X)
    assert_array_equal(model.fit(X, y).set_params(**change).predict(X), expected)
    with pytest.raises(InputError):
        model.set_params(scale=False, **wrong)
    assert_array_equal(model.predict(X), expected)


def test_intervals_and_far_flags_match_columns_by_name(rng):
    frame = pd.DataFrame({"a": rng.random(400), "b": 50 + rng.random(400)})
    swapped, y = frame[["b", "a"]], frame.a * rng.normal(size=400)
    assert not FarFromData().fit(frame).flag(swapped).any()
    intervals = Intervals(frame, y, 0 * y)
    assert_array_equal(intervals.around(swapped, 0 * y), intervals.around(frame, 0 * y))
