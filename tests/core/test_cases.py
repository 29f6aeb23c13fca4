"""Small inputs with known answers, and the k-NN values of the first lesson."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat

from regress_core import KNN, LWR, InputError, Mean, error_curve, held_out_error, variable_sweep

CASES = Path(__file__).parents[1] / "cases"
NUMERIC = {path.stem: json.loads(path.read_text()) for path in CASES.glob("numeric/*.json")}
LESSONS = json.loads((CASES / "lessons.json").read_text())

# The cases describe each message in prose; these patterns say the same of our wording.
MESSAGES = {
    "k (5) and the number of rows (3)": "k is 5.* rows is 3",
    "the feature counts, 1 given and 2 expected": "has 1 features.* expecting 2",
}


@pytest.mark.parametrize("name", sorted(NUMERIC))
def test_numeric_case(name):
    case = NUMERIC[name]
    model = {"knn": KNN, "lwr": LWR}[case["model"]](**case["params"])
    if error := case.get("expected_error"):
        with pytest.raises(InputError, match=MESSAGES.get(error, error)):
            model.fit(case["X"], case["y"]).predict(case["queries"])
        return
    model.fit(case["X"], case["y"])
    assert_allclose(model.predict(case["queries"]), case["expected"], rtol=case["rtol"])
    if "expected_loo" in case:
        assert_allclose(model.predict_loo(), case["expected_loo"], rtol=case["rtol"])


@pytest.fixture
def stock(data_file):
    arrays = loadmat(data_file("stock.mat"))
    return [arrays[name] for name in ("xTrain", "sTrain", "xTest", "sTest")]


def test_stock_baseline(stock):
    X, y, *test = stock
    errors, expected = held_out_error(Mean(), X, y, test=test), LESSONS["stock_baseline"]
    assert_allclose([errors.train, errors.test], [expected["train"], expected["test"]], rtol=1e-9)
    at_n = error_curve(KNN(), X[:, 0], y, [1, len(y)], test=(test[0][:, 0], test[1]))
    assert at_n.test[-1] == pytest.approx(expected["test"], rel=1e-9)


@pytest.mark.parametrize(
    ("name", "columns", "best"),
    [("stock_first_variable", [0], 21), ("stock_all_variables", range(9), 1)],
)
def test_stock_curves(stock, name, columns, best):
    X, y, X_test, y_test = stock
    expected = LESSONS[name]
    test = X_test[:, columns], y_test
    curve = error_curve(KNN(), X[:, columns], y, expected["k"], cv="loo", test=test)
    assert expected.keys() == {"k", "train", "leave_one_out", "test"}
    assert_allclose(curve.train, expected["train"], rtol=1e-9)
    assert_allclose(curve.validation, expected["leave_one_out"], rtol=1e-9)
    assert_allclose(curve.test, expected["test"], rtol=1e-9)
    assert curve.best == best


def test_stock_per_variable(stock):
    X, y, *test = stock
    expected = LESSONS["stock_per_variable"]
    curves = variable_sweep(KNN(), X, y, np.arange(expected["k_max"]) + 1, cv="loo", test=test)
    assert [curve.best for curve in curves] == expected["best_k_by_leave_one_out"]
    assert_allclose([curve.test[curve.best_index] for curve in curves], expected["test"], rtol=1e-9)
