import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from regress_core import InputError
from regress_lab import read_table
from regress_lab.analysis.job import analyse
from regress_lab.settings import Settings
from regress_lab.spreadsheet import to_csv
from regress_lab.tables.generators import Recipe, random_walk
from tests.analysis.tables import CONCRETE, analysis_of, bowl


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(bowl().assign(kind=["p", "q"] * 40), model="knn")


def predict(analysis, text):
    return analysis.predict(analysis.read(text.encode()))


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_columns_match_in_any_order_and_case(analysis):
    usual, other = predict(analysis, "a,b,kind\n1,2,p\n"), predict(analysis, "KIND;B;A\nP;2;1\n")
    assert other.frame.prediction[0] == usual.frame.prediction[0]
    assert list(other.frame) == ["KIND", "B", "A", "prediction", "low", "high", "far_from_data"]


def test_rows_come_back_as_they_were_written(analysis):
    text = (
        "code,a,b,kind,price,day\n007,0.5,1,p,$1200,31/01/2024\n010,,0.25,Q,$90,01/02/2024\n"
        ",,,,,\n011,unsure,-1,r,ask,\nTotal,2,0.25,p,$1290,3 Feb 2024\n"
    )
    assert [row[:-4] for row in cells(to_csv(predict(analysis, text).frame))] == cells(
        text.encode()
    )


def test_a_workbook_keeps_its_stray_words(analysis):
    book = io.BytesIO()
    pd.DataFrame({"a": [1, "lost", 0.5], "b": [1, 2, 3], "kind": "p"}).to_excel(book, index=False)
    assert analysis.predict(analysis.read(book.getvalue())).frame.a.tolist() == ["1", "lost", "0.5"]


def test_gaps_and_unseen_levels_are_filled_and_noted(analysis):
    predictions = predict(analysis, "a,b,kind\n0,0,p\n,0,p\n0,0,new\n,,\n0,0,q\n")
    assert predictions.frame.prediction.notna().tolist() == [True, True, True, False, True]
    assert [note[:21] for note in predictions.notes] == [
        "Row 2: “a” is missing",
        "Row 3: “kind” has a l",
        "Row 4: Every variable",
    ]


def test_a_missing_column_is_named(analysis):
    with pytest.raises(InputError, match="lack “b”"):
        predict(analysis, "a,kind\n1,p\n")


def test_a_frame_may_have_repeated_names_and_numbers_for_names(analysis):
    rows = pd.DataFrame([[0, 0, "p", 1, 2, 3]] * 2, columns=["a", "b", "kind", "y", "y", 7])
    assert list(analysis.predict(rows).frame)[:7] == [*rows.columns, "prediction"]


def test_a_column_called_prediction_is_kept(analysis):
    frame = predict(analysis, "a,b,kind,prediction\n0,0,p,77\n").frame
    assert frame.prediction[0] == 77 > frame["prediction (2)"][0]


@pytest.mark.parametrize("name", ["mean", "line", "knn", "lwr", "auto"])
def test_a_prediction_is_the_weighted_sum_of_all_rows(name):
    frame = bowl(50)
    analysis = analysis_of(frame, model=name, folds=2)
    predictions = analysis.predict(bowl(3, seed=1))
    behind = analysis.explain(predictions, 2)
    assert_allclose(behind.weights @ frame.y[behind.rows], predictions.frame.prediction[2])
    assert len(analysis.predictor.fit.model.y_) == 50


def test_intervals_cover_nine_rows_in_ten():
    fresh = analysis_of(bowl(600), model="lwr", folds=5).predict(bowl(3000, seed=1)).frame
    assert 0.87 < fresh.y.between(fresh.low, fresh.high).mean() < 0.94
    assert fresh.far_from_data.mean() < 0.05


def test_concrete_aged_a_century_is_far_from_the_data():
    table = read_table(CONCRETE)
    rows = table.frame.iloc[[100, 100]].assign(**{"age (days)": [28, 36_500]})
    predictions = analyse(table, Settings(model="line")).predict(rows)
    assert predictions.frame.far_from_data.tolist() == [False, True]
    assert "beyond the range of “age (days)”" in predictions.notes[-1]


def test_rows_that_hold_the_target_are_scored(analysis):
    rows = bowl(50, seed=2).assign(kind="p")
    predictions = analysis.predict(rows)
    rmse = np.sqrt(np.mean((rows.y - predictions.frame.prediction) ** 2))
    assert f"off by {rmse:.2f}"[:-1] in predictions.check
    assert f"hold {covered(analysis, rows):.0%}" in predictions.check
    assert analysis.predict(rows.drop(columns="y")).check is None


@pytest.mark.parametrize("shift", [0, -1])
def test_an_interval_stops_at_zero_if_the_targets_do(shift):
    frame = bowl(300).assign(y=lambda f: np.exp(f.y / 2) + shift)
    found = analysis_of(frame, model="mean").predict(frame).frame.query("~far_from_data")
    assert (found.low.min() < 0) == (shift < 0) and found.low.min() <= 0


def test_the_description_names_the_users_columns(rng):
    frame = bowl().assign(kind=rng.choice(list("pqr"), 80), b=lambda f: np.exp(2 * f.b))
    assert "reading “b” on a log scale" in analysis_of(frame, model="auto").predictor.description
    constant = analysis_of(frame.assign(y=3.0), model="auto")
    assert "the same prediction" in constant.predictor.description


@given(st.text("=+-@\t\r\n 1.e%A(", min_size=1))
def test_no_cell_becomes_a_formula(text):
    for (cell,) in cells(to_csv(pd.DataFrame({text: [text]}))):
        assert cell in (text, f"'{text}")
        if cell.lstrip().startswith(tuple("=+-@")):
            assert cell[0] in "+-"
            assert not set(cell[1:].replace("e-", "").replace("e+", "")) & set("=+-@A(")


def test_negative_numbers_stay_numbers():
    frame = pd.DataFrame({"a": [-1.5, np.nan, 2], "b": ["-2e-3", "=1+1", "-5%"]})
    assert cells(to_csv(frame))[1:] == [["-1.5", "-2e-3"], ["", "'=1+1"], ["2", "-5%"]]


def covered(analysis, rows):
    frame, truth = analysis.predict(rows).frame, rows[analysis.dataset.target]
    return truth.between(frame.low, frame.high).mean()


def test_an_interval_widens_for_a_gap_in_a_variable_that_matters():
    analysis, rows = analysis_of(bowl(300), model="knn"), bowl(1000, seed=1)
    assert 0.85 < covered(analysis, rows) < 0.95
    assert 0.85 < covered(analysis, rows.assign(b=np.nan)) < 0.97


def test_intervals_hold_for_known_groups_and_for_new_ones(rng):
    patient = rng.integers(0, 160, 900)
    traits = rng.normal(size=(160, 4))[patient] + rng.normal(0, 0.05, (900, 4))
    frame = pd.DataFrame(traits, columns=list("abcy")).assign(id=patient)
    known, new = frame[patient < 100], frame[patient >= 100]
    analysis = analysis_of(known[:400].reset_index(drop=True), model="knn")
    familiar = analysis.predict(known[400:]).frame
    assert (familiar.high - familiar.low).median() < 1
    assert covered(analysis, known[400:]) > 0.85
    assert covered(analysis, new) > 0.75


def test_only_a_later_date_gets_the_interval_of_a_forecast():
    frame = random_walk(Recipe())[["walk F"]].assign(day=pd.date_range("2024-01-01", periods=200))
    rows = frame.iloc[[198, 198]].assign(day=pd.to_datetime(["2024-07-17", "2024-08-19"]))
    found = analysis_of(frame).predict(rows).frame
    among, later = found.high - found.low
    assert later > 2 * among
