from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from regress_core import AutoLocal, InputError, LeastSquares
from tests.core.test_scikit_learn import DELIBERATE

CONCRETE = Path(__file__).parents[2] / "sample_data" / "concrete.csv"


def curved(rng, n_rows):
    """Columns 0 and 1 interact, column 2 is skewed, and the last two are useless."""
    X = rng.random((n_rows, 5))
    X[:, 2], X[:, 4] = rng.lognormal(size=n_rows), X[:, 4] > 0.5
    return X, 3 * np.sin(5 * X[:, 0] * X[:, 1]) + np.log(X[:, 2]) + rng.normal(0, 0.2, n_rows)


def mse(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def test_it_nears_the_noise_and_says_which_columns_matter(rng):
    model = AutoLocal().fit(*curved(rng, 400))
    assert mse(model, *curved(rng, 1000)) < 1.5 * 0.2**2
    assert model.logged_.tolist() == [False, False, True, False, False]
    assert model.importances_.sum() == pytest.approx(1)
    assert model.importances_[:3].min() > 0.1
    assert 0 <= model.importances_[3:].max() < 0.01


@pytest.mark.parametrize("noise", [0.02, 3])
@pytest.mark.parametrize("draw", ["normal", "exponential"])
def test_it_loses_little_to_a_line_on_linear_data(rng, noise, draw):
    X = getattr(rng, draw)(size=(1300, 5))
    y = X @ np.arange(5) + rng.normal(0, noise, 1300)
    ours, line = (model.fit(X[:300], y[:300]) for model in (AutoLocal(), LeastSquares()))
    assert mse(ours, X[300:], y[300:]) < 1.2 * mse(line, X[300:], y[300:])


def test_it_finds_two_columns_among_many(rng):
    X = rng.normal(size=(450, 80))
    y = X[:, 0] + X[:, 1] + rng.normal(0, 0.5, 450)
    model = AutoLocal().fit(X[:150], y[:150])
    assert model.importances_[:2].sum() > 0.7
    assert mse(model, X[150:], y[150:]) < 2 * 0.5**2


def test_one_freak_value_does_not_flatten_its_column(rng):
    X, y = curved(rng, 400)
    X[0, 0] = -999_999
    assert mse(AutoLocal().fit(X, y), *curved(rng, 500)) < 3 * 0.2**2


def test_concrete_with_gaps_and_useless_categories(rng):
    table = rng.permutation(np.loadtxt(CONCRETE, delimiter=",", skiprows=1, encoding="utf-8"))
    X, y = table[:, :-1], table[:, -1]
    X = np.where(rng.random(X.shape) < 0.03, np.median(X, axis=0), X)
    X = np.column_stack([X, np.eye(4)[rng.integers(4, size=len(y))]])
    assert mse(AutoLocal().fit(X[:824], y[:824]), X[824:], y[824:]) < 5.5**2


def test_a_prediction_is_a_weighted_sum_of_the_targets(rng):
    X, y = curved(rng, 150)
    X[:30] = X[30:60]
    model, queries = AutoLocal().fit(X, y), curved(rng, 20)[0]
    assert_allclose(model.influence(queries) @ y, model.predict(queries), atol=1e-9)
    assert_allclose(model.influence(queries).sum(axis=1), 1)


def test_the_order_of_rows_and_columns_changes_nothing(rng):
    (X, y), queries = curved(rng, 600), curved(rng, 50)[0]
    rows, columns = rng.permutation(600), [3, 0, 4, 2, 1]
    shuffled = AutoLocal().fit(X[rows][:, columns], y[rows])
    expected = AutoLocal().fit(X, y).predict(queries)
    assert_allclose(shuffled.predict(queries[:, columns]), expected, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_units_change_nothing(rng, unit):
    (X, y), queries = curved(rng, 100), curved(rng, 20)[0]
    predicted = AutoLocal().fit(X * unit, y * unit).predict(queries * unit) / unit
    assert_allclose(predicted, AutoLocal().fit(X, y).predict(queries), atol=1e-7)


def test_repeated_rows_do_not_fool_the_tuning(rng):
    (X, y), test = curved(rng, 200), curved(rng, 1000)
    repeated = AutoLocal().fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert mse(repeated, *test) < 1.05 * mse(AutoLocal().fit(X, y), *test)


def test_many_rows_at_few_values_give_their_means(rng):
    x = rng.integers(3, size=6000)
    y = rng.random(6000) < np.array([0.1, 0.8, 0.3])[x]
    assert_allclose(AutoLocal().fit(x, y).predict([0, 1, 2]), [0.1, 0.8, 0.3], atol=0.03)


def test_constant_and_duplicated_columns_are_harmless(rng):
    X, y = curved(rng, 900)
    X = np.column_stack([X, X[:, 0], np.full(900, 0.1)])
    model = AutoLocal().fit(X[:400], y[:400])
    assert model.importances_[6] == 0
    assert model.importances_[5] == pytest.approx(model.importances_[0])
    assert mse(model, X[400:], y[400:]) < 1.5 * 0.2**2


def test_far_queries_get_tame_predictions_where_the_trend_is_curved(rng):
    X = rng.random((200, 3))
    y = np.sin(5 * X).sum(axis=1) + rng.normal(0, 0.2, 200)
    predicted = AutoLocal().fit(X, y).predict(rng.choice([-1e300, -1, 0, 1e6, 1e300], (200, 3)))
    assert np.abs(predicted - y.mean()).max() < 2 * np.ptp(y)


def test_a_straight_trend_goes_on_beyond_the_data(rng):
    X, far = rng.random((200, 2)), np.array([[4, 0.5], [-3, 0.2]])
    y = 10 * X[:, 0] + np.sin(6 * X[:, 1]) + rng.normal(0, 0.1, 200)
    model = AutoLocal().fit(X, y)
    assert_allclose(model.predict(far), 10 * far[:, 0] + np.sin(6 * far[:, 1]), atol=1)
    assert_allclose(model.influence(far) @ y, model.predict(far))


@pytest.mark.parametrize(("X", "y"), [([1, 2, 3], [7, 7, 7]), ([4, 4, 4], [5, 7, 9]), ([1], [7])])
def test_with_nothing_to_learn_it_predicts_the_mean(X, y):
    model = AutoLocal().fit(X, y)
    assert model.predict([0, 9]).tolist() == [7, 7]


def test_two_thousand_columns(rng):
    X = rng.normal(size=(60, 2000))
    assert AutoLocal().fit(X, X[:, 1234]).importances_.argmax() == 1234


def test_a_bad_seed_is_named():
    with pytest.raises(InputError, match="seed"):
        AutoLocal(seed=-1).fit([1, 2], [1, 2])


VALUES = st.sampled_from([0, 1, 2, -3, 0.1, 1 + 2e-16, 1e-300, 1e9, 1e300, -1e300])


@given(arrays(float, st.tuples(st.integers(2, 12), st.integers(2, 4)), elements=VALUES))
def test_any_small_table_gives_finite_answers(table):
    X, y = table[:, 1:], table[:, 0]
    model, queries = AutoLocal().fit(X, y), np.vstack([X, -X, X[::-1, ::-1]])
    low, high = model.predict_interval(queries, 0.6)
    assert np.isfinite([low, high]).all()
    assert np.isfinite(model.predict_loo()).all()
    assert model.importances_.sum() == pytest.approx(1)
    assert_allclose(model.influence(queries).sum(axis=1), 1, atol=1e-5)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
def test_check_estimator_fails_only_where_every_model_means_to_differ():
    results = check_estimator(AutoLocal(), on_skip=None, on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert failed == DELIBERATE.keys()


def test_it_works_in_a_grid_search(rng):
    pipeline = make_pipeline(StandardScaler(), AutoLocal())
    search = GridSearchCV(pipeline, {"autolocal__seed": [0, 1]}, cv=3).fit(*curved(rng, 150))
    assert search.best_score_ > 0.9


def test_it_follows_steps_between_two_columns(rng):
    X = np.column_stack([rng.integers(5, size=(1400, 2)), rng.random((1400, 3))])
    steps = rng.normal(0, 0.3, (5, 5))[X[:, 0].astype(int), X[:, 1].astype(int)]
    y = 5 * np.sin(4 * X[:, 2] * X[:, 3]) + steps + rng.normal(0, 0.05, 1400)
    assert mse(AutoLocal().fit(X[:400], y[:400]), X[400:], y[400:]) < 0.1**2


def test_one_tuning_serves_other_rows(rng):
    (X, y), test = curved(rng, 400), curved(rng, 300)
    same, more = AutoLocal().tuned_on(X, y)(X, y), AutoLocal().tuned_on(X[:300], y[:300])(X, y)
    assert_allclose(same.predict(test[0]), AutoLocal().fit(X, y).predict(test[0]))
    assert mse(more, *test) < 1.1 * mse(same, *test)
