import json
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from regress_core import InputError
from regress_lab.analysis.job import analyse
from regress_lab.report.page import write_report
from regress_lab.report.script import FromFiles, FromSample, write_script
from regress_lab.settings import Reading, Settings
from regress_lab.settings_file import read_settings, write_settings
from regress_lab.tables.generators import Recipe
from regress_lab.tables.samples import BUILT_IN
from tests.analysis.structured import monthly
from tests.analysis.tables import MARKUP, analysis_of, bowl, csv_of, full_of_markup

FORMAT_1 = Path(__file__).with_name("settings_format_1.json").read_text(encoding="utf-8")
ITS_SETTINGS = Settings(
    Reading(";", ",", 2, "cp1252", "Measurements", True),
    target="yield (t)",
    roles=(("plot", "category"), ("sown", "date"), ("rain", "number"), ("notes", "ignore")),
    logged=("rain",),
    split="group",
    split_column="farm",
    test_share=0.3,
    folds="loo",
    seed=7,
    model="knn",
)


def run_script(text, folder, monkeypatch, *arguments):
    (folder / "analysis.py").write_text(text, encoding="utf-8")
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", ["analysis.py", *arguments])
    runpy.run_path("analysis.py")


def test_a_format_1_file_opens_whole():
    """Users hold files like this one. Never edit it to make the test pass."""
    assert read_settings(FORMAT_1.encode()) == ITS_SETTINGS


def test_a_split_in_time_with_no_column_keeps_the_order_of_the_rows_in_format_1():
    stored = b'{"regress_lab_settings": 1, "settings": {"split": "time"}}'
    newest_first = bowl(20).assign(date=pd.date_range("2024-01-01", periods=20)[::-1])
    assert analyse(newest_first, read_settings(stored)).dataset.test.tolist() == [16, 17, 18, 19]


def test_a_format_2_file_opens_whole():
    stored = Path(__file__).with_name("settings_format_2.json").read_bytes()
    reading = replace(ITS_SETTINGS.reading, missing_codes=(-999, 9999))
    expected = replace(
        ITS_SETTINGS, reading=reading, model="season", keep_typos=True, rows_left_out=(7, 12)
    )
    assert read_settings(stored) == expected


@pytest.mark.parametrize(
    ("make", "wrong"),
    [
        (Settings, {"split": "tme"}),
        (Settings, {"model": "ridge"}),
        (Settings, {"logged": "price"}),
        (Settings, {"roles": ("site", "category")}),
        (Settings, {"roles": {"site": "factor"}}),
        (Settings, {"target": 3}),
        (Settings, {"folds": 1}),
        (Settings, {"folds": "all"}),
        (Settings, {"seed": -1}),
        (Settings, {"test_share": 20}),
        (Settings, {"reading": {"decimal": ","}}),
        (Reading, {"decimal": ";"}),
        (Reading, {"header_row": -1}),
        (Reading, {"missing_codes": -999}),
    ],
)
def test_a_wrong_setting_is_refused_when_it_is_made(make, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))[:4]):
        make(**wrong)


def test_lists_and_dictionaries_serve_as_settings():
    given = Settings(logged=["a"], roles={"b": "category"})
    assert {given} == {Settings(logged=("a",), roles=(("b", "category"),))}


def test_settings_survive_a_round_trip_and_a_byte_order_mark():
    assert read_settings(write_settings(ITS_SETTINGS).encode("utf-8-sig")) == ITS_SETTINGS


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ('"seed"', '"sead"', "settings.sead"),
        ('"decimal"', '"decimals"', "settings.reading.decimals"),
        ('"knn"', '"forest"', "settings.model"),
        ('"seed": 7', '"seed": true', "settings.seed"),
        ('settings": 1', 'settings": 3', "regress_lab_settings"),
        ("}", "", "the file"),
    ],
)
def test_a_mistyped_file_is_refused(right, wrong, named):
    with pytest.raises(InputError, match=named):
        read_settings(FORMAT_1.replace(right, wrong).encode())


def test_the_script_reproduces_the_numbers_whatever_the_names(tmp_path, monkeypatch, capsys):
    target, name = 'y\'"""{0}); raise SystemExit(\'', "it's {a}.csv"
    frame = bowl(40).rename(columns={"y": target})
    (tmp_path / name).write_bytes(csv_of(frame))
    analysis = analysis_of(frame, folds=3, seed=5)
    script = write_script(analysis.dataset.settings, FromFiles((name,)))
    run_script(script, tmp_path, monkeypatch, name)
    printed = capsys.readouterr().out
    for score in *analysis.verdict.scores.values(), analysis.test:
        assert f"RMSE: {score.error.rmse}" in printed
    assert f"\n{analysis.predict(frame).frame.prediction[3]}," in printed


def test_the_script_regenerates_a_sample(tmp_path, monkeypatch, capsys):
    recipe, settings = Recipe(rows=30, seed=2), Settings(folds=2)
    run_script(write_script(settings, FromSample("wave", recipe)), tmp_path, monkeypatch)
    expected = analyse(BUILT_IN["wave"].load(recipe), settings).score("line").error.rmse
    assert f"line validation RMSE: {expected}" in capsys.readouterr().out


def test_the_report_keeps_markup_as_text():
    report = write_report(analysis_of(full_of_markup(MARKUP[-1]), folds=2))
    assert report.count("</script>") == 2
    assert "<a href=x>" not in report
    assert "<h1>Predicting &lt;/script&gt;</h1>" in report
    assert json.dumps("%{y}") not in report.rpartition("<script>")[2]


def test_the_report_of_a_forecast_draws_it_with_its_own_error():
    analysis = analyse(monthly(0, 48))
    forecast = analysis.forecast(3)
    error = analysis.led_by(forecast).off_by(analysis.model)
    assert error.endswith("up to 3 months ahead")
    assert f"This forecast is typically off by {error}" in write_report(analysis, forecast)
    assert "This forecast is typically off by" in write_report(analysis)
