"""Agreement with scikit-learn, and life inside it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from regress_core import KNN, LWR, InputError, LeastSquares, Mean, error_curve

DELIBERATE = {
    "check_fit1d": "A 1-D X is one variable.",
    "check_supervised_y_2d": "A single column of targets is accepted without a warning.",
    "check_estimators_unfitted": "The error is an InputError, as scikit-learn may be absent.",
    "check_dtype_object": "A cell that is no number raises InputError, not TypeError.",
}
DELIBERATE_BY_MODEL = {
    KNN: {"check_fit2d_1sample": "The message speaks of k and rows, not of samples."},
    Mean: {"check_regressors_train": "A constant cannot reach an R² of 0.5."},
}


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
@pytest.mark.parametrize("model", [KNN(), LWR(), Mean(), LeastSquares()], ids=repr)
def test_check_estimator_fails_only_where_we_mean_to_differ(model):
    results = check_estimator(model, on_skip=None, on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert failed.keys() == (DELIBERATE | DELIBERATE_BY_MODEL.get(type(model), {})).keys(), failed


@pytest.mark.parametrize("width", [1, 2, 12])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("k", [1, 7, 200])
def test_without_ties_knn_equals_scikit_learn(rng, width, weights, k):
    X, y, queries = rng.normal(size=(3000, width)), rng.random(3000), rng.normal(size=(150, width))
    theirs = make_pipeline(StandardScaler(), KNeighborsRegressor(k, weights=weights)).fit(X, y)
    ours = KNN(k, weights=weights, scale=True).fit(X, y)
    assert_allclose(ours.predict(queries), theirs.predict(queries), rtol=1e-9)
    assert ours.score(queries, y[:150]) == pytest.approx(theirs.score(queries, y[:150]))


@pytest.mark.parametrize(("model", "values"), [(KNN(), [1, 4, 30]), (LWR(), [0.3, 1.0, 9.0])])
def test_grid_search_over_a_pipeline_equals_our_curve(rng, model, values):
    X = rng.normal(size=(100, 2)) * [1, 50]
    y = np.sin(2 * X[:, 0]) + 0.1 * rng.normal(size=100)
    knob, folds = f"{type(model).__name__.lower()}__{model.knob}", KFold(5)
    pipeline = make_pipeline(StandardScaler(), model)
    search = GridSearchCV(pipeline, {knob: values}, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    curve = error_curve(model.clone(scale=True), X, y, values, cv=folds.split(X))
    assert_allclose(curve.validation, -search.cv_results_["mean_test_score"])
    assert curve.best == search.best_params_[knob]


def test_a_splitter_serves_as_the_folds(rng):
    X, y, splitter = rng.random((30, 2)), rng.random(30), TimeSeriesSplit(3)
    given, listed = (error_curve(KNN(), X, y, [2], cv=cv) for cv in (splitter, splitter.split(X)))
    assert given.validation == listed.validation
    with pytest.raises(InputError, match="groups"):
        error_curve(KNN(), X, y, [2], cv=GroupKFold(3))
