from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from regress_lab.analysis.candidates import TITLES as EVERY_TITLE
from regress_lab.analysis.errors import clearly_worse, measure
from regress_lab.analysis.job import Analysis, analyse
from regress_lab.analysis.summary import as_data
from regress_lab.analysis.verdict import judge
from regress_lab.report.page import write_report
from regress_lab.tables.table import Table
from tests.analysis.tables import analysis_of, bowl

TITLES = [name for name in EVERY_TITLE if name not in ("last", "season")]


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(bowl(), folds=4)


def with_y(analysis, y):
    study = replace(analysis.study, dataset=replace(analysis.dataset, y=y), key=y.tobytes())
    return Analysis(study, "recommended")


def verdict_for(analysis, **residuals):
    """Judge made-up residuals; the models not named are far worse."""
    size = len(next(iter(residuals.values())))
    blank = replace(analysis.score("mean"), predicted=np.zeros(size), clusters=np.arange(size))
    made_up = [replace(blank, name=n, actual=residuals.get(n, np.full(size, 99.0))) for n in TITLES]
    return judge(analysis.dataset, made_up)


def test_the_line_scores_as_in_scikit_learn(analysis):
    dataset = analysis.dataset
    X, y = dataset.X[dataset.train], dataset.y[dataset.train]
    predicted = cross_val_predict(LinearRegression(), X, y, cv=list(dataset.cv()))
    assert_allclose(analysis.score("line").error.rmse, np.sqrt(np.mean((y - predicted) ** 2)))


def test_every_model_meets_every_training_row_in_the_same_order(analysis):
    for score in analysis.verdict.scores.values():
        assert_array_equal(score.rows, analysis.score("mean").rows)
        assert_array_equal(np.sort(score.rows), analysis.dataset.train)


def test_test_rows_choose_nothing(analysis):
    y = analysis.dataset.y.copy()
    y[analysis.dataset.test] = 1000
    changed = with_y(analysis, y)
    assert as_data(changed)["validation"] == as_data(analysis)["validation"]
    assert changed.test.error.rmse > 900 > analysis.test.error.rmse


@pytest.mark.parametrize("name", TITLES)
def test_a_fold_learns_nothing_from_the_rows_that_it_holds_out(analysis, name):
    held = analysis.dataset.train[analysis.dataset.cv()[0][1]]
    y = analysis.dataset.y.copy()
    y[held] = 50 * y[held][::-1]
    before, after = analysis.score(name), with_y(analysis, y).score(name)
    assert_array_equal(after.predicted[: len(held)], before.predicted[: len(held)])


def test_a_local_model_wins_on_a_bowl(analysis):
    assert analysis.model in ("lwr", "auto")
    assert analysis.verdict.standings["line"] == "clearly worse"


def test_a_baseline_wins_on_a_plane():
    frame = bowl(200).assign(y=lambda f: f.y - f.a**2 + 2 * f.a)
    verdict = analysis_of(frame, folds=3).verdict
    assert verdict.recommended == "line"
    assert verdict.reasons[0].startswith("A baseline wins")


def test_a_setting_at_the_edge_of_its_range_is_noted():
    x = np.linspace(0, 1, 1000)
    fast, slow = (
        pd.DataFrame({"x": x, "y": np.sin(rate * x) + bowl(1000).a / 9}) for rate in (300, 9)
    )
    assert analysis_of(fast, folds=2, model="lwr", split="random").setting.at_edge
    assert not analysis_of(slow, folds=2, model="lwr", split="random").setting.at_edge


def test_more_error_is_never_better_placed(analysis, rng):
    errors = rng.normal(size=100)
    wild = np.r_[90, errors[1:] / 2]
    verdict = verdict_for(analysis, knn=1.2 * errors, line=wild, auto=errors)
    assert verdict.standings["knn"] == verdict.standings["line"] == "clearly worse"


def test_a_lead_that_rounds_to_nothing_is_not_called_clear(analysis, rng):
    errors = rng.normal(size=100)
    verdict = verdict_for(analysis, knn=1.002 * errors, auto=errors)
    assert (verdict.recommended, verdict.standings["knn"]) == ("knn", "within the noise")


def test_the_simpler_model_wins_a_near_tie(analysis, rng):
    errors = rng.normal(size=100)
    verdict = verdict_for(analysis, knn=1.01 * rng.permutation(errors), auto=errors)
    assert verdict.recommended == "knn"
    assert "that may be chance" in verdict.reasons[0]


def test_noise_never_excuses_a_much_larger_error(analysis, rng):
    errors = rng.normal(size=100)
    verdict = verdict_for(analysis, line=np.r_[40, rng.permutation(errors)[1:]], auto=errors)
    assert (verdict.standings["line"], verdict.recommended) == ("within the noise", "auto")


def test_the_standard_error_matches_the_spread_over_fresh_groups(rng):
    groups = np.repeat(np.arange(80), 5)
    draws = rng.normal(size=(400, 80))[:, groups] + rng.normal(0, 0.3, (400, 400))
    errors = [measure(residuals, groups) for residuals in draws]
    spread = np.std([error.rmse for error in errors])
    assert_allclose(np.mean([error.standard_error for error in errors]), spread, rtol=0.12)


def test_clearly_worse_is_a_paired_t_test(rng):
    for first, second in rng.normal(size=(100, 2, 25)) * [[1.4], [1]]:
        tests = [
            stats.ttest_rel(abs(first) ** p, abs(second) ** p, 0, "omit", "greater") for p in (1, 2)
        ]
        expected = min(test.pvalue for test in tests) < 0.025
        assert clearly_worse(first, second, np.arange(25)) == expected


def test_a_logged_target_is_scored_in_its_own_units():
    frame = bowl().assign(y=lambda f: 1000 * np.exp(f.b + f.a / 5))
    score = analysis_of(frame, logged=("y",)).score("line")
    assert_allclose(score.actual, frame.y[score.rows])
    assert_allclose(score.predicted, score.actual)


def test_leave_one_out_becomes_ten_folds():
    assert (
        analysis_of(bowl(), folds="loo").score("line").error
        == analysis_of(bowl()).score("line").error
    )


def test_a_large_tables_quoted_errors_and_intervals_are_those_of_the_full_model():
    x = np.random.default_rng(0).uniform(0, 300, 24_000)
    noise = np.random.default_rng(1).normal(0, 0.05, 24_000)
    frame = pd.DataFrame({"x": x, "y": np.sin(3 * x) + noise})
    analysis = analysis_of(frame[:18_000], model="knn")
    fresh = analysis.predict(frame[18_000:]).frame
    real = np.sqrt(np.mean((fresh.y - fresh.prediction) ** 2))
    assert_allclose([analysis.in_full("knn").error.rmse, analysis.test.error.rmse], real, rtol=0.1)
    assert 0.88 < fresh.y.between(fresh.low, fresh.high).mean() < 0.93
    assert "sample of 3,000 held-out rows" in " ".join(analysis.verdict.notes)


@pytest.mark.parametrize("rule", [{"split": "group", "split_column": "site"}, {"split": "time"}])
def test_one_site_or_period_never_stands_for_the_rest(rule):
    site = np.repeat(np.arange(20), 5000)
    analysis = analysis_of(bowl(len(site)).assign(site=site), **rule)
    scored, trained = site[analysis.score("line").rows], site[analysis.dataset.train]
    assert len(set(scored)) >= len(set(trained)) * (1 if "split_column" in rule else 0.4)


@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_the_unit_changes_nothing(analysis, unit):
    scaled = analysis_of(bowl() * unit, folds=4)
    for name, score in scaled.verdict.scores.items():
        assert_allclose(score.error.rmse / unit, analysis.score(name).error.rmse, rtol=1e-3)


AWKWARD = {
    "2 rows": (bowl(2), {}),
    "5 rows": (bowl(5), {}),
    "4 rows in time": (bowl(4), {"split": "time"}),
    "constant target": (bowl(20).assign(y=3.0), {"target": "y"}),
    "equal rows": (bowl(20) * 0, {"target": "y", "roles": (("a", "number"),)}),
    "categories": (bowl(30).assign(a=list("pqr") * 10, b=list("uv") * 15), {}),
    "wide": (pd.DataFrame(np.random.default_rng(0).random((12, 2000))).rename(columns=str), {}),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_get_an_answer(case):
    frame, settings = AWKWARD[case]
    analysis = analysis_of(frame, folds=2, **settings)
    low, prediction, high = analysis.predict(frame[:1]).frame.loc[0, ["low", "prediction", "high"]]
    assert low <= prediction <= high
    assert analysis.verdict.headline in write_report(analysis)


def test_a_test_error_far_above_validation_is_pointed_out():
    for shift, is_said in (0, False), (5, True):
        frame = bowl(200).assign(y=lambda f, shift=shift: f.y + shift * (f.index >= 160))
        table = Table(frame, is_test=np.arange(200) >= 160)
        sentences = analyse(table, folds=3, model="knn").sentences()
        assert any("quote the test error" in each for each in sentences) == is_said
