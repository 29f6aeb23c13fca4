import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from regress_core import KNN, LWR
from regress_lab.charts.errors import error_scene
from regress_lab.charts.fits import cloud_scene, curve_scene
from regress_lab.player.chart import Chart
from regress_lab.settings import Settings
from regress_lab.studies import fits
from regress_lab.studies.columns import opening_variable
from regress_lab.studies.folds import map_folds
from regress_lab.studies.nearest import nearest_rows
from regress_lab.studies.study import Setup, Source
from regress_lab.studies.tuning import score_every_k, sweep, tune
from regress_lab.tables.table import Table

MODELS = [(KNN(1), [1, 4, 9]), (KNN(1, weights="distance"), [2, 7]), (LWR(scale=True), [0.2, 1.0])]


def numbers_of(scene, knob=0, query=0):
    return pd.read_csv(io.BytesIO(Chart.of("", scene, "").csv((knob, query))))


def study_of(rng, rows=80, **settings):
    a, b = rng.uniform(1, 9, (2, rows))
    frame = pd.DataFrame({"a": a, "b": b, "y": 3 + np.sin(b) + b / 3 + rng.normal(0, 0.3, rows)})
    return Source.of_table(Table(frame), Settings(**settings)).study()


@pytest.mark.parametrize(("model", "values"), MODELS, ids=repr)
@pytest.mark.parametrize("logged", [(), ("b",)])
def test_every_frame_is_what_a_plain_fit_gives(model, values, logged, rng):
    setup = Setup(study_of(rng, logged=logged), model).on(["b"])
    dataset, fitted, curves = setup.dataset, fits.fit(setup), fits.curves(setup, values)
    stops = curves.stops
    scene = curve_scene(curves, "fit", fits.at_queries(setup, values, stops))
    see = np.log if logged else np.asarray
    for position, value in enumerate(values):
        plain = model.clone(**{model.knob: value})
        plain.fit(dataset.X[dataset.train], dataset.y[dataset.train])
        numbers = numbers_of(scene, position, 30).groupby("series")
        for name in "fit", "Query":
            drawn = numbers.get_group(name)
            assert_allclose(drawn["y"], plain.predict(see(drawn["x"])), 1e-9)
        assert_allclose(numbers.get_group("Query")["x"], stops[30])
        assert_allclose(fitted.at(value).influence([2.0]), plain.influence([2.0]))


@pytest.mark.parametrize(("model", "values"), MODELS, ids=repr)
def test_the_surface_is_what_a_plain_fit_gives(model, values, rng):
    setup = Setup(study_of(rng, rows=50), model)
    cloud, last = fits.cloud(setup, values), fits.fit(setup).at(values[-1])
    scene = cloud_scene(cloud, nearest_rows(setup, np.array(values), cloud.test.X))
    surface = numbers_of(scene, len(values) - 1).query("series == 'Fit'")
    assert_allclose(surface["z"], last.predict(surface[["x", "y"]].to_numpy()), 1e-9)


@pytest.mark.parametrize(
    ("model", "values"),
    [
        (KNN(1, scale=True), [1, 9, 60, 70]),
        (KNN(1, weights="distance"), [2, 7]),
        (LWR(scale=True), [0.001, 0.3, 5]),
        (LWR(kernel="tricube", neighbors=20, scale=True), [0.5, 1]),
    ],
    ids=repr,
)
def test_the_rings_have_the_weights_of_the_heaviest_rows(model, values, rng):
    setup = Setup(study_of(rng, rows=100), model)
    fitted, queries = fits.fit(setup), setup.dataset.X[:12]  # training rows among them
    nearest = nearest_rows(setup, np.array(values), queries)
    rows = (nearest.y[0, :, :, None] == fitted.model.y_).argmax(axis=2)
    for at, value in enumerate(values):
        plain = fitted.at(value)
        weights = (plain.influence if isinstance(plain, KNN) else plain.kernel_weights)(queries)
        weights /= weights.max(axis=1, keepdims=True)
        ringed = nearest.weights[min(at, len(nearest.weights) - 1)]
        assert_allclose(ringed, np.take_along_axis(weights, rows, 1), atol=1e-9)
        assert_allclose(ringed, -np.sort(-weights)[:, :60], atol=1e-9)


def test_a_wild_fit_never_sets_an_axis(rng):
    x = np.r_[0, 1e-6, 5, 5 + 1e-6, rng.uniform(9, 10, 20)]
    frame = pd.DataFrame({"x": x, "y": rng.normal(size=24)})
    setup = Source.of_table(Table(frame), Settings(test_share=0, folds="loo")).study().usual("lwr")
    curves = fits.curves(setup, [0.01])
    scene = curve_scene(curves, "fit")
    assert np.abs(curves.fits).max() > 1000 and np.abs(scene.figure.layout.yaxis.range).max() < 5
    assert np.isfinite(numbers_of(scene).query("series == 'Off the chart'")["y"]).any()
    errors = tune(setup)
    errors.validation[0] = 1e9
    scene = error_scene(errors, "tau", "squared", {"Mean baseline": 1.5})
    assert scene.figure.layout.yaxis.range[1] == 3
    assert numbers_of(scene).query("series == 'Off the chart'")["x"].tolist() == [0.01]


def test_a_levels_label_avoids_the_curves_on_a_log_axis(rng):
    errors = score_every_k(study_of(rng, rows=600).usual("knn").on(["b"]))
    for curve in errors.train, errors.validation, errors.test:
        curve[:] = np.where((errors.values > 70) & (errors.values < 130), 1.05, 0.2)
    figure = error_scene(errors, "k", "squared", {"Mean baseline": 1.0}).figure
    assert figure.layout.annotations[0].x < 1


def test_the_range_of_k_grows_to_hold_the_best_on_many_rows(rng):
    errors = tune(study_of(rng, rows=40_000).usual("knn").on(["b"]))
    assert 40 < errors.best < errors.values[-1] and len(errors.values) < 250
    assert errors.sampled


def test_an_upload_opens_on_a_variable_that_matters(rng):
    assert opening_variable(study_of(rng)) == "b"


def test_the_picture_of_leave_one_out_runs_across_the_rows(rng):
    folds = map_folds(study_of(rng, folds="loo"))
    held = [block for block in folds.blocks if block.part == "Validation"]
    assert all((block.start, block.size) == (block.round - 1, 1) for block in held)
    assert len(held) <= 12 and held[-1].start > 0.9 * folds.rounds


@pytest.mark.parametrize("settings", [{"folds": 3}, {"folds": 4, "split": "time"}])
def test_the_picture_of_the_folds_has_their_sizes(settings, rng):
    study = study_of(rng, **settings)
    sizes = (
        pd.DataFrame(map(vars, map_folds(study).blocks)).groupby(["round", "part"])["size"].sum()
    )
    for number, (fitted, held) in enumerate(study.dataset.cv(), 1):
        assert dict(sizes[number]) == {"Train": len(fitted), "Validation": len(held), "Test": 16}


def test_a_swept_category_has_the_errors_of_its_own_page(rng):
    frame = pd.DataFrame({"site": rng.choice(list("abcd"), 60), "x": rng.normal(size=60)})
    table = Table(frame.assign(y=rng.normal(size=60)))
    # Two sources, so that the second cannot read the first one's cache.
    swept, alone = (Source.of_table(table, Settings()).study().usual("lwr") for _ in range(2))
    for name, curve in zip(frame, sweep(swept, True), strict=True):
        assert_allclose(curve.validation, tune(alone.on([name])).validation)


def test_a_costly_table_predicts_its_drawn_rows_once_and_rightly(rng, monkeypatch):
    frame = pd.DataFrame(rng.normal(size=(10_000, 31))).add_prefix("c")
    setup = (
        Source.of_table(Table(frame), Settings(target="c0", split="random")).study().usual("lwr")
    )
    errors, asked, path = tune(setup), [], LWR.predict_path
    monkeypatch.setattr(LWR, "predict_path", lambda *given: asked.append(given) or path(*given))
    drawn = fits.cloud(setup, errors.values)
    assert not asked and len(errors.values) == 14
    expected = fits.fitted_model(setup).predict_path(drawn.test.X, errors.values)
    assert_allclose(drawn.test_predictions, expected, atol=1e-8)
    assert_allclose(errors.test, np.mean((expected - drawn.test.y) ** 2, axis=1))
