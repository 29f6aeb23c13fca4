import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from regress_core import KNN
from regress_lab.tables.build import build_dataset
from regress_lab.tables.samples import BUILT_IN
from tests.browser.driving import PHONE, choose, drawing, go_to, grab, settle, text_of, visit
from tests.browser.studying import words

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


def messages_sent(page):
    """A list that grows with all that the page sends, bar its requests for its own files."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.on("request", lambda request: "/static/" in request.url or sent.append(request.url))
    return sent


def drag(page, key, share):
    """Returns the slider's new setting, once the address has it."""
    address = page.url
    grab(page, page.locator(f".st-key-{key}"))(share)
    page.mouse.up()
    value = page.locator(f".st-key-{key} input").get_attribute("aria-valuetext")
    expect(page).to_have_url(re.compile(rf"[?&]{key}={value}(&|$)"))
    assert page.url != address
    return value


@pytest.mark.parametrize("data", ["stock", "concrete", "weighted"])
def test_every_slider_moves_its_chart_words_and_address_in_mid_drag_and_sends_nothing(
    data, page, needs
):
    sent = messages_sent(page)
    expected = {"": 1, "data": 0, "knn": 2, "lwr": 2, "variables": 0, "validation": 1}
    for path, count in expected.items():
        visit(page, needs(f"/{path}?topic=bias&data={data}"))
        assert drawing(page) and sent
        sent.clear()
        sliders = page.get_by_test_id("stSlider").all()
        assert len(sliders) == count
        for slider in sliders:
            before, said, address = drawing(page), words(page), page.url
            grab(page, slider)(0.8)
            assert changes(page, before) and words(page) != said
            expect(page).not_to_have_url(address)
            page.mouse.up()
            page.keyboard.press("ArrowLeft")
        settle(page)
        assert not sent


@pytest.mark.parametrize(
    "link", ["/knn?data=motorcycle", "/lwr?data=motorcycle&open=formula", "/lwr?second=age"]
)
def test_the_words_in_mid_drag_are_those_that_the_server_writes(link, page, new_page):
    visit(page, link)
    drag(page, "row" if "second" in link else "query", 0.2)
    address = page.url
    grab(page, page.get_by_test_id("stSlider").first)(0.6)
    expect(page).not_to_have_url(address)
    served = new_page()
    served.add_init_script("Response.prototype.arrayBuffer = () => new Promise(() => {})")
    served.goto(page.url)  # its frames never arrive, so it shows only what the server sent
    expect(served.locator("[data-text]")).to_have_count(len(words(page)))
    assert words(page) == words(served) and not served.locator("[data-playing]").count()


def test_what_follows_a_move_sees_it(page):
    visit(page, "/knn?data=motorcycle")
    k = drag(page, "k", 0.7)
    go_to(page, "Variables")
    go_to(page, "k-NN")
    expect(page.locator(".st-key-k input")).to_have_value(k)

    k = drag(page, "k", 0.3)
    page.get_by_text("Every k").click()
    settle(page)
    expect(page.locator(".st-key-k input")).to_have_attribute("max", "106")
    expect(page.locator(".st-key-k input")).to_have_value(k)

    drag(page, "k", 0.9)
    choose(page, "data", "Wave")
    assert "k=" not in page.url and "has the lowest validation error" in text_of(page)


def test_an_open_panel_follows_each_release(page):
    visit(page, "/knn?data=wave&k=3&open=rows,code")
    for share in 0.5, 0.2:
        k = drag(page, "k", share)
        expect(page.get_by_text(f"weight × target over {k} rows")).to_be_visible(timeout=60_000)
        assert f"n_neighbors={k}," in text_of(page)


def test_arrow_keys_reach_the_next_k_where_some_are_skipped(page):
    visit(page, "/knn?data=wave&rows=5000&every=1&k=2000")
    thumb = page.locator(".st-key-k input")
    thumb.press("ArrowRight")
    page.wait_for_url(re.compile(r"k=(?!2000)"))
    k = re.search(r"\bk=(\d+)", page.url)[1]
    expect(thumb).to_have_value(k)
    assert int(k) > 2001 and f"k = {k} " in text_of(page)


@pytest.mark.parametrize("link", ["/lwr?data=motorcycle", "/knn?second=age"])
def test_without_plotlys_internals_its_public_calls_draw_the_same(link, page, new_page):
    broken, warnings = new_page(), []
    broken.on("console", lambda message: warnings.append(message.text))
    for each in page, broken:
        visit(each, link)
    broken.evaluate(
        f"{PLOT}._fullData.forEach(trace => trace._module = {{...trace._module, calc: null}})"
    )
    for each in page, broken:
        for share in 0.3, 0.8:
            drag(each, "tau" if "lwr" in link else "k", share)
        settle(each)
    assert any("public calls" in warning for warning in warnings)
    shown = "all => all.flatMap(p => p._fullData.map(t => [t.x, t.y, t.z].map(a => [...a ?? []])))"
    fast, public = (str(p.locator(".js-plotly-plot").evaluate_all(shown)) for p in (page, broken))
    assert public == fast and drawing(broken) == drawing(page)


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

    # A double click undoes the zoom, and is no click. A single one still moves the query.
    page.mouse.dblclick(box["x"] + 450, box["y"] + 150)
    page.wait_for_function(f"{PLOT}._fullLayout.xaxis.range[0] < 5")
    page.wait_for_timeout(1000)
    assert trace(page, "Query")[0] == [query] and "query" not in page.url
    page.evaluate(f"Plotly.relayout({PLOT}, {{'xaxis.range': [30, 50]}})")
    page.mouse.click(box["x"] + 300, box["y"] + 150)
    page.wait_for_url(re.compile(r"query=[34]\d"))


def test_on_a_phone_the_knob_and_both_charts_share_the_screen(new_page):
    page = new_page(**PHONE)
    visit(page, "/knn")
    for part in ".st-key-fit", ".st-key-data_shortcut button >> nth=-1":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.locator(".st-key-query").evaluate("slider => slider.scrollIntoView({block: 'end'})")
    for part in ".st-key-k", ".st-key-fit", ".st-key-errors", ".live-readouts":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    visit(page, "/validation?topic=bias")
    for part in ".st-key-bias_k", ".st-key-resampled", ".st-key-parts":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_large_screen_gets_larger_charts(new_page):
    page = new_page(viewport={"width": 1920, "height": 1080})
    visit(page, "/knn")
    page.wait_for_function(f"{PLOT}._fullLayout.height > 420")
    expect(page.locator(".st-key-query")).to_be_in_viewport(ratio=0.99)


def test_a_click_moves_the_query(page):
    sent = messages_sent(page)
    visit(page, "/lwr?data=motorcycle&query=10")
    sent.clear()
    x = page.evaluate(f"{PLOT}._fullLayout.xaxis.c2p(40) + {PLOT}._fullLayout.xaxis._offset")
    box = page.locator(".st-key-fit .js-plotly-plot").bounding_box()
    page.mouse.click(box["x"] + x, box["y"] + 150)
    page.wait_for_url("**query=40*")
    settle(page)
    assert not sent
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog").locator("code")).to_contain_text("query=40", timeout=60_000)
    assert trace(page, "Query")[0] == pytest.approx([40])
