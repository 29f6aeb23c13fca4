"""Every page and command evaluates by one plan, so they agree, and no size is special."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import regress_lab
from regress_lab import InputError, Settings, analyse, read_table
from regress_lab.cli import main
from regress_lab.locations import APP_FOLDER
from regress_lab.studies.tuning import baselines, references, score_values, tune
from regress_lab.wording import figures
from tests.analysis.tables import analysis_of, bowl
from tests.pages.visit import open_link, text_of

MOTORCYCLE = APP_FOLDER / "sample_data" / "motorcycle.csv"


@pytest.mark.slow
@pytest.mark.parametrize(("model", "knob", "symbol"), [("knn", "k", "k"), ("lwr", "tau", "τ")])
def test_pages_command_report_and_script_agree(model, knob, symbol, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_bytes(MOTORCYCLE.read_bytes())
    options = f"fit table.csv --model {model} --json --report r.html --script s.py"
    printed = json.loads(CliRunner().invoke(main, options.split()).stdout)
    best, link = f"{symbol} = {printed['setting'][knob]:g}", "data=motorcycle&folds=10"

    exploring = text_of(open_link(f"/{model}?{link}")).replace("\u00a0", " ")
    assert f"{best}** has the lowest" in exploring or f"{best} has the lowest" in exploring
    for rmse in printed["setting"]["page_rmse"], printed["test"]["rmse"]:
        assert figures(rmse**2) in exploring
    study = analyse(read_table("table.csv")).study
    levels = baselines(study.usual(model))
    quoted = [printed["validation"][name]["rmse"] for name in ("mean", "line")]
    assert_allclose(np.sqrt([levels.mean, levels.line]), quoted)

    assert printed["verdict"] in text_of(open_link(f"/predict?{link}&model={model}")).replace(
        "\n", " "
    )
    assert best in Path("r.html").read_text(encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["s.py"])
    runpy.run_path("s.py")
    script = capsys.readouterr().out
    assert all(f"RMSE: {each['rmse']} " in script for each in printed["validation"].values())


@pytest.mark.slow
@pytest.mark.parametrize("rows", [10_000, 10_001, 60_000])
@pytest.mark.parametrize("method", ["knn", "lwr"])
def test_a_model_and_its_baselines_meet_the_same_rows(rows, method, rng):
    noise = rng.normal(size=rows) * np.linspace(4, 0.2, rows)
    frame = pd.DataFrame({"a": rng.random(rows), "b": rng.random(rows), "y": noise})
    study = analysis_of(frame, split="time", test_share=0).study
    setup = study.usual(method)
    widest = score_values(setup, np.array([500 if method == "knn" else 20])).least
    assert_allclose(list(references(setup, study).values()), widest, rtol=0.05)


@pytest.mark.parametrize("copied", [300, 30])
def test_leave_one_out_takes_a_rows_copies_out_with_it(copied, rng):
    noise = pd.DataFrame(rng.normal(size=(300, 3)), columns=list("aby"))
    frame = pd.concat([noise, noise[:copied]], ignore_index=True)
    study = analysis_of(frame, folds="loo", split="random").study
    errors, plan = tune(study.usual("knn")), study.dataset.plan
    assert errors.validation[0] > 1.4 * errors.least > 1
    assert_array_equal(np.sort(np.concatenate([each.scored for each in plan.rounds])), plan.train)


def errors_of(rows, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(31, 4000)).T[:rows, :columns]
    y = X[:, 0] + np.sin(X[:, 1]) + np.random.default_rng(1).normal(0, 0.3, rows)
    analysis = analyse(pd.DataFrame(X).assign(y=y), folds=5)
    return [analysis.score(name).error for name in analysis.titles]


@pytest.mark.slow
@settings(max_examples=3)
@given(st.integers(150, 700), st.integers(3, 12), st.sampled_from([(1, 0), (0, 1)]))
@example(400, 30, (0, 1))  # LWR starts to choose among the columns
@example(2500, 3, (1, 0))  # the values of k thin out
@example(3750, 2, (1, 0))  # the scored rows become a sample
def test_one_more_row_or_column_makes_no_result_jump(rows, columns, more):
    before, after = errors_of(rows, columns), errors_of(rows + more[0], columns + more[1])
    for old, new in zip(before, after, strict=True):
        # Another row draws other folds, and another column of noise costs a neighbour method.
        assert (
            abs(new.rmse - old.rmse)
            < 3 * np.hypot(old.standard_error, new.standard_error)
            + 0.4 * old.rmse * more[1] / columns
        )


def test_a_frame_a_dictionary_and_a_series_are_taken():
    frame = bowl().rename(columns={"a": "price"}).assign(kind=pd.Categorical(["p", "q"] * 40))
    analysis = analyse(frame, target="price", model="line")
    same = analyse(frame, Settings(target="price"), model="line")
    row = frame.iloc[3]
    expected = same.predict(frame[3:4]).frame.prediction.tolist()
    assert analysis.predict(row).frame.prediction.tolist() == expected
    assert analysis.predict(row.to_dict()).frame.prediction.tolist() == expected


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [(bowl(), {"traget": "y"}, "no setting 'traget'"), ("table.csv", {}, "read_table")],
)
def test_a_wrong_call_is_named(table, options, cause):
    with pytest.raises(InputError, match=cause):
        analyse(table, **options)


def test_the_version_is_the_packages():
    assert f'version = "{regress_lab.__version__}"' in (APP_FOLDER / "pyproject.toml").read_text()
