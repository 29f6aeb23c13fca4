import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    PHONE,
    choose,
    download,
    drawing,
    go_to,
    grab,
    server,
    settle,
    text_of,
    visit,
)


def test_a_deep_link_opens_on_a_cold_server(new_page):
    with server() as (url, _):
        page = new_page(url)
        visit(page, "/lwr?data=motorcycle&tau=0.5")
        assert "τ = 0.5" in text_of(page)
        assert "Locally weighted" in page.get_by_test_id("stSidebarNav").inner_text()
        assert page.url == f"{url}/lwr?data=motorcycle&tau=0.5"
        assert page.get_by_test_id("stSidebar").bounding_box()["width"] == 250


@pytest.mark.parametrize(
    "title",
    ["Home", "Data", "k-NN", "Locally weighted", "Variables", "Validation", "Predict", "Lessons"],
)
def test_a_shared_link_gives_the_same_screen_in_a_fresh_browser(title, page, new_page):
    visit(page, "/knn?data=wave&rows=60&seed=3&weights=distance")
    choose(page, "noise", "0.5")
    go_to(page, title)
    for slider in page.get_by_test_id("stSlider").all():
        grab(page, slider)(0.7)
        page.mouse.up()
        settle(page)
    screen = text_of(page), drawing(page)
    page.get_by_role("button", name="Share").click()
    link = page.get_by_role("dialog").locator("code").inner_text()
    page.get_by_alt_text("QR code of the link").wait_for()
    assert "noise=0.5" in link and link == page.url

    fresh = new_page()
    visit(fresh, link)
    assert (text_of(fresh), drawing(fresh)) == screen


def test_share_can_hide_the_test_error(page, new_page):
    visit(page, "/knn?data=motorcycle")
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Hide the test error").click()
    link = page.get_by_role("dialog").locator("code", has_text="hide=1").inner_text()
    page.get_by_text("Test error", exact=True).wait_for(state="detached")  # on the projector too
    student = new_page()
    visit(student, link)
    assert "Test error" not in text_of(student)
    student.get_by_role("button", name="Reveal the test error").click()
    student.get_by_text("Test error", exact=True).wait_for()


def test_a_link_opens_the_same_panels(page, new_page):
    visit(page, "/lwr?data=motorcycle")
    for label in "The weights and the formula", "A gallery", "The rows behind", "The weights and":
        page.get_by_text(label).click()
        settle(page)
    fresh = new_page()
    visit(fresh, page.url)
    assert page.url.endswith("open=rows%2Cgallery")
    assert fresh.locator(".js-plotly-plot").count() == 8 and "weight × target" in text_of(fresh)


def test_reload_keeps_a_screen_and_back_leaves_it_whole(page):
    visit(page, "/data?data=motorcycle")
    go_to(page, "k-NN")
    for _ in range(3):
        page.locator(".st-key-k input").press("ArrowRight")
        settle(page)
    screen = page.url, text_of(page), drawing(page)
    go_to(page, "Variables")
    page.reload()
    settle(page)
    page.go_back()
    settle(page)
    assert (page.url, text_of(page), drawing(page)) == screen
    page.go_back()
    settle(page)
    assert "What is in the data?" in text_of(page)


def test_the_data_grid_has_one_download_with_every_variable(page):
    visit(page, "/data?data=concrete&drop=slag")
    assert not page.get_by_role("button", name="CSV", exact=True).count()
    rows = pd.read_csv(io.BytesIO(download(page, "csv_grid")))
    assert rows.shape == (824, 8) and rows.columns[-1] == "strength (MPa)"


def test_on_a_phone_the_menu_closes_after_a_choice(new_page):
    page = new_page(**PHONE)
    visit(page, "/")
    menu, opener = page.get_by_test_id("stSidebar"), page.get_by_test_id("stExpandSidebarButton")
    opener.tap()
    menu.get_by_text("k-NN", exact=True).tap()
    expect(menu).to_have_attribute("data-collapsed", "true")
    page.wait_for_url("**/knn?data=motorcycle")
    settle(page)
    opener.tap()
    page.locator(".st-key-data").get_by_role("button", name="Open").tap()
    page.get_by_role("option", name="CONCRETE").tap()
    expect(menu).to_have_attribute("data-collapsed", "true")
    page.wait_for_url("**/knn?data=concrete")


@pytest.mark.parametrize("path", ["", "data", "knn", "lwr", "variables", "validation"])
def test_nothing_overflows_a_phone(path, new_page):
    page = new_page(**PHONE)
    visit(page, f"/{path}")
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
    assert page.locator(".js-plotly-plot").first.bounding_box()["width"] > (
        170 if path == "data" else 330
    )
