"""Generated tables with known effects get those effects back."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import r2_score

from regress_lab import InputError, analyse
from regress_lab.analysis.misses import row_labels, worst_rows
from regress_lab.report.findings import findings
from regress_lab.report.page import write_report
from tests.analysis.structured import dependent_tables, monthly
from tests.analysis.tables import bowl


def words_of(analysis):
    return [each.words for each in findings(analysis)["effects"]]


def effects_of(analysis):
    return {each.variable.name: each for each in analysis.effects.each}


def assert_follows(effect, truth, atol):
    inner = slice(1, -1)
    expected = truth(effect.x[inner]) - truth(effect.rug).mean()
    assert_allclose(effect.heights[inner], expected, atol=atol)


def test_additive_effects_come_back_in_the_users_units(rng):
    weight, age, idle = rng.uniform([1900, 0, 0], [4100, 10, 1], (400, 3)).T
    kind = rng.choice(["van", "car", "bus"], 400)
    y = -0.005 * weight + 3 * np.sin(age * np.pi / 10) + 2 * (kind == "car") - (kind == "bus")
    frame = pd.DataFrame({"weight (lb)": weight, "age": age, "idle": idle, "kind": kind})
    analysis = analyse(frame.assign(mpg=y + rng.normal(0, 0.3, 400)), target="mpg", folds=3)
    effects = effects_of(analysis)
    assert_follows(effects["weight (lb)"], lambda x: -0.005 * x, 0.25)
    assert_follows(effects["age"], lambda x: 3 * np.sin(x * np.pi / 10), 0.25)
    assert_allclose(np.diff(effects["kind"].heights), [3, -2], atol=0.2)
    assert analysis.effects.interaction is None
    assert list(analysis.importances.index) == ["weight (lb)", "kind", "age", "idle"]
    weight, kind, age, idle = words_of(analysis)
    assert weight.startswith("From 2,100 to 3,900 lb of weight, mpg falls by 9")
    assert "higher for car than for bus" in kind and "rises by" in age and "then falls" in age
    assert idle == "mpg hardly changes with idle."


def test_correlated_columns_keep_their_own_effects(rng):
    a = rng.normal(size=600)
    b = 0.9 * a + np.sqrt(0.19) * rng.normal(size=600)
    frame = pd.DataFrame({"a": a, "b": b, "y": 2 * a - b**2 + rng.normal(0, 0.1, 600)})
    effects = effects_of(analyse(frame, folds=3))
    assert_follows(effects["a"], lambda x: 2 * x, 0.3)
    assert_follows(effects["b"], lambda x: -(x**2), 0.4)


def test_the_strongest_interaction_is_found(rng):
    frame = pd.DataFrame(rng.uniform(-1, 1, (400, 3)), columns=list("abc"))
    frame["y"] = 3 * frame.a * frame.c + frame.b + rng.normal(0, 0.1, 400)
    pair = analyse(frame, folds=3).effects.interaction
    curves = list(pair.curves.values())
    assert {pair.other.name, curves[0].variable.name} == {"a", "c"}
    assert_allclose([np.polyfit(c.x, c.heights, 1)[0] for c in curves], [-2, 0, 2], atol=0.4)


def test_a_dates_trend_and_its_season_are_told_apart():
    effects = effects_of(analyse(monthly(0), model="line"))
    trend, season = effects["date"], effects["date: time of year"]
    assert_allclose(np.diff(trend.heights) / np.diff(trend.x) * 365, 1.2, rtol=0.1)
    assert_allclose(season.heights, 3 * np.cos(np.pi * np.arange(1, 13) / 6), atol=0.7)


def test_a_column_that_is_only_memorised_has_no_importance(rng):
    frame = bowl(200).assign(a=rng.normal(size=200), y=lambda f: f.b + rng.normal(0, 0.3, 200))
    rises = analyse(frame, model="knn").importances
    assert rises["a"] < rises["b"] / 10


def test_r_squared_is_that_of_the_held_out_rows():
    analysis = analyse(bowl(), model="line")
    score = analysis.in_full("line")
    assert score.r_squared == pytest.approx(r2_score(score.actual, score.predicted))
    assert f"R² of the straight line is {score.r_squared:.2f}" in " ".join(analysis.sentences())


def test_the_worst_rows_have_their_own_cells_and_can_be_left_out():
    frame = bowl(100).assign(id=[f"n{n}" for n in range(100)], y=lambda f: f.b + (f.index == 41))
    frame["y"] += np.random.default_rng(0).normal(0, 0.2, 100)
    before = analyse(frame, target="y", model="line")
    worst = worst_rows(before.table, before.dataset, [before.score("line"), before.test])
    assert (worst.index[0], worst.id.iloc[0], worst.a.iloc[0]) == (42, "n41", frame.a[41])
    assert_allclose(worst.miss, worst.y - worst.predicted)
    assert row_labels(before.table, before.dataset, np.array([41])) == ["Row 42: n41"]

    after = analyse(frame, target="y", model="line", rows_left_out=[42])
    assert set(after.dataset.test) == set(before.dataset.test) - {41}
    assert len(after.predictor.fit.model.y_) == 99
    assert "You left out 1 row: 42." in write_report(after)
    with pytest.raises(InputError, match="row 101"):
        analyse(frame, rows_left_out=[101])


@pytest.mark.parametrize(
    "name", ["dates", "newest first", "year and month", "named months", "serial dates"]
)
def test_the_next_steps_are_spelt_as_the_table_spells_time(name):
    frame, usual = dependent_tables(0)[f"time: {name}"][0], monthly(0)
    is_past = frame.y.isin(usual.y[:82])
    analysis = analyse(frame[is_past], model="line", folds=3)
    expected = frame[~is_past].set_index("y").loc[usual.y[82:]]
    found = analysis.forecast(14).frame
    assert found[expected.columns].to_numpy().tolist() == expected.to_numpy().tolist()
    assert_allclose(found.prediction, usual.y[82:], atol=1.6)


def test_the_next_years_of_a_yearly_table():
    analysis = analyse(dependent_tables(0)["time: forty years"][0], model="last")
    assert analysis.forecast(2).frame.year.tolist() == [2020, 2021]


@pytest.mark.parametrize("step", ["ME", "QS", "YE", "W", "B", "D", "h"])
def test_the_next_dates_keep_the_tables_step(step):
    dates = pd.date_range("2001-01-01", periods=47, freq=step)
    analysis = analyse(pd.DataFrame({"date": dates[:40], "y": bowl(40).y}), split="time")
    assert analysis.next_rows(7).date.tolist() == dates[40:].tolist()


def test_a_forecast_asks_for_the_variables_that_it_needs():
    shops = dependent_tables(0)["time: three shops"][0].assign(price=bowl(288).a)
    analysis = analyse(shops, target="y", model="line", folds=3)
    rows = analysis.next_rows(2)
    assert rows.shop.tolist() == list("AABBCC") and analysis.needed_in(rows) == ["price"]
    with pytest.raises(InputError, match="future values of “price”"):
        analysis.forecast(2)
    with pytest.raises(InputError, match="none comes next"):
        analyse(bowl()).forecast(2)
