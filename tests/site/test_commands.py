import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from regress_core import InputError
from regress_lab.cli import main
from regress_lab.locations import APP_FOLDER
from regress_lab.settings import Settings
from regress_lab.site import build
from regress_lab.tables import samples
from regress_lab.tables.build import build_dataset
from regress_lab.tables.read import read_table

LESSON = """title = "Mine"
data = "lab"
[[step]]
id = "fit"
title = "A fit"
views = ["baseline", "knn"]
idea = 'The mean is $\\bar y$.'
shows = "It scores {{test_error}}."
[[step.exercise]]
question = "What is the test error?"
answer = "test_error"
hint = "Look."
explanation = "{{test_error}}"
[[step]]
id = "folds"
title = "Folds"
views = ["folds"]
data = "stock"
idea = "Hold out."
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def write_table(path, test_shift=0):
    """The same training rows each time, and test rows whose targets are shifted."""
    x = np.random.default_rng(0).uniform(0, 9, 30).round(2)
    frame = pd.DataFrame({"x": x, "y": np.sin(x).round(3)})
    frame.to_csv(path, index=False)
    dataset = build_dataset(read_table(path), Settings())
    frame.loc[dataset.rows[dataset.test], "y"] += test_shift
    frame.to_csv(path, index=False)
    return path


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A small site: one lesson and one table of the course's, and no way to get STOCK."""
    (folder := tmp_path / "course").mkdir()
    monkeypatch.setenv("REGRESS_LAB_COURSE", str(folder))
    write_table(folder / "lab.csv")
    (folder / "lesson3.toml").write_text(LESSON, encoding="utf-8")

    def offline(link, sample, watcher, opened=build.open_sample):
        if sample.title != "lab":
            raise InputError("It could not be downloaded.")
        return opened(link, sample, watcher)

    monkeypatch.setattr(build, "open_sample", offline)
    monkeypatch.setattr(build, "lesson_files", lambda: {3: folder / "lesson3.toml"})
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_site_has_the_courses_lessons_and_says_what_it_lacks(course, tmp_path):
    said = run("site", "--output", tmp_path / "site").output
    assert "STOCK is left out" in said and "lacks its step “Folds”" in said
    assert "with the rows of lab." in said
    pages = {path.name for path in (tmp_path / "site").glob("*.html")}
    assert pages == {"index.html", "lesson-3.html", "knn.html", "lwr.html", "validation.html"}


def test_a_hidden_test_error_leaves_no_trace_also_of_an_earlier_build(course, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    run("site", "--output", second)
    shown = contents(second)
    run("site", "--output", first, "--hide-test-error")
    write_table(course / "lab.csv", test_shift=0.5)
    run("site", "--output", second, "--hide-test-error")
    # A hash of all the rows names the answer sheet, so that answers outlast the revealing build.
    sheet = re.search(rb"rows-[0-9a-f]{16}", shown["lesson-3.html"])[0]
    assert sheet in contents(first)["lesson-3.html"]
    page = second / "lesson-3.html"
    page.write_bytes(re.sub(rb"rows-[0-9a-f]{16}", sheet, page.read_bytes()))
    assert contents(first) == contents(second) != shown


def test_a_site_replaces_no_file_but_its_own(course, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    refused = run("site", "--output", tmp_path)
    assert refused.exit_code == 1 and "not from an earlier site" in refused.output
    assert (tmp_path / "index.html").read_text() == "mine"
    (tmp_path / "index.html").rename(tmp_path / "notes.html")
    for _ in range(2):
        assert run("site", "--output", tmp_path).exit_code == 0
    assert (tmp_path / "notes.html").read_text() == "mine"


def test_a_formula_that_cannot_be_drawn_is_named(course, tmp_path):
    (course / "lesson3.toml").write_text(LESSON.replace(r"\bar y", r"\left( y^"), encoding="utf-8")
    refused = run("site", "--output", tmp_path / "site")
    assert "The formula “\\left( y^”" in refused.output and not (tmp_path / "site").exists()


@pytest.mark.parametrize("page", ["data", "knn", "lwr", "variables", "validation", "lessons"])
def test_an_export_holds_the_test_rows_unless_they_are_hidden(page, tmp_path):
    def exported(query, test_shift):
        table = write_table(tmp_path / "lab.csv", test_shift)
        link = f"https://example.org/course/{page}?data=upload&step=test-curve{query}"
        done = run("export", link, "--file", table, "--output", tmp_path / "out.html")
        assert "holds rows of your table" in done.output
        return (tmp_path / "out.html").read_bytes()

    assert exported("&hide=1", 0) == exported("&hide=1", 0.5)
    assert (exported("", 0) == exported("", 0.5)) == (page == "data")  # it draws training rows


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["/predict?data=wave"], "download its report"),
        (["/knm"], "/knn"),
        (["/knn?data=stok"], ", ".join(samples.BUILT_IN)),
        (["/knn?data=upload"], "Add --file"),
        (["/knn?data=wave", "--file", "TABLE"], "Leave one of them out"),
        (["/knn?data=upload&table=abcdef-abcdef", "--file", "TABLE"], "another table"),
    ],
)
def test_a_link_that_cannot_be_exported_gets_a_way_out(arguments, said, tmp_path):
    table = write_table(tmp_path / "lab.csv")
    arguments = [table if each == "TABLE" else each for each in arguments]
    refused = run("export", *arguments, "--output", tmp_path / "out.html")
    assert refused.exit_code == 1 and said in refused.output
    assert not (tmp_path / "out.html").exists()


@pytest.mark.parametrize(("query", "charts"), [("", 7), ("&topic=costs", 1)])
def test_an_export_holds_the_topic_named_or_else_all(query, charts, tmp_path):
    run("export", f"/validation?data=wave{query}", "--output", tmp_path / "out.html")
    assert (tmp_path / "out.html").read_text(encoding="utf-8").count('role=\\"figure') == charts


def test_an_export_tells_of_a_setting_that_does_not_fit(tmp_path):
    said = run("export", "/knn?data=wave&k=9999&kay=1", "--output", tmp_path / "out.html").output
    assert "sets k to “9999”, which does not fit" in said and "“kay” is not a setting" in said


def test_the_pages_workflow_is_sound_and_uses_real_options():
    if not shutil.which("actionlint"):
        pytest.skip("needs actionlint on PATH: run `conda install -c conda-forge actionlint`")
    workflow = APP_FOLDER / ".github" / "workflows" / "pages.yml"
    subprocess.run(["actionlint", workflow], check=True)
    commands = re.findall(r"run: regress-lab (\w+)(.*)", workflow.read_text(encoding="utf-8"))
    assert [name for name, _ in commands] == ["samples", "site"]
    for name, options in commands:
        known = {option for each in main.commands[name].params for option in each.opts}
        assert {*re.findall(r"--[\w-]+", options)} <= known
