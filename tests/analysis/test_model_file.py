import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from regress_core import InputError, auto
from regress_lab import analyse, read_table
from regress_lab.analysis import job
from regress_lab.cli import main
from regress_lab.report.model_file import open_model, write_model
from tests.analysis.structured import monthly, visits
from tests.analysis.tables import bowl, csv_of

STORED = Path(__file__).with_name("model_format_1.json")
GERMAN_ROWS = "person;age;height;dose;day\nP03;51;171,5;2,5;03.02.2024\nP77;40;160;7;04.02.2024\n"
EXPECTED = [[6.9651907, 3.8341905, 10.0961909], [11.0659043, 0.7563542, 21.3754545]]


def opened(data):
    source = open_model(data)
    return job.Analysis(source.study(), source.defaults.model)


@pytest.fixture
def without_tuning(monkeypatch):
    def forbid():
        for module, name in (auto, "tune"), (job, "cross_validate"), (job.candidates, "tune"):
            monkeypatch.setattr(module, name, lambda *_: pytest.fail("It tuned."))

    return forbid


def test_a_format_1_model_opens_whole(without_tuning):
    """Users hold files like this one. Never edit it, or these numbers, to make the test pass."""
    without_tuning()
    analysis = opened(STORED.read_bytes())
    predictions = analysis.predict(GERMAN_ROWS.encode())
    assert predictions.questions.tolist() == ["like", "new"]
    assert_allclose(predictions.added.iloc[:, :3], EXPECTED, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("readings", {"heat": 23.05, "b": 0.933525505036036}, [0.105089, -1.1618108, 1.3719889]),
        ("schools", {"school": 313, "mark": -0.44046820487}, [-0.0035876, -2.0705165, 2.0633412]),
        ("hourly", {"day": 40, "hr": 21}, [1.7830574, -1.6453869, 5.2115016]),
        ("censuses", {"town": "hhh", "year": 2030}, [10.9069105, 10.3225494, 11.4912715]),
    ],
)
def test_a_model_keeps_its_numbers_where_the_search_for_structure_has_changed(
    name, row, expected, without_tuning
):
    """Today's search gives each of these tables other questions. Never edit files or numbers."""
    without_tuning()
    analysis = opened(STORED.with_stem(f"{STORED.stem}_{name}").read_bytes())
    assert_allclose(analysis.predict(row).added.iloc[0, :3].tolist(), expected, atol=1e-6)
    afresh = analyse(analysis.table.frame, target="y")
    assert list(afresh.choices) != list(analysis.choices)


@pytest.mark.parametrize(
    ("frame", "model"),
    [
        (bowl().assign(kind=["p", None] * 40, note=[f"secret {n}" for n in range(80)]), "auto"),
        (bowl().assign(a=lambda f: f.a.mask(f.b > 1)), "knn"),
        (bowl(), "lwr"),
        (visits(0, 12, 5), "recommended"),
        (monthly(0, 48).assign(date=lambda f: f.date.mask(f.index == 3)), "season"),
    ],
)
def test_a_colleague_gets_the_same_numbers_with_no_tuning(frame, model, without_tuning):
    analysis = analyse(read_table(csv_of(frame[:-6])), target="y", model=model, folds=3)
    data, expected = write_model(analysis), analysis.predict(csv_of(frame[-9:]))
    said = analysis.led_by(expected).summary
    without_tuning()
    found = (theirs := opened(data)).predict(csv_of(frame[-9:]))
    assert found.file() == expected.file() and theirs.led_by(found).summary == said
    assert b"secret" not in data


def test_the_commands_save_and_predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_bytes(csv_of(bowl(40)))
    for line in "fit t.csv --save-model m --predict t.csv --output a", "predict m t.csv --output b":
        assert CliRunner().invoke(main, line.split()).exit_code == 0
    assert Path("a").read_bytes() == Path("b").read_bytes()
    swapped = CliRunner().invoke(main, ["predict", "t.csv", "m", "--output", "c"])
    assert "no Regress Lab model" in swapped.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-99], "cut short"),
        (lambda data: data.replace(b'"seed":0', b'"seed":1'), "has been changed"),
        (lambda data: data.replace(b'model": 1', b'model": 2'), "later Regress Lab"),
        (lambda data: data[:30], "damaged"),
        (lambda data: b"\x80\x04K\x01.", "no Regress Lab model"),
    ],
)
def test_a_damaged_file_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        open_model(change(STORED.read_bytes()))


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setenv("REGRESS_LAB_MAX_ROWS", "10")
    with pytest.raises(InputError, match="the limit is 10"):
        open_model(STORED.read_bytes())


@given(st.data())
def test_contents_that_are_wrong_under_a_right_checksum_give_no_traceback(data):
    saved = json.loads(STORED.read_bytes().splitlines()[1])
    holder, key = saved, data.draw(st.sampled_from(["columns", "answers"]))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 9)):
        holder = holder[key]
        key = data.draw(
            st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
        )
    holder[key] = data.draw(st.sampled_from([None, [], "", "AAAAAAAAAAA=", "x", 1e9, -1]))
    body = json.dumps(saved).encode()
    header = {"regress_lab_model": 1, "sha256": hashlib.sha256(body).hexdigest()}
    try:
        found = opened(json.dumps(header).encode() + b"\n" + body).predict(GERMAN_ROWS.encode())
    except InputError:
        return
    assert np.isfinite(pd.to_numeric(found.added.prediction)).all()


def test_a_saved_series_forecasts_to_the_terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_bytes(csv_of(monthly(0, 48)))
    first, again = (
        CliRunner().invoke(main, line.split())
        for line in ("fit t.csv --save-model m --next 3", "predict m --next 3")
    )
    assert first.stdout == again.stdout and again.stdout.count("2014-0") == 3
    assert "up to 3 months ahead" in first.stderr and "up to 3 months ahead" in again.stderr
