import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from regress_lab.cli import main
from tests.analysis.tables import MARKUP, bowl, csv_of, full_of_markup, messy_concrete
from tests.browser.driving import download, go_to, settle, text_of, upload, visit


def predict_for(page, table, new_rows):
    visit(page, "/data")
    upload(page, ("table.csv", csv_of(table)))
    go_to(page, "Predict")
    page.get_by_role("tab", name="Upload rows").click()
    settle(page)
    upload(page, ("new.csv", csv_of(new_rows)))


def test_messy_concrete_from_upload_to_downloaded_predictions(page, tmp_path, monkeypatch):
    table, new_rows, truth = messy_concrete()
    predict_for(page, table, new_rows)
    downloaded = download(page, "download_predictions")
    frame = pd.read_csv(io.BytesIO(downloaded))
    pd.testing.assert_frame_equal(frame.iloc[:, :-4], new_rows.reset_index(drop=True))
    assert np.sqrt(np.mean((frame.prediction - truth) ** 2)) < 5.5

    grid = page.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    grid.hover()
    assert grid.get_by_role("button", name="Search").is_visible()
    assert not grid.get_by_role("button", name="Download").is_visible()
    box = grid.bounding_box()
    page.mouse.click(box["x"] + 15, box["y"] + 52, delay=50)
    page.get_by_text("weighted sum of the targets of 824 rows").wait_for()

    monkeypatch.chdir(tmp_path)
    files = {"table.csv": csv_of(table), "new.csv": csv_of(new_rows)}
    for name, data in (files | {"s.json": download(page, "download_settings")}).items():
        (tmp_path / name).write_bytes(data)
    command = "fit table.csv --settings s.json --predict new.csv --output out.csv"
    assert CliRunner().invoke(main, command.split()).exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), frame, rtol=1e-6)


def test_the_verdict_and_its_chart_fit_the_first_screen(page):
    visit(page, "/predict?data=motorcycle")
    assert page.locator("h2").first.inner_text().startswith("Use ")
    box = page.locator(".st-key-comparison").bounding_box()
    assert box["y"] + box["height"] < 768
    assert b"Tuned LWR" in download(page, "csv_comparison")


@pytest.mark.parametrize("target", [MARKUP[1], MARKUP[0]])
def test_markup_stays_text_on_the_page_and_in_an_offline_report(page, browser, tmp_path, target):
    table = full_of_markup(target)
    predict_for(page, table, table)
    page.get_by_role("tab", name="Type a row").click()
    settle(page)
    assert all(name in text_of(page) for name in MARKUP)
    assert page.locator(".katex, a[href=x], svg a, img[src*='127.0.0.1:9']").count() == 0
    page.get_by_role("tab", name="Upload rows").click()
    settle(page)
    assert b",'=1+1," in download(page, "download_predictions")

    path = tmp_path / "report.html"
    path.write_bytes(download(page, "download_report"))
    with browser.new_context(offline=True) as context:
        report, requests, faults = context.new_page(), [], []
        report.on("request", lambda request: requests.append(request.url))
        report.on("pageerror", faults.append)
        report.on("console", lambda message: faults.append(message.text))
        report.goto(path.as_uri())
        assert report.locator(".js-plotly-plot .cartesianlayer").count() > 4
        assert report.locator("h1").inner_text() == f"Predicting {target}"
        assert set(MARKUP) - {target} < set(report.locator("#columns .ytick").all_text_contents())
        assert (requests, faults) == ([path.as_uri()], [])


def test_a_tick_leaves_a_row_out_and_a_saved_model_goes_to_a_colleague(page, new_page):
    visit(page, "/data")
    upload(page, ("table.csv", csv_of(bowl(60))))
    go_to(page, "Predict")
    page.get_by_role("tab", name="Which rows are wrong").click()
    settle(page)
    grid = page.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    for _ in range(2):  # the first press may only focus the cell
        if "without=" not in page.url:
            page.mouse.click(box["x"] + 0.15 * box["width"], box["y"] + 52, delay=50)
            settle(page)
    assert "You left out 1 row" in text_of(page)
    assert json.loads(download(page, "download_settings"))["settings"]["rows_left_out"]

    colleague = new_page()
    visit(colleague, "/data")
    upload(colleague, ("model.json", download(page, "download_save-model")))
    colleague.get_by_text("Predicted y").wait_for()
    assert colleague.get_by_text("Predicted y").bounding_box()["y"] < 768
    settle(colleague)
    assert colleague.locator("h2").first.inner_text() == page.locator("h2").first.inner_text()
