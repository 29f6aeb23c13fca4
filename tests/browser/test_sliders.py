import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from regress_core import KNN
from regress_lab.tables.build import build_dataset
from regress_lab.tables.samples import BUILT_IN
from tests.browser.driving import drawing, grab, settle, text_of, visit

PLOT = "document.querySelector('.st-key-fit .js-plotly-plot')"


def trace(page, name):
    return page.evaluate(
        f"""name => {{ const t = {PLOT}._fullData.find(t => t.name === name);
        return [Array.from(t.x), Array.from(t.y)]; }}""",
        name,
    )


def changes(page, before):
    for _ in range(100):
        if drawing(page) != before:
            return True
        page.wait_for_timeout(50)
    return False


@pytest.mark.parametrize("data", ["stock", "concrete", "weighted"])
def test_every_slider_on_every_page_moves_its_chart_before_release(data, page, needs):
    expected = {"": 1, "data": 0, "knn": 2, "lwr": 2, "variables": 0, "validation": 1}
    for path, count in expected.items():
        visit(page, needs(f"/{path}?data={data}"))
        assert drawing(page)
        sliders = page.get_by_test_id("stSlider").all()
        assert len(sliders) == count
        for slider in sliders:
            before, address = drawing(page), page.url
            grab(page, slider)(0.8)
            assert changes(page, before) and page.url == address
            page.mouse.up()
            expect(page).not_to_have_url(address)


@pytest.mark.parametrize("variables", ["variable=all", "variable=cement&second=age"])
def test_several_variables_follow_the_knob_and_show_the_neighbours(variables, page):
    visit(page, f"/knn?{variables}&k=1&test=0")
    fit = f"{PLOT}.querySelector('.cartesianlayer').innerHTML"
    before = page.evaluate(fit)
    grab(page, page.locator(".st-key-k"))(0.5)
    page.wait_for_function(f"before => {fit} !== before", arg=before)
    page.mouse.up()
    settle(page)
    assert len(trace(page, "Rows behind it")[0]) >= 20


def test_a_move_shows_the_cores_curve_and_keeps_the_chart_and_its_zoom(page):
    visit(page, "/knn?data=motorcycle&k=5")
    box = page.locator(".st-key-fit").bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 80)
    page.mouse.down()
    page.mouse.move(box["x"] + 400, box["y"] + 250, steps=4)
    page.mouse.up()
    page.wait_for_function(f"{PLOT}._fullLayout.xaxis.range[0] > 5")
    zoom = page.evaluate(f"({PLOT}.marked = true, {PLOT}._fullLayout.xaxis.range)")

    for _ in range(3):
        page.locator(".st-key-k input").press("ArrowRight")
    page.wait_for_url("**k=8*")
    settle(page)
    assert page.evaluate(f"{PLOT}.marked && {PLOT}._fullLayout.xaxis.range") == zoom
    assert "k = 8" in text_of(page)

    dataset = build_dataset(BUILT_IN["motorcycle"].load(), BUILT_IN["motorcycle"].settings)
    model = KNN(8).fit(dataset.X[dataset.train], dataset.y[dataset.train])
    grid, curve = trace(page, "k-NN")
    assert_allclose(curve, model.predict(grid), atol=1e-4)
    (query,), _ = trace(page, "Query")
    assert len(trace(page, "Neighbours")[0]) == np.count_nonzero(model.influence([round(query, 3)]))
    with page.expect_download() as download:
        page.locator(".st-key-csv_fit button").click()
    numbers = pd.read_csv(io.BytesIO(download.value.path().read_bytes())).query("series == 'k-NN'")
    assert_allclose(numbers["y"], model.predict(numbers["x"].to_numpy()), 1e-9)


def test_on_a_phone_the_knob_stays_above_the_error_chart(new_page):
    page = new_page(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    visit(page, "/knn")
    expect(page.locator(".st-key-fit")).to_be_in_viewport(ratio=0.99)
    page.locator(".st-key-errors").evaluate("chart => chart.scrollIntoView({block: 'end'})")
    expect(page.locator(".st-key-k")).to_be_in_viewport(ratio=0.99)


def test_a_large_screen_gets_larger_charts(new_page):
    page = new_page(viewport={"width": 1920, "height": 1080})
    visit(page, "/knn")
    page.wait_for_function(f"{PLOT}._fullLayout.height > 420")
    expect(page.locator(".st-key-query")).to_be_in_viewport(ratio=0.99)


def test_a_click_moves_the_query(page):
    visit(page, "/lwr?data=motorcycle&query=10")
    x = page.evaluate(f"{PLOT}._fullLayout.xaxis.c2p(40) + {PLOT}._fullLayout.xaxis._offset")
    box = page.locator(".st-key-fit .js-plotly-plot").bounding_box()
    page.mouse.click(box["x"] + x, box["y"] + 150)
    page.wait_for_url("**query=40*")
    settle(page)
    assert trace(page, "Query")[0] == pytest.approx([40])
