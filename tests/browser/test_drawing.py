"""Drawing on the fit chart, with a mouse and with a finger."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from regress_lab.tables.drawing import AXIS, MOST_POINTS, SHAPES, Drawing, read_drawing
from tests.browser.driving import PHONE, go_to, settle, visit

WAVE = SHAPES["wave"][1].points
TRACE = """(plot, name) => {
    const trace = plot._fullData.find(each => each.name === name);
    return trace ? [...trace.x].map((x, i) => [x, trace.y[i]]) : [];
}"""


def pixel(page, x, y):
    """By the chart's own axes, so that a misplaced overlay fails."""
    box = page.locator(".st-key-fit .nsewdrag").bounding_box()
    across, up = ((each - AXIS[0]) / (AXIS[1] - AXIS[0]) for each in (x, y))
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def trace(page, name):
    return np.array(page.locator(".st-key-fit .js-plotly-plot").evaluate(TRACE, name))


def holds(page, points):
    """Wait until the chart has these points. The link and the handles must have them too."""
    page.wait_for_function(
        """wanted => {
            const rows = document.querySelector(".st-key-fit .js-plotly-plot")?._fullData?.[0];
            return rows?.x.length === wanted.length && wanted.every(([x, y]) =>
                [...rows.x].some((each, i) => Math.hypot(each - x, rows.y[i] - y) < 0.08));
        }""",
        arg=[list(point) for point in points],
    )
    settle(page)
    (text,) = parse_qs(urlsplit(page.url).query)["points"]
    assert np.array_equal(read_drawing(text)[0].points, trace(page, "Train"))
    expect(page.locator(".paper circle")).to_have_count(len(points))


class Mouse:
    def __init__(self, page):
        self.page = page

    def press(self, point):
        self.page.mouse.click(*pixel(self.page, *point))

    def drag(self, start, end):
        self.page.mouse.move(*pixel(self.page, *start))
        self.page.mouse.down()
        self.page.mouse.move(*pixel(self.page, *end), steps=4)
        self.page.mouse.up()

    def button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()


class Finger(Mouse):
    def press(self, point):
        self.page.touchscreen.tap(*pixel(self.page, *point))

    def drag(self, start, end):
        screen = self.page.context.new_cdp_session(self.page)
        path = np.linspace(pixel(self.page, *start), pixel(self.page, *end), 6).tolist()
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 5], path, strict=True):
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def button(self, name):
        self.page.get_by_role("button", name=name, exact=True).tap()


@pytest.mark.parametrize(
    ("method", "name", "Hand"), [("knn", "k-NN", Mouse), ("lwr", "LWR", Finger)]
)
def test_points_are_added_moved_deleted_and_restored(method, name, Hand, new_page):
    page = new_page(**PHONE if Hand is Finger else {})
    visit(page, f"/{method}?data=drawn")
    hand, first, corner = Hand(page), trace(page, name), pixel(page, 0, 0)
    expect(page.locator(".drawing")).to_be_in_viewport(ratio=1)  # the tools, and how to use them

    hand.press((6, 9))
    holds(page, [*WAVE, (6, 9)])
    assert np.allclose(trace(page, "Before"), first, atol=1e-4)
    assert not np.allclose(trace(page, name), first, atol=0.1)

    hand.drag((6, 9), (2, 1))
    holds(page, [*WAVE, (2, 1)])
    assert pixel(page, 0, 0) == corner

    hand.button("Erase")
    hand.press(WAVE[12])
    holds(page, [*WAVE[:12], *WAVE[13:], (2, 1)])
    hand.button("Undo")
    holds(page, [*WAVE, (2, 1)])

    if Hand is Finger:  # a swipe that starts on no point scrolls the page
        hand.button("Erase")
        hand.drag((8, 0.5), (8, 9))
        page.wait_for_function("document.querySelector('.stMain').scrollTop > 0")
    page.reload()
    holds(page, [*WAVE, (2, 1)])


def test_too_few_points_and_too_many_get_a_sentence_and_lose_nothing(page):
    full = Drawing.of([(i / 20, i % 7 / 2) for i in range(MOST_POINTS)])
    visit(page, f"/knn?data=drawn&points={full.text}&k=9")
    hand, status = Mouse(page), page.locator(".drawing [role=status]")
    hand.press((5, 9))
    expect(status).to_contain_text("200 points at most")
    holds(page, full.points)

    hand.button("Clear")
    for point in (5, 1), (5, 4):
        hand.press(point)
    expect(status).to_contain_text("add 1 more")
    expect(page.get_by_text("Validation error", exact=True)).to_be_hidden()
    hand.press((5, 8))
    expect(status).to_contain_text("same x")
    quick = [(1, 1), (2, 3), (8, 6), (9, 9)]
    for spot in [pixel(page, *point) for point in quick]:  # faster than the server answers
        page.mouse.click(*spot)
    holds(page, [(5, 1), (5, 4), (5, 8), *quick])
    assert not page.locator(".stAlert").count()

    go_to(page, "Locally weighted")
    for _ in range(8):
        hand.button("Undo")
    holds(page, full.points)
    page.get_by_label("Start again from a shape").select_option("One outlier")
    holds(page, SHAPES["outlier"][1].points)
    page.go_back()
    holds(page, [(5, 1), (5, 4), (5, 8), *quick])
    hand.button("Undo")
    holds(page, SHAPES["outlier"][1].points)
