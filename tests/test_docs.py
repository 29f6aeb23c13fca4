"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from regress_lab.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
ERROR = re.compile(r"(?<![\d.`])[\d.]*\d ± [\d.]*\d")  # but not a cell, as in `12 ± 0.5`


def examples(text):
    """A page's commands and Python programs, in order. One may use the files of an earlier one."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            yield block
        elif language == "sh":
            yield from re.findall(r"^regress-lab (?!app|samples --download).*", block, re.MULTILINE)


@pytest.fixture
def in_a_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(examples(page.read_text(encoding="utf-8")))],
    ids=lambda page: page.name,
)
def test_examples_run_and_print_the_errors_that_the_page_quotes(
    page, in_a_checkout, data_file, capsys
):
    text, printed = page.read_text(encoding="utf-8"), []
    for example in examples(text):
        if example.startswith("regress-lab"):
            if "answers" in example:
                data_file("stock.mat")
            result = CliRunner().invoke(main, shlex.split(example, comments=True)[1:])
            assert result.exit_code == 0, (example, result.output)
            printed.append(result.output)
        else:
            exec(example, {})
            printed.append(capsys.readouterr().out)
        assert printed[-1], example
    assert set(ERROR.findall(text)) <= set(ERROR.findall(" ".join(printed)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
