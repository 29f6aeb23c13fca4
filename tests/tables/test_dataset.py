"""Roles, preparation and splits."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regress_core import InputError
from regress_lab import read_table
from regress_lab.analysis.new_rows import encode
from regress_lab.settings import Settings
from regress_lab.tables.build import build_dataset
from regress_lab.tables.gap_filler import GapFiller
from regress_lab.tables.table import Table

CONCRETE = Path(__file__).parents[2] / "sample_data" / "concrete.csv"


@pytest.fixture
def houses(rng):
    n = 60
    frame = pd.DataFrame(
        {
            "HouseID": rng.permutation(n) + 500,
            "sold": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 30, n), "D"),
            "town": np.resize(["Ayr", "Ely", "Hull", "Ayr", " ayr ", "Ely", "ELY"], n),
            "note": [f"flat {i}" for i in range(n)],
            "country": "UK",
            "area": rng.uniform(30, 200, n),
            "street": rng.integers(0, 12, n),
            "price": rng.uniform(100, 900, n),
        }
    )
    frame.loc[::9, "area"] = np.nan
    return frame


def build(frame, **settings):
    return build_dataset(Table(pd.DataFrame(frame)), Settings(**settings))


def roles(**columns):
    return [each.role for each in Table(pd.DataFrame(columns)).suggestions.values()]


def test_roles(houses):
    assert roles(**houses) == ["ignore", "date", "category", "ignore", "ignore", *["number"] * 3]


def test_a_count_is_an_id_only_beside_other_variables(rng):
    count, (a, b) = np.arange(1, 21), rng.normal(size=(2, 20))
    assert roles(n=count, y=b)[0] == "number"
    assert roles(n=count, a=a, y=b)[0] == "ignore"
    assert roles(n=count + 1990, a=a, y=b)[0] == roles(day=count, a=a, y=b)[0] == "number"


def test_values_return_to_the_users_units(houses):
    dataset = build(houses, logged=("area", "price"))
    sold, town, area, _ = (
        v.to_user(x) for v, x in zip(dataset.variables, dataset.X.T, strict=True)
    )
    assert_array_equal(sold, houses["sold"])
    assert_array_equal(town, houses["town"].str.strip().str.title())
    assert_allclose(area, houses["area"])
    assert_allclose(dataset.y, np.log(houses["price"]))
    assert_allclose(dataset.outcome.to_user(dataset.y), houses["price"])


def test_models_see_a_finite_matrix(houses):
    dataset = build(houses)
    transform = dataset.learn(dataset.train)[0]
    assert transform.names == ("sold", "town = Ayr", "town = Ely", "town = Hull", "area", "street")
    assert transform.sources.tolist() == [0, 1, 1, 1, 2, 3]
    assert np.isfinite(transform(dataset.X)).all()
    assert_array_equal(transform(dataset.X)[:, 3], houses["town"] == "Hull")
    assert dataset.select(["street", "sold"]).prepare is False
    assert_array_equal(dataset.select(["street"]).X[:, 0], houses["street"])


def test_held_out_rows_change_nothing_that_is_learned(houses):
    before = build(houses)
    changed = houses.copy()
    changed.loc[before.test, ["area", "price"]] *= 1e6
    changed.loc[before.test, "town"] = "Aberdeen"
    changed.loc[before.test[:3], "street"] = np.nan
    after = build(changed)
    assert_array_equal(after.train, before.train)
    for (kept, held), (kept_after, held_after) in zip(before.cv(), after.cv(), strict=True):
        assert_array_equal(held, held_after)
        learned = before.learn(before.train[kept])[0]
        learned_after = after.learn(after.train[kept_after])[0]
        assert learned.names == learned_after.names
        assert_array_equal(
            learned(encode(before, houses).X), learned_after(encode(after, houses).X)
        )


def test_a_gap_takes_its_conditional_mean(rng):
    X = rng.normal(size=(400, 4)) @ rng.normal(size=(4, 4)) + 50
    rows = np.where(rng.random((60, 4)) < 0.4, np.nan, X[:60])
    covariance = np.cov(X.T, bias=True) + np.diag(X.var(axis=0)) * (1e-3 + 4 / 400)
    for row, filled in zip(rows, GapFiller(X)(rows), strict=True):
        gap, mean = np.isnan(row), X.mean(axis=0)
        slopes = np.linalg.solve(covariance[~gap][:, ~gap], covariance[~gap][:, gap])
        guess = mean[gap] + (row - mean)[~gap] @ slopes
        assert_allclose(filled[gap], np.clip(guess, X.min(axis=0)[gap], X.max(axis=0)[gap]))
        assert_array_equal(filled[~gap], row[~gap])


@pytest.mark.parametrize("shape", [(2, 3), (30, 5), (30, 2000)])
@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
def test_filling_copes_with_extremes(rng, shape, unit):
    X = np.where(rng.random(shape) < 0.3, np.nan, rng.normal(size=shape) * unit)
    X[:, 0], X[:, 1] = unit, np.nan
    assert np.isfinite(GapFiller(X)(X)).all()


def test_rows_without_a_target_and_infinities_are_noted():
    dataset = build({"x": [1, np.inf, 2, 5, 9, 4], "y": [1, 2, np.nan, np.inf, 3, 7]})
    assert dataset.rows.tolist() == [0, 1, 4, 5]
    assert np.isnan(dataset.X[1, 0])
    assert "2 rows" in dataset.notes[0] and "Infinite" in dataset.notes[2]


def test_new_rows_are_matched_and_their_faults_located(houses):
    dataset = build(houses, logged=("area",))
    new = read_table(
        b"STREET,Area,town,sold\n1,50,HULL,2024-01-02\n2,0,Rye,2024-01-02\n,9,Ayr,2024-01-02",
        keep_all=True,
    ).frame
    found = encode(dataset, new)
    assert_allclose(found.X[0], [19724, 2, np.log(50), 1])
    assert {note.split()[0]: [*np.flatnonzero(at)] for note, at in found.faults.items()} == {
        "“town”": [1],
        "“area”": [1],
        "“street”": [2],
    }
    without_gaps = dataset.select(["street"])
    assert np.isfinite(without_gaps.filled(encode(without_gaps, new).X)).all()
    with pytest.raises(InputError, match="lack “sold”"):
        encode(dataset, new.drop(columns="sold"))


@pytest.mark.parametrize("with_ids", [False, True])
def test_identical_rows_stay_together(with_ids):
    table = read_table(CONCRETE)
    copies = table.frame.groupby(list(table.frame)).ngroup().to_numpy()
    if with_ids:
        table = replace(table, frame=table.frame.assign(id=np.arange(1030)))
    dataset = build_dataset(table, Settings())
    assert (len(dataset.train), len(dataset.test)) == (824, 206)
    assert not set(copies[dataset.train]) & set(copies[dataset.test])
    for kept, held in dataset.cv():
        assert not set(copies[dataset.train][kept]) & set(copies[dataset.train][held])


@pytest.mark.parametrize("rows", [120, 100_000])
def test_rows_that_coincide_by_chance_are_not_grouped(rng, rows):
    assert build({"x": rng.integers(0, 5, rows), "y": rng.integers(0, 5, rows)}).groups is None


@pytest.mark.parametrize("column", ["sold", ""])
def test_a_split_in_time_never_trains_on_the_future(houses, column):
    dataset = build(houses, split="time", split_column=column, folds="loo")
    times = houses["sold"].to_numpy() if column else np.arange(len(houses))
    assert times[dataset.train].max() < times[dataset.test].min()
    assert len(dataset.cv()) == (8 if column else 10)  # the last 40% hold only 8 dates
    for kept, held in dataset.cv():
        assert times[dataset.train][kept].max() < times[dataset.train][held].min()


def test_a_split_by_group_keeps_groups_whole(houses):
    dataset = build(houses, split="group", split_column="town")
    towns = houses["town"].str.strip().str.lower().to_numpy()
    assert "town" not in [variable.name for variable in dataset.variables]
    assert not set(towns[dataset.train]) & set(towns[dataset.test])
    assert [len(set(towns[dataset.train][held])) for _, held in dataset.cv()] == [1, 1]


def test_tiny_tables():
    five = build({"x": [1, 2, 3, 4, 5], "y": [2, 1, 5, 3, 9]})
    assert (len(five.train), len(five.cv())) == (4, 4)
    two = build({"x": [1, 2], "y": [2, 1]})
    assert (len(two.train), len(two.test), len(two.cv())) == (2, 0, 2)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": "cost"}, "no column “cost”"),
        ({"target": "town"}, "does not hold numbers"),
        ({"logged": ("street",)}, "above 0"),
        ({"roles": (("note", "number"),)}, "No value of “note”"),
        ({"split": "given"}, "gives no split"),
        ({"split": "group"}, "needs a column"),
        ({"split": "group", "split_column": "country"}, "groups"),
        ({"split": "time", "split_column": "town"}, "holds text"),
        ({"test_share": 1}, "test share"),
    ],
)
def test_settings_that_cannot_work_are_refused(houses, settings, cause):
    with pytest.raises(InputError, match=cause):
        build(houses, **settings)


def test_text_can_be_given_the_role_of_a_number_or_a_date():
    frame = {"a": ["1,5", "big", "huge", None], "b": ["13.01.1970", "soon", "", None]}
    dataset = build(frame | {"y": [1, 2, 4, 3]}, roles=(("a", "number"), ("b", "date")))
    assert_array_equal(dataset.X, [[1.5, 12], *[[np.nan, np.nan]] * 3])


def test_a_code_matches_with_or_without_its_zeros():
    dataset = build({"zip": [7, 10, 7, 10, 7], "y": [1, 2, 4, 3, 9]}, roles=(("zip", "category"),))
    found = encode(dataset, read_table(b"zip\n010\n007", keep_all=True).frame)
    assert (found.X.tolist(), found.faults) == ([[1], [0]], {})


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("a b c", "c"),
        ("y x1 x2", "y"),
        ("y x", "y"),
        ("a Response b", "Response"),
        ("x y depth", "depth"),
        ("ozone wind Month Day", "wind"),
        ("dose weight flag", "weight"),
        ("dose reaction Subject", "reaction"),
        ("sales2021 sales2022 sales2023", "sales2023"),
        ("octane " + " ".join(f"{900 + 2 * i}nm" for i in range(12)), "octane"),
        (" ".join(f"v{i}" for i in range(12)), "v11"),
    ],
)
def test_the_suggested_target(names, target, rng):
    frame = {name: rng.integers(2 if name == "flag" else 50, size=60) for name in names.split()}
    assert build(frame).target == target


def test_a_named_target_that_is_constant_is_not_swapped_for_another(houses):
    assert build(houses.assign(y=5)).target == "y"


def test_equal_rows_are_refused_with_the_reason():
    with pytest.raises(InputError, match=r"“a” \(the same in every row\)"):
        build({"a": [3] * 9, "y": [3] * 9})
