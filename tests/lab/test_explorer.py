"""The explorer's view, without a page around it."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from regress_core.engine import KERNELS
from regress_lab.player.figure import LiveFigure
from regress_lab.settings import Settings
from regress_lab.studies import fits
from regress_lab.studies.layers import ALL_LAYERS
from regress_lab.studies.resampling import true_curve
from regress_lab.studies.study import Source
from regress_lab.studies.tuning import steadied, sweep, tune
from regress_lab.tables.samples import BUILT_IN
from regress_lab.tables.table import Table
from regress_lab.views.bias_variance import bias_view
from regress_lab.views.blocks import Lookup, Panel, controls_in
from regress_lab.views.explorer import explorer
from regress_lab.views.knn_notes import WEIGHTS
from regress_lab.views.knob import position_of
from regress_lab.views.link import Link
from regress_lab.views.lwr_notes import lwr_panels
from regress_lab.wording import figures


def sample(name):
    return Source.of_sample(BUILT_IN[name]).study()


def figure_in(blocks):
    return next(block for block in blocks if isinstance(block, LiveFigure))


def said(figure, position=(0, 0)):
    return " ".join(text.at(position) for text in figure.texts)


def test_a_step_shows_only_what_it_names():
    layers = frozenset({"fit-chart", "train-rows", "train-error", "weights"})
    blocks = list(explorer(Link(), sample("motorcycle"), "knn", brief=True, layers=layers))
    figure = figure_in(blocks)
    assert [chart.key for chart in figure.charts] == ["fit"] and len(figure.sliders) == 1
    assert {trace["name"] for trace in figure.charts[0].data} == {"Train", "k-NN", "Label"}
    assert "Train error" in said(figure) and "alidation" not in said(figure)
    assert [control.choice.key for control in controls_in(blocks)] == ["weights"]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"second": "age"}, {"variable": "all"}], ids=str)
def test_any_one_layer_can_be_left_out(settings):
    study = sample("concrete")
    for layer in sorted(ALL_LAYERS):
        figure = figure_in(
            explorer(Link(dict(settings)), study, "knn", layers=ALL_LAYERS - {layer})
        )
        names = {trace["name"] for chart in figure.charts for trace in chart.traces((3, 3))}
        assert ("Query" in names) == (layer not in ("query", "fit-chart"))
        assert ("Validation" in names) == (layer not in ("validation-error", "error-chart"))


def own_study(frame, **settings):
    return Source.of_table(Table(frame), Settings(split="random", **settings)).study()


def shown(study, method, panels=None, **settings):
    """The blocks of a link, and where it puts the sliders."""
    link = Link({key: str(value) for key, value in settings.items()})
    blocks = list(explorer(link, study, method, panels))
    assert link.chosen.keys() >= settings.keys()
    return blocks, position_of(link, figure_in(blocks))


OPTIONS = [
    *(("knn", {"k": k, "weights": w, "scale": s}) for k, w, s in product([3, 70], WEIGHTS, [0, 1])),
    *(
        ("lwr", {"tau": 1.5, "degree": degree, "kernel": kernel} | more)
        for degree, kernel in product([0, 1, 2], KERNELS)
        for more in ({}, {"neighbors": 30, "ridge": 0.1, "robust": 1})
    ),
]


@pytest.fixture(scope="module", params=[(), ("weight", "y")], ids=["plain", "logged"])
def awkward(request):
    """With ties, gaps, a category, an outlier, and a column named as the table's own."""
    rng = np.random.default_rng(0)
    a, b = rng.integers(1, 30, 110), rng.uniform(1, 9, 110)
    y = 3 + np.sin(b) + a / 9 + rng.normal(0, 0.2, 110) + 30 * (np.arange(110) == 7)
    b[::13] = np.nan
    frame = pd.DataFrame({"weight": a, "b": b, "kind": rng.choice(["p", "q"], 110), "y": y})
    return own_study(frame, logged=request.param, folds=2, keep_typos=True)


@pytest.mark.slow
@pytest.mark.parametrize(("method", "options"), OPTIONS, ids=str)
def test_the_listed_rows_add_up_to_the_prediction(method, options, awkward):
    is_logged = awkward.dataset.outcome.log
    to_model, to_user = (np.log, np.exp) if is_logged else (np.asarray, np.asarray)
    for variables in {"variable": 1}, {"variable": 1, "second": 2}, {"variable": "all"}:
        blocks, at = shown(awkward, method, **options, **variables)
        (lookup,) = [block for block in blocks if isinstance(block, Lookup)]
        stated = re.search(r"predicts <strong>(.*?)<", said(lookup.follows, at))[1]
        found = lookup.at(at)
        table, every = found.table, found.every_row()
        weights, terms = table["weight*"], table.filter(like="×").squeeze()
        listed = table.index[table.index.str.isdigit()]
        assert_allclose(terms[listed], weights[listed] * to_model(table.loc[listed, "y"]))
        assert_allclose([terms.iloc[1:-1].sum(), weights.iloc[1:-1].sum()], [terms["Total"], 1])
        assert_allclose(every["weight*"] @ to_model(every["y"]), terms["Total"])
        assert figures(to_user(terms["Total"])) == stated and f"**{stated}**" in found.caption
        assert (f"{len(every) - 60} other rows" in table.index) == (len(every) > 61)
        for part in (terms[listed].sum(), terms.iloc[-2]) * (len(every) > 60):
            assert f"give {figures(part)}" in found.caption
        frame, query = awkward.source.table.frame, lookup.follows.sliders[1]
        assert_allclose(every[["y", "weight"]], frame.loc[every.index - 1, ["y", "weight"]])
        value = query.values[at[1]]
        own = value if query.key == "query" else frame["weight"][value - 1]
        assert_allclose(table.loc["Query", "weight"], own)


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"kernel": "tricube"}], ids=str)
def test_no_variable_of_concrete_opens_on_a_wild_curve(options):
    study = sample("concrete")
    for name in study.names:
        setup = study.usual("lwr").on([name]).changed(**options)
        model, errors = fits.fitted_model(setup), steadied(setup, tune(setup))
        curve = model.predict_path(np.linspace(model.X_.min(), model.X_.max(), 3000), [errors.best])
        assert curve.min() > 0 and curve.max() < 90, name


def test_a_hump_in_a_gap_is_the_datas_shape_and_not_wild(rng):
    x = np.r_[rng.uniform(-5, -3, 40), rng.uniform(3, 5, 40)]
    study = own_study(pd.DataFrame({"x": x, "y": rng.normal(-(x**2), 0.3)}))
    setup = study.usual("lwr").changed(degree=2)
    assert steadied(setup, tune(setup)).best == tune(setup).best


def test_far_rows_calm_the_drawn_curve_but_do_not_cost_a_variable_its_rank(rng):
    x = np.r_[rng.uniform(0, 5, 200), 60, 61]
    frame = pd.DataFrame({"x": x, "y": rng.normal(np.sin(2 * x), 0.2)})
    setup = own_study(frame, test_share=0, folds="loo").usual("lwr")
    assert sweep(setup, True)[0].least < 0.1 < steadied(setup, tune(setup)).least


def test_rows_without_a_gap_leave_validations_choice_alone(rng):
    x = np.linspace(0, 5, 1500)
    frame = pd.DataFrame({"x": x, "y": rng.normal(np.sin(x), 0.2)})
    setup = own_study(frame, test_share=0, folds=2).usual("lwr")
    assert steadied(setup, tune(setup)) is tune(setup)


def test_a_tau_that_leaves_no_row_near_the_query_says_so():
    def words_at(**settings):
        blocks, at = shown(sample("concrete"), "lwr", variable="age", **settings)
        return said(figure_in(blocks), at)

    usual, own = words_at(query=76), words_at(query=76, tau=0.028)
    assert "47.91" in usual and "has a lower validation error" in usual and "near" not in usual
    assert "-380" in own and "no training row is near" in own and "swings wildly" in own
    assert "best that does not is τ\u00a0=\u00a00.3." in words_at(tau=0.0283)
    assert "near" not in words_at(query=28, tau=0.028)
    assert "no prediction" in words_at(query=76, tau=0.1, kernel="tricube")
    assert "no training row is near" in words_at(second="cement", tau=0.0001)


@pytest.mark.parametrize("logged", [(), ("age (days)",)])
def test_the_query_reaches_every_age(logged):
    source = sample("concrete").source
    blocks, _ = shown(source.study(replace(source.defaults, logged=logged)), "knn", variable="age")
    assert set(source.table.frame["age (days)"]) <= set(figure_in(blocks).sliders[1].values)


def test_a_robust_fit_rings_no_outlier(rng):
    x = np.linspace(0, 5, 60)
    y = rng.normal(x, 0.1) + 9 * (np.arange(60) == 30)
    blocks, _ = shown(
        own_study(pd.DataFrame({"x": x, "y": y}), test_share=0, keep_typos=True), "lwr", robust=1
    )
    fit = figure_in(blocks).charts[0]
    assert y[30] not in np.array(fit.motion.neighbourhood.points)
    assert f"Ignored outlier,{x[30]},{y[30]}" in fit.csv((0, 0)).decode()


@pytest.mark.parametrize(
    ("options", "true", "false"),
    [
        ({}, ["exp", "local line", "least-squares line"], ["gap", "ridge", "outlier"]),
        ({"degree": 0}, ["weighted mean", "mean of all the rows"], ["theta", " line"]),
        ({"degree": 2, "ridge": 1}, ["least-squares parabola", "+ R", "flattened"], [" line"]),
        ({"kernel": "tricube"}, [r"\right)^3\right)^3", "has a gap"], ["exp", "Gaussian"]),
        ({"kernel": "epanechnikov", "neighbors": 9}, [r"{h}\right)^2", "number 9"], ["exp"]),
        ({"robust": 1}, ["without the outliers", "gives them the weight 0"], []),
    ],
    ids=str,
)
def test_the_formula_and_the_gallery_follow_the_options(options, true, false):
    blocks, _ = shown(sample("motorcycle"), "lwr", lwr_panels, **options)
    text = " ".join(each.figure().parts[-1].text for each in blocks if isinstance(each, Panel))
    assert [part for part in true + false if part in text] == true


def test_bias_and_variance_has_the_datasets_own_noise_and_follows_the_options():
    def parts(name, **settings):
        link = Link(settings)
        figure = figure_in(bias_view(link, sample(name)))
        text = said(figure, position_of(link, figure))
        return [
            float(number) for number in re.findall(r"(?:is|variance|noise) (\d[\d.e-]*\d)", text)
        ]

    assert parts("sine")[2] == pytest.approx(0.09 / 5)
    assert parts("wave", bias_k="10")[1:] == pytest.approx([0.009, 0.09], rel=0.15)
    assert parts("wave", bias_k="10", weights="distance")[1] > 0.02
    line, parabola = (parts("sine", method="lwr", bias_tau="0.5", degree=d)[0] for d in "12")
    assert parabola < line / 5
    plain, robust = (parts("sine", method="lwr", bias_tau="0.2", robust=on)[1] for on in "01")
    assert robust < plain


def test_a_true_curve_is_not_used_once_the_target_is_another():
    source = sample("sine").source
    assert true_curve(source.study())
    for changes in {"target": "x"}, {"logged": ("x",)}:
        assert not true_curve(source.study(replace(source.defaults, **changes)))


def test_every_line_has_a_label_and_only_the_rows_a_legend():
    blocks, _ = shown(sample("motorcycle"), "lwr", pins="tau-1", overlay=1)
    fit, errors = figure_in(blocks).charts
    assert [each["name"] for each in fit.data if each.get("showlegend", True)] == ["Train", "Test"]
    assert errors.layout["showlegend"] is False
    for chart in fit, errors:
        labels = str(chart.layout["annotations"]) + str([t.get("texttemplate") for t in chart.data])
        lines = {each["name"] for each in chart.data if each["mode"] == "lines"}
        assert all(f">{name}<" in labels for name in lines - {"LWR", "Current"})
    assert "Label" not in fit.csv((0, 0)).decode()
