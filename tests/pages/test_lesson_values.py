"""The lessons' published values, as a visitor reads them."""

import base64
import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.pages.visit import figures_of, open_link, rerun, text_of

RIGHT = json.loads((Path(__file__).parents[1] / "cases" / "lessons.json").read_text())


def series(figure, name, axis="y"):
    values = next(trace for trace in figure["data"] if trace["name"] == name)[axis]
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])
    return np.array(values)


def test_the_data_page_gives_the_split_the_baseline_and_the_grid(needs):
    app = open_link(needs("/data?data=stock"))
    text = text_of(app)
    for shown in "Training rows: 380", "Test rows: 190", "44.1434101238", "43.7992669018":
        assert shown in text
    assert len(figures_of(app)) == 9


@pytest.mark.parametrize("name", ["weighted", "linear"])
def test_the_published_local_line_can_be_read(name, needs):
    right = RIGHT[f"{name}_line"]
    app = open_link(needs(f"/lwr?data={name}&tau={right['tau']}&query={right['query']}"))
    shown = re.search(r"Local line: slope (\S+), intercept (\S+)\.\n", text_of(app)).groups()
    assert_allclose([float(each) for each in shown], [right["slope"], right["intercept"]], 1e-9)


@pytest.mark.parametrize(
    ("variable", "case"), [("1", "stock_first_variable"), ("all", "stock_all_variables")]
)
def test_the_error_curves_on_stock(variable, case, needs):
    app = open_link(needs(f"/knn?data=stock&variable={variable}"))
    right, errors = RIGHT[case], figures_of(app)[1]
    for name, key in ("Train", "train"), ("Validation", "leave_one_out"), ("Test", "test"):
        assert_allclose(series(errors, name)[: len(right["k"])], right[key], 1e-9, 1e-12)
    assert app.slider(key="k").value == 1 + np.argmin(right["leave_one_out"])


def test_k_equal_to_n_is_the_baseline(needs):
    errors = figures_of(open_link(needs("/knn?data=stock&k=380")))[1]
    last = [series(errors, name)[-1] for name in ("Train", "Test")]
    assert_allclose(last, list(RIGHT["stock_baseline"].values()), 1e-9)


def test_stems_choose_by_validation_and_offer_the_mistake(needs):
    app = open_link(needs("/variables?data=stock"))
    errors, chosen = figures_of(app)
    assert_allclose(series(errors, "Test"), RIGHT["stock_per_variable"]["test"], 1e-9)
    assert (
        list(series(chosen, "Chosen k")) == RIGHT["stock_per_variable"]["best_k_by_leave_one_out"]
    )
    errors, _ = figures_of(rerun(app.segmented_control(key="choose").set_value("train")))
    assert_allclose(series(errors, "Test")[0], RIGHT["stock_first_variable"]["test"][0], 1e-9)


@pytest.mark.parametrize(("data", "position"), [("stock", 1), ("stock", 4), ("concrete", 7)])
def test_a_stem_has_the_k_and_the_errors_of_the_knn_page(data, position, needs):
    errors, chosen = figures_of(open_link(needs(f"/variables?data={data}&every=1")))
    app = open_link(f"/knn?data={data}&variable={position}")
    assert series(chosen, "Chosen k")[position - 1] == app.slider(key="k").value
    for name in "Validation", "Test":
        assert f"{name} error: {series(errors, name)[position - 1]:.4g}" in text_of(app)


def test_a_weak_variable_is_called_weak(needs):
    assert "alone removes 30% of the baseline's error" in text_of(open_link("/knn"))
    assert "alone removes" not in text_of(open_link(needs("/knn?data=stock")))


def test_the_weight_and_the_gallery_on_weighted(needs):
    app = open_link(needs("/lwr?data=weighted&tau=0.5&open=formula,gallery"))
    assert "**0.135**" in text_of(app)
    names = [figure["data"][1]["name"] for figure in figures_of(app)[2:]]
    right = RIGHT["weighted_leave_one_out"]
    assert names == [f"τ = {t:g}, error {e:.3g}" for t, e in zip(*right.values(), strict=True)]


def test_distance_weights_win_on_all_of_concrete_and_lose_on_its_first_variable():
    winners = re.findall(r"\| (CONCRETE.*?) \|.* (\w+) \|", text_of(open_link("/knn?open=weights")))
    assert dict(winners) == {
        "CONCRETE, first variable": "uniform",
        "CONCRETE, all variables": "distance",
    }


def test_the_scikit_learn_call_follows_the_settings():
    text = text_of(open_link("/knn?k=7&weights=distance&scale=1&open=code"))
    code = re.search(r"from sklearn.*X_test\)", text, re.DOTALL)[0]
    names = dict.fromkeys(("X_train", "X_test"), np.eye(9)) | {"y_train": np.arange(9.0)}
    exec(code, names)
    assert (names["model"][-1].n_neighbors, names["model"][-1].weights) == (7, "distance")


def test_shuffled_folds_flatter_a_random_walk():
    app = open_link("/validation?data=walk&topic=time")
    left, right = (figure["layout"]["yaxis"]["range"] for figure in figures_of(app))
    assert left == right
    found = re.findall(r"(?:only|then) \*\*([\d.]+)\*\*", text_of(app))
    shuffled, forward = map(float, found[-2:])
    assert forward > 10 * shuffled


def test_training_error_cannot_choose_a_tau_that_leaves_rows_without_neighbours():
    app = open_link("/variables?data=sine&method=lwr&kernel=tricube&choose=train")
    assert np.isfinite(series(figures_of(app)[0], "Validation")).all()


@pytest.mark.parametrize("options", ["k=1", "k=300", "k=200&weights=distance"])
def test_the_sentence_counts_the_rows_behind_a_prediction(options):
    text = text_of(open_link(f"/knn?variable=age&query=28&open=rows&{options}"))
    (rows,) = re.findall(r"weight × target over (\d+) rows", text)
    assert int(rows) > 300 and f" {rows} rows " in text.partition("It predicts")[2][:100]


@pytest.mark.parametrize("page", ["knn", "validation"])
def test_a_squared_error_has_its_root_beside_it(page, needs):
    right = RIGHT["stock_first_variable"]
    text = text_of(open_link(needs(f"/{page}?data=stock")))
    for errors in right["leave_one_out"], right["test"]:
        assert f"typical miss {errors[20] ** 0.5:.3g} $" in text
    assert "typical miss" not in text_of(open_link(f"/{page}?data=stock&loss=absolute"))
