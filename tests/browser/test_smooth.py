import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from regress_lab import smooth
from tests.browser.driving import choose, download, drawing, go_to, grab, settle, upload, visit


def test_from_an_upload_to_the_files_at_the_sliders_position(page, rng):
    x, kind = rng.uniform(0, 6, 200), np.tile(["a", "b"], 100)
    frame = pd.DataFrame({"x": x, "kind": kind, "y": np.sin(x) + rng.normal(size=200) / 4})
    visit(page, "/data?data=sine")
    upload(page, ("waves.csv", frame.to_csv(index=False).encode()))
    go_to(page, "Smooth")
    choose(page, "group", "kind")
    before = drawing(page)
    grab(page, page.locator(".st-key-smoothness"))(0.75)
    page.get_by_text("Smoother than validation suggests").wait_for()  # before the thumb is let go
    assert drawing(page) != before
    page.mouse.up()
    page.wait_for_url("**smoothness=4*")
    page.locator(".st-key-smooth_title input").fill("Two waves")
    page.keyboard.press("Enter")
    settle(page)

    curve = pd.read_csv(io.BytesIO(download(page, "download_smooth-csv")))
    assert_allclose(curve["fit"], smooth(frame, "x", "y", "kind", smoothness=4).curve["fit"])
    assert b">Two waves<" in download(page, "download_smooth-svg")


def test_the_slope_lines_up_with_the_curve(page):
    visit(page, "/smooth?data=concrete&y=coarse+aggregate&x=age&slope=1")
    curve, slope = (axes.bounding_box() for axes in page.locator(".nsewdrag").all())
    assert (curve["x"], curve["width"]) == (slope["x"], slope["width"])
