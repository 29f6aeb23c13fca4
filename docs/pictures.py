"""Retake the manual's pictures in Chromium. From the repository's root: `python -m docs.pictures`.

It takes the steps of walkthrough.md, so change the two together.
"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser import driving

DOCS = Path(__file__).parent
WIDTH, MARGIN = 1000, 12  # pixels
DRAG = [0, 0.03, 0.05, 0.1, 0.18, 0.26, 0.38, 0.5, 0.65, 0.8, 1]  # shares of the slider's track


def between(page, top, bottom):
    """The main area, from the top of one element to the bottom of another."""
    column = page.locator("[data-testid=stMain] .stVerticalBlock").first.bounding_box()
    first, last = top.bounding_box(), bottom.bounding_box()
    clip = {
        "x": column["x"] - MARGIN,
        "y": first["y"] - MARGIN / 2,
        "width": column["width"] + 2 * MARGIN,
        "height": last["y"] + last["height"] - first["y"] + MARGIN,
    }
    return Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")


def with_few_colours(picture):
    return picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)


def save(name, picture):
    with_few_colours(picture).save(DOCS / "walkthrough" / f"{name}.png", optimize=True)


def charts(within):
    return within.locator(".js-plotly-plot:visible")


def slider_film(page):
    driving.visit(page, "/knn?data=motorcycle")
    main, frames = page.get_by_test_id("stMain"), []
    drag_to = driving.grab(page, main.get_by_test_id("stSlider").first)
    for share in DRAG:
        drag_to(share)
        page.wait_for_timeout(300)
        frames.append(with_few_colours(between(page, main.locator("h1"), charts(main).first)))
    page.mouse.up()
    there_and_back = frames[1:] + frames[-2:0:-1]
    frames[0].save(
        DOCS / "slider.gif", save_all=True, append_images=there_and_back, duration=350, loop=0
    )


def walk_through(page):
    main = page.get_by_test_id("stMain")
    driving.visit(page, "/data")
    driving.upload(page, DOCS.parent / "sample_data" / "co2.csv")
    save("data", between(page, main.locator("h1"), charts(main).first))

    driving.go_to(page, "Predict")
    save("verdict", between(page, main.locator("h1"), charts(main).first))
    forecast = main.get_by_role("tabpanel")
    save("forecast", between(page, main.get_by_role("tab", name="Forecast"), charts(forecast)))
    assert len(driving.download(page, "download_predictions").splitlines()) == 1 + 24

    driving.go_to(page, "Smooth")
    save("smooth", between(page, main.locator("h1"), charts(main).first))
    main.get_by_role("button", name="Options").click()
    page.get_by_text("Slope", exact=True).click()
    page.keyboard.press("Escape")
    driving.settle(page)
    for label, text in ("Title", "Carbon dioxide at Mauna Loa"), ("Label of x", "Year"):
        main.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")
        driving.settle(page)
    figure = Image.open(io.BytesIO(driving.download(page, "download_smooth-png"))).convert("RGB")
    figure.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    save("figure", figure)


if __name__ == "__main__":
    with driving.server() as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=driving.CHROMIUM)
        for take in slider_film, walk_through:
            page = browser.new_page(base_url=url, viewport={"width": 1366, "height": 1600})
            page.set_default_timeout(60_000)
            take(page)
            page.close()
