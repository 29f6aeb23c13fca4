import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from regress_core import InputError
from regress_lab.cli import main
from regress_lab.cli.outputs import write_whole
from regress_lab.locations import APP_FOLDER
from tests.analysis.tables import analysis_of, bowl, csv_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_bytes(csv_of(bowl(30)))
    Path("new.csv").write_bytes(csv_of(bowl(4, seed=1)))
    Path("narrow.csv").write_text("a\n1\n")
    Path("link.csv").hardlink_to("table.csv")  # which, unlike a symlink, Windows allows
    return tmp_path


def fit(arguments):
    return CliRunner().invoke(main, ["fit", *arguments.split()], catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_command_gives_the_numbers_of_the_library():
    result = fit("table.csv --target Y --predict new.csv --output out.csv --report r.html --json")
    expected, printed = analysis_of(bowl(30)), json.loads(result.stdout)
    assert printed["model"] == expected.verdict.recommended
    assert printed["test"]["rmse"] == expected.test.error.rmse
    written = pd.read_csv("out.csv")
    assert written.equals(expected.predict(bowl(4, seed=1)).frame)
    assert expected.verdict.headline in Path("r.html").read_text(encoding="utf-8")
    assert result.stderr == ""


def test_saved_settings_repeat_a_run_and_options_win():
    first = fit("table.csv --target b --seed 3 --model knn --save-settings s.json --json")
    assert fit("table.csv --settings s.json --json").stdout == first.stdout
    text = fit("table.csv --settings s.json --model mean").stdout
    assert "predicting “b”" in text
    assert "You chose the mean" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv", "Cannot open"),
        ("table.csv --target z", "no column “z”"),
        ("table.csv --output out.csv", "Add --predict or --next"),
        ("table.csv --predict new.csv --next 2", "not both"),
        ("table.csv --target yy", "Choose from “y”"),
        ("table.csv --predict narrow.csv --output out.csv --report r.html", "lack “b”"),
        ("table.csv --predict new.csv --output new.csv", "already an input"),
        ("table.csv --report link.csv", "already an input"),
        ("table.csv --report r --script ./r", "already an input or an output"),
        ("table.csv --report absent/r.html", "no folder"),
        ("table.csv --report .", "not an ordinary file"),
        ("table.csv --settings new.csv", "not Regress Lab settings"),
    ],
)
def test_an_error_takes_one_line_and_touches_no_file(folder, arguments, cause):
    before, result = contents(folder), fit(arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert contents(folder) == before


def test_a_failed_write_leaves_the_folder_as_it_was(folder):
    before = contents(folder)
    with pytest.raises(InputError, match="Cannot write"):
        write_whole({Path("new.csv"): b"changed", Path("absent/r.html"): b""})
    assert contents(folder) == before


def test_the_advice_of_a_caution_can_be_followed_with_options():
    printed = json.loads(fit("table.csv --split time --by a --ignore b --json").stdout)
    expected = analysis_of(bowl(30), split="time", split_column="a", roles=(("b", "ignore"),))
    assert printed["validation"]["knn"]["rmse"] == expected.score("knn").error.rmse
    assert "--by needs --split" in fit("table.csv --by a").stderr


def run(*arguments, **options):
    """A process of its own, under the encoding that Windows gives redirected output."""
    command = [sys.executable, "-c", "from regress_lab.cli import main; main()", *arguments]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(APP_FOLDER)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, env=settings, check=False, **options)


def test_a_dash_means_standard_input_or_output():
    arguments = ["fit", "-", "--model", "lwr", "--predict", "new.csv", "--output", "-"]
    result = run(*arguments, input=csv_of(bowl(30)))
    expected = analysis_of(bowl(30), model="lwr").predict(bowl(4, seed=1)).frame
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(result.stdout)), expected)
    assert "τ = " in result.stderr.decode()
    assert "Only one file" in fit("- --predict - --output out.csv").stderr


def test_redirected_output_is_utf_8():
    assert "−1 to 1" in run("samples").stdout.decode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_full_disk_gives_one_line():
    with Path("/dev/full").open("wb") as full:
        result = run("samples", stdout=full)
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in result.stderr
