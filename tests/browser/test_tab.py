"""What a tab keeps: its upload, with the reading and the choices, and a page that works."""

import io
import subprocess
import sys
from urllib.parse import urlsplit

import pandas as pd
import pytest

from tests.browser.driving import (
    choose,
    disconnected,
    download,
    go_to,
    server,
    settle,
    text_of,
    upload,
    visit,
)
from tests.pages.workbooks import workbook

OTHER = "other.csv", b"a,b\n" + b"".join(b"%d,%d\n" % (i % 7, i * i % 11) for i in range(20))
AUTUMN = "book.xlsx: 16 training rows", "Autumn", "wind"


@pytest.fixture(scope="module")
def forgetful():
    """A server whose sessions expire a second after their connection ends."""
    with server(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as (url, _):
        yield url


@pytest.fixture
def book(rng):
    spring = pd.DataFrame(rng.normal(size=(30, 3)), columns=["rain", "sun", "crop"])
    autumn = pd.DataFrame(rng.normal(size=(20, 3)), columns=["wind", "frost", "leaves"])
    return "book.xlsx", workbook(Spring=spring, Autumn=autumn)


def open_autumn(page, book):
    visit(page, "/data?data=sine")
    upload(page, book)
    choose(page, "reading_sheet", "Autumn")
    choose(page, "target", "wind")
    assert_autumn(page)


def assert_autumn(page):
    page.get_by_text(AUTUMN[0]).wait_for()
    settle(page)
    chosen = [page.locator(f".st-key-{key} input") for key in ("reading_sheet", "target")]
    assert tuple(field.input_value() for field in chosen) == AUTUMN[1:]
    assert not page.get_by_test_id("stAlert").count()


def test_an_upload_outlasts_a_reload_back_and_a_sample(page, book):
    open_autumn(page, book)
    page.reload()
    assert_autumn(page)
    upload(page, book)
    assert_autumn(page)

    upload(page, OTHER)
    assert "other.csv" in text_of(page)
    page.go_back()
    assert_autumn(page)

    choose(page, "data", "Motorcycle")
    page.reload()
    settle(page)
    choose(page, "data", "book.xlsx")
    assert_autumn(page)


def test_an_upload_is_for_its_tab_alone(page, book):
    open_autumn(page, book)
    next_tab = page.context.new_page()
    visit(next_tab, page.url)
    assert "needs a file" in text_of(next_tab) and "book.xlsx" not in next_tab.content()
    upload(next_tab, OTHER)
    assert "made for another table" in text_of(next_tab)
    next_tab.go_back()
    next_tab.get_by_text("This link needs a file").wait_for()
    settle(next_tab)
    upload(next_tab, book)
    assert_autumn(next_tab)


@pytest.mark.parametrize("storage", ["open", "blocked"])
def test_an_upload_outlasts_its_session(new_page, forgetful, book, storage):
    page = new_page(forgetful)
    if storage == "blocked":
        page.add_init_script(
            "Object.defineProperty(window, 'sessionStorage', { get() { throw Error('denied') } })"
        )
    open_autumn(page, book)
    with disconnected(page):
        page.wait_for_timeout(3000)
    assert_autumn(page)
    choose(page, "reading_sheet", "Spring")
    assert "24 training rows" in text_of(page)


def assert_alive(page, screen):
    """No slider moves first, and nothing else that would run the whole page."""
    assert (page.url, text_of(page)) == screen
    assert download(page, "csv_fit").count(b"\n") > 100


def test_a_page_works_after_its_session_has_expired(new_page, forgetful):
    page = new_page(forgetful)
    visit(page, "/knn?data=motorcycle&k=7")
    screen = page.url, text_of(page)
    for _ in range(2):
        with disconnected(page):
            page.wait_for_timeout(3000)
        assert_alive(page, screen)


def test_a_page_and_an_exercise_work_after_a_restart(new_page):
    with server() as (url, _):
        chart, lesson = new_page(url), new_page(url)
        visit(chart, "/knn?data=motorcycle&k=7")
        visit(lesson, "/lessons?data=concrete")
        screen = chart.url, text_of(chart)
    with server(port=urlsplit(url).port):
        for page in chart, lesson:
            page.wait_for_selector("[data-test-connection-state=CONNECTED]")
            settle(page)
        assert_alive(chart, screen)
        lesson.get_by_test_id("stForm").first.get_by_role("radio").first.check(force=True)
        before = text_of(lesson)
        lesson.get_by_role("button", name="Check").first.click()
        settle(lesson)
        assert text_of(lesson) != before


def test_new_rows_have_their_own_sheet_and_the_download_follows_the_screen(page):
    def downloaded():
        data = download(page, "download_predictions")
        return (pd.read_excel if data.startswith(b"PK") else pd.read_csv)(io.BytesIO(data))

    def show(tab):
        page.get_by_role("tab", name=tab).click()
        settle(page)

    rows = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5, 4.5]})
    visit(page, "/predict?data=wave&rows=60&folds=3")
    show("Upload rows")
    upload(page, ("rows.xlsx", workbook(Five=rows, Three=rows[:3])))
    assert len(downloaded()) == 5
    choose(page, "rows_reading_sheet", "Three")
    upload(page, OTHER)
    assert "Could not use" in text_of(page) and "Predicted 3 rows" in text_of(page)
    assert downloaded().x.tolist() == [0.5, 1.5, 2.5]
    show("Type a row")
    assert len(downloaded()) == 1

    page.reload()
    page.get_by_text("Predicted 3 rows").wait_for(state="attached")
    show("Upload rows")
    page.get_by_role("button", name="Remove these rows").click()
    settle(page)
    assert "Predicted 3 rows" not in text_of(page)
    assert page.locator(".st-key-download_predictions button:visible").is_disabled()


def test_the_script_for_a_pasted_table_runs(page, tmp_path):
    visit(page, "/data?data=sine")
    page.get_by_role("button", name="Paste a table").click()
    cells = "größe\ty\n" + "".join(f"{i / 2}\t{i * i % 13}\n" for i in range(15))
    page.get_by_label("Cells copied from a spreadsheet").fill(cells)
    page.get_by_role("button", name="Use these cells").click()
    settle(page)
    go_to(page, "Predict")
    (tmp_path / "analysis.py").write_bytes(download(page, "download_script"))
    printed = subprocess.check_output([sys.executable, "analysis.py"], cwd=tmp_path, text=True)
    assert printed.startswith("Recommended:")


def test_a_lessons_next_step_starts_at_its_top(page):
    visit(page, "/lessons?data=motorcycle&step=k")
    page.locator(".st-key-turn_bottom_on button").click()
    page.wait_for_url(lambda url: "step=k" not in url)
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") == 0


def test_the_splits_controls_come_when_their_panel_opens(page):
    visit(page, "/data?data=motorcycle")
    page.get_by_text("Test split").click()
    page.locator(".st-key-seed").scroll_into_view_if_needed()
    settle(page)
    choose(page, "test", "50%")
    assert "test=0.5" in page.url and page.locator(".st-key-seed").is_visible()
