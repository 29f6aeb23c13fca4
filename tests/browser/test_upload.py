import re
import sys

import numpy as np
import pandas as pd
import pytest

from tests.browser.driving import choose, go_to, server, text_of, upload, visit

MARKUP = ["![x](http://127.0.0.1:9/x)", "<a href=x>", "$a$", ":red[x]", "%{y}", ":smile: a -> b"]


@pytest.mark.parametrize(
    ("names", "rows", "variables", "test_rows"),
    [
        (["stock.mat"], 570, 9, 190),
        (["concrete.mat"], 1030, 8, 206),
        (["Concrete_Data.xls"], 1030, 8, 206),
        (["Advertising.csv"], 200, 3, 40),
        (["weightedX.csv", "weightedY.csv"], 100, 1, 20),
        (["linearY.csv", "linearX.csv"], 100, 1, 20),
    ],
)
def test_the_lessons_own_files_upload_as_they_are(
    names, rows, variables, test_rows, page, data_file
):
    files = [data_file(name) for name in names]
    visit(page, "/data?data=sine")
    upload(page, *files)
    shown = page.locator("dt + dd").all_inner_texts()
    assert shown == [f"{n:,}" for n in (rows, variables, rows - test_rows, test_rows)]
    go_to(page, "k-NN")
    assert names[0] in text_of(page)


def test_a_sheet_can_be_chosen(page, tmp_path, rng):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, rows in ("Spring", 30), ("Autumn", 12):
            frame = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["x", "y"])
            frame.to_excel(book, sheet_name=name, index=False)
    visit(page, "/data?data=sine")
    upload(page, tmp_path / "book.xlsx")
    assert page.locator("dt + dd").first.inner_text() == "30"
    choose(page, "reading_sheet", "Autumn")
    assert page.locator("dt + dd").first.inner_text() == "12"


@pytest.mark.parametrize("name", MARKUP)
def test_a_name_that_looks_like_markup_appears_as_typed(name, page, rng):
    """The `page` fixture also fails this test if the browser asks another host for anything."""
    x = rng.normal(size=30)
    frame = pd.DataFrame({name: x, "other": rng.normal(size=30), f"{name} 2": x + 0.1 * x**2})
    frame.iloc[3, 0] = np.nan
    visit(page, "/data?data=sine")
    upload(page, (f"{name.replace('/', '')}.csv", frame.to_csv(index=False).encode()))
    assert f"mean of {name} 2." in text_of(page) and f"“{name}”" in text_of(page)
    for title in "Data", "k-NN", "Variables":
        go_to(page, title)
        assert not page.get_by_test_id("stMain").locator("a, img, .katex:visible").count()
        if title == "Variables":
            assert f"{name} predicts best" in text_of(page)
        else:
            assert page.locator(".xtitle").first.text_content() == name


def test_two_visitors_with_files_of_one_name_never_see_each_others_data(new_page):
    pages = {"apples": new_page(), "pears": new_page()}
    for column, page in pages.items():
        visit(page, "/data?data=sine")
        rows = "".join(f"{i * 1.5},{i * len(column) % 7}\n" for i in range(20))
        upload(page, ("data.csv", f"{column},y\n{rows}".encode()))
    for column, page in pages.items():
        go_to(page, "k-NN")
        assert set(re.findall("apples|pears", page.content())) == {column}


NOTE_WRITES = """import os, sys
log = open(os.environ["WRITES"], "a", buffering=1, encoding="utf-8")
def note(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        print(details[0], file=log)
sys.addaudithook(note)
open(os.devnull, "w").close()
from streamlit.web.cli import main
main()"""


def test_a_large_upload_is_never_written_to_disk(new_page, rng, tmp_path):
    data = pd.DataFrame(rng.normal(size=(100_000, 2))).to_csv(index=False).encode()
    start, writes = (sys.executable, "-B", "-c", NOTE_WRITES, "run", "app.py"), tmp_path / "log"
    with server(start, WRITES=str(writes)) as (url, _):
        page = new_page(url)
        visit(page, "/data?data=sine")
        before = writes.read_text(encoding="utf-8")
        upload(page, ("large.csv", data))
        assert "80,000 training rows" in text_of(page)
        assert before and writes.read_text(encoding="utf-8") == before
