"""What a user who changes nothing leaves with, on series, subjects, flags and typos."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from regress_lab import Settings, analyse, read_table
from regress_lab.analysis.sentences import error_with_typos
from regress_lab.cli import main
from regress_lab.tables.build import build_dataset
from regress_lab.tables.table import Table
from tests.analysis.structured import dependent_tables, independent_tables, monthly, visits
from tests.analysis.tables import CONCRETE, bowl, csv_of

CASES = Path(__file__).parents[1] / "cases" / "answers"
# The most error on the new rows, and the question that they ask.
EXPECTED = {
    "flag_or_blank": (0.65, "like"),
    "many_levels": (0.65, "like"),
    "telling_gaps": (0.85, "like"),
    "one_typo": (1.4, "like"),
    "rare_event": (0.3, "like"),
    "beyond_the_range": (3, "like"),
    "weekends": (3, "later"),
    "seasons": (3, "later"),
    "repeated_subjects": (8, "new"),
}


def fit(*arguments):
    return CliRunner().invoke(main, ["fit", *map(str, arguments)], catch_exceptions=False).stdout


def dataset_of(frame, **settings):
    return build_dataset(Table(frame), Settings(target="y", **settings))


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPECTED)
def test_the_defaults_give_a_good_model_a_true_error_and_intervals_that_hold(name, tmp_path):
    new, output = CASES / f"{name}.new.csv", tmp_path / "out.csv"
    options = "--target", "result", "--predict", new, "--output", output, "--json"
    printed, rows = json.loads(fit(CASES / f"{name}.csv", *options)), pd.read_csv(output)
    real, (most, question) = np.sqrt(np.mean((rows.result - rows.prediction) ** 2)), EXPECTED[name]
    assert real < most and printed["question"] == question
    assert 0.75 < real / printed["error"]["rmse"] < 1.3
    assert 0.84 < rows.result.between(rows.low, rows.high).mean() < 0.985
    assert len(printed["mistyped_rows"]) == (name == "one_typo")


def test_independent_rows_are_seldom_taken_for_anything_else():
    alarms, tables = Counter(), 0
    for seed, rows in enumerate([40, 200, 1000] * 4):
        for name, frame in independent_tables(seed, rows).items():
            dataset, tables = dataset_of(frame), tables + 1
            alarms[name] += dataset.settings.split != "random" or len(dataset.typos) > 0
    assert alarms.total() < 0.02 * tables and max(alarms.values()) < 2, +alarms


@pytest.mark.parametrize("name", dependent_tables(0))
def test_time_and_subjects_are_found_however_they_are_written(name):
    frame, split = dependent_tables(0)[name]
    assert dataset_of(frame).settings.split == split


@pytest.mark.parametrize("name", ["shuffled", "newest first", "year and month", "serial dates"])
def test_every_spelling_of_time_gives_the_same_forecast(name):
    frame, usual = dependent_tables(0)[f"time: {name}"][0], monthly(0)
    is_past = frame.y.isin(usual.y[:84])
    found, expected = (
        analyse(past, model="line", folds=3).predict(later).frame.sort_values("y")
        for past, later in [(frame[is_past], frame[~is_past]), (usual[:84], usual[84:])]
    )
    assert_allclose(found[["prediction", "high"]], expected[["prediction", "high"]])


def test_a_split_by_time_never_runs_backwards(rng):
    frame = pd.DataFrame(
        {"date": pd.date_range("2024-01-01", periods=50)[::-1], "y": rng.random(50)}
    )
    assert dataset_of(frame, split="time").test.tolist() == list(range(10))


def test_a_stated_split_wins_and_each_row_still_gets_its_own_interval():
    frame = visits(0)
    analysis = analyse(frame, split="random", roles={"person": "category"}, folds=3)
    predictions = analysis.predict(frame[:3].assign(person=[0, 99, 98]))
    known, new, _ = predictions.frame.high - predictions.frame.low
    assert predictions.questions.tolist() == ["like", "new", "new"] and new > 2 * known
    assert analysis.led_by(predictions).question == "like"


def test_a_mix_is_known_by_its_ingredients():
    table = read_table(CONCRETE)
    analysis = analyse(table, model="line")
    rows = table.frame.iloc[[100, 100]].assign(**{"age (days)": 11})
    rows.iloc[1, 0] += 33
    assert analysis.question == "new"
    assert analysis.predict(rows).questions.tolist() == ["like", "new"]


def test_a_random_walks_intervals_widen_with_the_horizon_and_hold():
    held, days = [], pd.date_range("2020-01-01", periods=480)
    for seed in range(12):
        walk = pd.DataFrame(
            {"date": days, "y": np.random.default_rng(seed).normal(size=480).cumsum()}
        )
        later = analyse(walk[:400], model="last").predict(walk[400:]).frame
        widths = (later.high - later.low).to_numpy()
        assert (later.prediction == walk.y[399]).all() and widths[-1] > 1.3 * widths[0]
        held.append(later.y.between(later.low, later.high).mean())
    assert np.mean(held) > 0.8


def test_a_line_that_a_random_walk_follows_by_luck_is_not_recommended():
    walk = 100 + np.random.default_rng(3).normal(size=400).cumsum()
    analysis = analyse(pd.DataFrame({"date": pd.date_range("2023", periods=400), "y": walk}))
    assert analysis.verdict.standings["line"] == "least error" and analysis.model == "last"


def test_the_last_season_is_repeated_within_each_series():
    frame = dependent_tables(0)["time: three shops"][0]
    past, later = frame[frame.date < "2016"], frame[frame.date >= "2016"]
    predicted = analyse(past, model="season").predict(later).frame.prediction
    last_year = past[past.date >= "2015"].y.to_numpy().reshape(3, 12)
    assert_allclose(predicted.to_numpy().reshape(3, 24), np.tile(last_year, 2))


def test_hundreds_of_levels_are_used_and_their_error_is_true(rng):
    level = rng.integers(300, size=3000)
    frame = bowl(3000).assign(type=[f"kind {n}" for n in level])
    frame["y"] = frame.b + rng.normal(0, 2, 300)[level] + rng.normal(0, 0.5, 3000)
    analysis = analyse(frame[:2000], target="y", model="line")
    real = np.sqrt(np.mean((analysis.predict(frame[2000:]).frame.prediction - frame.y[2000:]) ** 2))
    assert real < 0.7 and 0.75 < real / analysis.error.rmse < 1.1


def test_levels_that_say_nothing_leak_nothing(rng):
    frame = bowl(600).assign(type=[f"kind {n}" for n in rng.integers(200, size=600)])
    errors = (
        analyse(each, target="y").score("knn").error.rmse for each in (frame, frame[list("aby")])
    )
    assert next(errors) > 0.9 * next(errors)


@pytest.mark.parametrize("factors", [[100], [0.01], [100, 1000, 10]])
def test_typos_are_named_and_both_errors_are_quoted(factors):
    frame, rows = bowl(300).assign(y=lambda f: 50 + f.y), [7, 150, 299][: len(factors)]
    clean = analyse(frame, model="knn").error.rmse
    frame.loc[rows, "y"] *= factors
    analysis = analyse(frame, model="knn")
    assert analysis.dataset.typos.tolist() == rows
    assert_allclose(analysis.error.rmse, clean, rtol=0.15)
    misses = frame.y[rows] * (1 - 1 / np.array(factors))
    assert_allclose(error_with_typos(analysis), np.sqrt(np.sum(misses**2) / 300), rtol=0.05)
    assert len(analyse(frame, keep_typos=True).dataset.typos) == 0


def test_a_giant_that_is_giant_in_a_variable_too_is_real():
    frame = bowl(100).assign(a=lambda f: (5 + f.a).mask(f.index == 3, 900))
    assert len(dataset_of(frame.assign(y=2 * frame.a + frame.b)).typos) == 0


def test_one_places_own_large_values_are_real():
    frame = bowl(300).assign(town=np.arange(300) % 60, y=lambda f: f.y + 500 * (f.town == 7))
    assert len(dataset_of(frame).typos) == 0


def test_a_dozen_names_are_a_category_until_new_rows_bring_another(rng):
    names = np.array([letter * 3 for letter in "abcdefghijklm"])[np.arange(260) % 13]
    frame = bowl(260).assign(brand=names, y=lambda f: f.y + np.tile(rng.normal(0, 3, 13), 20))
    analysis = analyse(frame[names != "mmm"], target="y", model="line")
    assert analysis.question == "like"
    assert analysis.led_by(analysis.predict(frame[names == "mmm"])).question == "new"


def test_a_yes_or_no_target_gets_chances_and_intervals_that_hold_an_outcome(rng):
    frame = bowl(300).assign(y=lambda f: 1 * (rng.logistic(size=300) < 3 * f.b))
    found = analyse(frame, target="y", model="line").predict(bowl(500, 1)[["a", "b"]] * 2).frame
    assert found.prediction.between(0, 1).all() and ((found.low == 0) | (found.high == 1)).all()


@pytest.mark.parametrize("seed", range(4))
def test_even_noise_gives_even_intervals(seed):
    frame = bowl(240, seed).assign(y=lambda f: f.y - f.a**2 + f.a)
    found = analyse(frame, folds=3).predict(bowl(200, 9)).frame
    assert (found.high - found.low).max() < 1.2 * (found.high - found.low).min()


def test_the_command_names_the_columns_left_out_and_takes_them_in(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(csv_of(bowl(30).assign(id=np.arange(30) % 7, same=1)))
    assert "Left out the column “id”: named like an ID." in fit(path)
    assert list(json.loads(fit(path, "--use", "ID", "--json"))["left_out"]) == ["same"]
    roles = json.loads(fit(path, "--role", "id=category", "--json"))["settings"]["roles"]
    assert roles == [["id", "category"]]


def test_a_second_date_or_a_year_does_not_make_later_rows_far():
    frame = monthly(0).assign(
        copy=lambda f: f.date + pd.Timedelta(days=3), since=np.arange(96) // 12
    )
    analysis = analyse(frame[:84], target="y", model="line", folds=3)
    assert not analysis.predict(frame[84:]).frame.far_from_data.any()
    (note,) = analysis.predict(frame[-1:].assign(date=pd.Timestamp("2040"))).notes
    assert "further ahead than was tested" in note


def test_the_rows_that_lead_get_no_note_that_repeats_the_headline():
    frame = visits(0)
    analysis = analyse(frame, model="line", folds=3)
    notes = analysis.predict(frame[:3].assign(person=[0, 0, 98])).notes
    assert [note.split(",")[0] for note in notes] == ["Row 3: For a new subject"]


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: pd.DataFrame(index=t),
        lambda t: pd.DataFrame(index=t.rename("when")),
        lambda t: pd.DataFrame({"when": t.tz_localize("Asia/Tokyo")}),
        lambda t: pd.DataFrame({"when": t.to_period("h")}),
        lambda t: pd.DataFrame({"waited": t - t[0]}),
    ],
    ids=["index", "named index", "time zone", "periods", "durations"],
)
def test_a_data_frames_new_rows_are_converted_as_its_table_was(spell, rng):
    frame = spell(pd.date_range("2024", periods=40, freq="h"))
    frame["y"] = np.arange(40) + rng.normal(0, 0.1, 40)
    predicted = analyse(frame[:35], target="y", model="line", folds=3).predict(frame[35:]).frame
    assert_allclose(predicted.prediction, range(35, 40), atol=0.3)
    assert predicted.index.equals(frame.index[35:])
