import numpy as np
import pandas as pd
import pytest

from regress_lab import read_table
from regress_lab.analysis.job import analyse
from regress_lab.analysis.structure import find_giveaways, find_groups, find_time_order
from regress_lab.settings import Settings
from regress_lab.tables.generators import Recipe, random_walk
from regress_lab.tables.samples import BUILT_IN
from tests.analysis.tables import CONCRETE, analysis_of, bowl


def kinds(frame, **settings):
    return [caution.kind for caution in analysis_of(frame, model="knn", **settings).cautions]


def signs(analysis):
    found = (find(analysis.table, analysis.dataset) for find in (find_time_order, find_groups))
    return [pattern.words for pattern in found if pattern] + find_giveaways(analysis.dataset)


def independent_tables(seed, rows=200):
    rng, frame = np.random.default_rng(seed), bowl(rows, seed)
    ratings = pd.DataFrame(rng.integers(1, 6, (rows, 4)), columns=list("pqrs"))
    grid = pd.DataFrame(np.indices((6, 6, 6)).reshape(3, -1).T, columns=list("pqr"))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D")
    x = np.linspace(0, 10, rows)
    by_kind = frame.assign(kind=np.where(frame.b > 0, "up", "down"))
    return {
        "shuffled": frame,
        "sorted by a variable": frame.sort_values("b", ignore_index=True),
        "sorted by the target": frame.sort_values("y", ascending=False, ignore_index=True),
        "sorted by a category": by_kind.sort_values("kind", ignore_index=True),
        "with dates": frame.assign(day=days),
        "with unrelated IDs": frame.assign(id=rng.integers(0, rows // 4, rows)),
        "ratings": ratings.assign(y=ratings.sum(axis=1) + rng.normal(size=rows)),
        "a full grid": grid.assign(y=grid.sum(axis=1) + rng.normal(size=len(grid))),
        "a curve at even steps": pd.DataFrame(
            {"x": x, "y": np.sin(x) + rng.normal(0, 10.0 ** -(seed % 4), rows)}
        ),
        "a generated curve": BUILT_IN["wave"].load(Recipe(rows, seed=seed)).frame,
    }


@pytest.mark.parametrize("seed", range(10))
def test_independent_rows_raise_no_suspicion(seed):
    found = {name: signs(analysis_of(frame)) for name, frame in independent_tables(seed).items()}
    assert not any(found.values()), found


def test_the_random_walk_gets_a_far_worse_forecast_error():
    sample = BUILT_IN["walk"]
    (caution,) = analyse(sample.load(), Settings(model="knn")).cautions
    assert caution.kind == "time"
    assert caution.strict.error.rmse > 3 * caution.usual.error.rmse
    assert "forecast" in caution.questions[1]


def test_a_split_in_time_needs_no_caution():
    assert kinds(random_walk(Recipe()), split="time") == []


def test_a_date_column_reveals_time_order_in_shuffled_rows():
    frame = random_walk(Recipe()).assign(day=pd.date_range("2024-01-01", periods=200))
    assert kinds(frame.sample(frac=1, random_state=0, ignore_index=True)) == ["time"]


def test_a_table_sorted_by_year_is_in_time_order():
    frame = random_walk(Recipe()).assign(year=np.arange(1820, 2020))
    assert kinds(frame, target="walk F") == ["time"]


@pytest.mark.parametrize("others", [[], ["walk A", "walk B"]])
def test_a_clock_needs_no_name(others):
    frame = random_walk(Recipe()).assign(z=np.arange(200) / 4)[["z", *others, "walk F"]]
    assert kinds(frame) == ["time"]


def test_an_ignored_id_that_repeats_marks_groups(rng):
    patient = rng.integers(0, 50, 250)
    traits = rng.normal(size=(50, 4))[patient] + rng.normal(0, 0.05, (250, 4))
    frame = pd.DataFrame(traits, columns=list("abcy")).assign(**{"patient id": patient})
    (caution,) = analysis_of(frame, model="knn").cautions
    assert "“patient id”" in caution.finding
    assert "no better than the mean" in caution.advice
    assert kinds(frame, split="group", split_column="patient id") == []


def test_concrete_repeats_its_mixes_at_other_ages():
    (caution,) = analyse(read_table(CONCRETE), Settings(model="auto")).cautions
    assert "every variable but “age (days)”" in caution.finding


def test_a_column_that_nearly_is_the_target(rng):
    frame = bowl().assign(invoice=lambda f: 1.2 * f.y + rng.normal(0, 0.02, len(f)))
    (caution,) = analysis_of(frame, target="y", model="line").cautions
    assert "without “invoice”" in caution.questions[1]
    assert caution.strict.error == analysis_of(bowl()).score("line").error


def test_a_target_that_is_the_sum_of_two_columns():
    frame = bowl().assign(total=lambda f: (f.a + f.y).round(2))
    analysis = analysis_of(frame, target="total", model="line")
    assert find_giveaways(analysis.dataset) == ["a", "y"]
    remedied = analyse(analysis.table, analysis.cautions[-1].remedy)
    assert [variable.name for variable in remedied.dataset.variables] == ["b"]
