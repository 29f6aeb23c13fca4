import re

import pytest
from playwright.sync_api import expect

from regress_lab.site.export import export_page
from regress_lab.studies.study import Source
from regress_lab.tables.samples import BUILT_IN
from regress_lab.views.link import Link
from tests.browser.driving import PHONE, settle, visit
from tests.browser.test_sliders import messages_sent

DEVICES = pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
CURVES = """plot => Object.fromEntries(plot._fullData.filter(t => t.x?.length > 200)
    .map(t => [t.name, Array.from(t.y).join()]))"""


def press(place, device, share=0.5):
    box = place.bounding_box()
    position = {"x": share * box["width"], "y": box["height"] / 2}
    (place.tap if device else place.click)(position=position, force=True)


def only_the_sliders_curve_follows(page, track, device, pinned):
    """Returns the new k."""
    plot, rows = page.locator(".js-plotly-plot").first, page.locator(".live-table tr")
    curves, errors = plot.evaluate(CURVES), rows.all_inner_texts()
    assert list(curves) == [*pinned, "k-NN"] and len(set(curves.values())) == len(curves)
    press(track, device, 0.7)
    page.wait_for_url(re.compile(r"[?&]k=[23]\d"))
    k = re.search(r"[?&]k=(\d+)", page.url)[1]
    expect(rows.nth(1)).to_contain_text(f"k = {k} (slider)")
    for name in f"k = {k}", *pinned:
        expect(plot.get_by_text(name, exact=True)).to_be_visible()
    after = plot.evaluate(CURVES)
    assert [name for name in curves if curves[name] != after[name]] == ["k-NN"]
    assert rows.all_inner_texts()[2:] == errors[2:]
    return k


@DEVICES
def test_a_curve_is_pinned_where_the_slider_is_and_compared_and_removed(device, new_page):
    page = new_page(**device)
    sent = messages_sent(page)
    visit(page, "/knn?data=motorcycle")
    track, pin = (
        page.locator(".st-key-k [role=group] > div"),
        page.locator(".st-key-pin button:visible"),
    )
    press(track, device, 0.005)
    page.wait_for_url(re.compile(r"k=1(&|$)"))
    press(pin, device)
    page.wait_for_url(re.compile(r"pins=k-1(&|$)"))
    settle(page)
    press(page.get_by_text("Compare with LWR"), device)
    expect(page.locator(".live-table tr")).to_have_count(4, timeout=60_000)
    settle(page)
    press(track, device, 0.2)
    page.wait_for_url(re.compile(r"k=9(&|$)"))

    sent.clear()
    k = only_the_sliders_curve_follows(page, track, device, ["k = 1", "LWR, τ = 0.11"])
    settle(page)
    assert not sent

    press(page.locator(".st-key-unpin_0 button:visible"), device)
    expect(page.locator(".live-table tr")).to_have_count(3, timeout=60_000)
    settle(page)
    assert "pins" not in page.url and f"k={k}" in page.url


@DEVICES
def test_an_exported_page_keeps_the_pins_and_the_other_method(device, new_page, tmp_path):
    link = Link({"k": "9", "pins": "k-1", "overlay": "1"})
    file = tmp_path / "pinned.html"
    file.write_text(export_page("knn", link, Source.of_sample(BUILT_IN["motorcycle"])), "utf-8")
    page = new_page(file.as_uri(), **device)
    page.goto(file.as_uri())
    expect(page.locator("[data-playing]")).to_have_count(2, timeout=60_000)
    track = page.locator("input[type=range]").first
    only_the_sliders_curve_follows(page, track, device, ["k = 1", "LWR, τ = 0.11"])
    for chart in page.locator(".chart").all():
        expect(chart).to_be_in_viewport(ratio=0.99)
