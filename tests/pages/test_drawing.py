"""Drawings in links. The texts here are stored by users, and must open in every later release."""

import base64
import hashlib

import numpy as np
import pytest
import segno
from hypothesis import assume, given
from hypothesis import strategies as st

from regress_lab.site.export import export_page
from regress_lab.studies.progress import unwatched
from regress_lab.tables.drawing import AXIS, MOST_POINTS, SHAPES, Drawing, read_drawing
from regress_lab.tables.samples import BUILT_IN
from regress_lab.ui.router import PAGES
from regress_lab.views.data_choices import open_sample
from regress_lab.views.link import Link
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of

STORED = "6-0004rjcfscgcp3xv68-imk-p3x"
POINTS = (0, 0), (1.5, 7.25), (4, 2), (4, 3), (8.05, 9), (10, 10)
BEFORE = (0, 0), (1.5, 7.25), (4, 2), (4, 3), (6, 1), (10, 10)
points = st.tuples(*[st.integers(0, 200).map(lambda steps: steps / 20)] * 2)


def test_a_stored_drawing_opens_whole():
    assert read_drawing(STORED) == (Drawing(POINTS, BEFORE), 0)
    app = open_link(f"/knn?data=drawn&points={STORED.upper()}&k=2")
    assert not app.warning and "6 training rows" in text_of(app)
    fit = figures_of(app)[0]
    assert fit["layout"]["xaxis"]["range"] == fit["layout"]["yaxis"]["range"] == AXIS
    assert "Before" in [trace["name"] for trace in fit["data"]]


def test_a_shape_keeps_its_points():
    texts = " ".join(SHAPES[name][1].text for name in ("wave", "line", "step", "outlier"))
    assert hashlib.sha256(texts.encode()).hexdigest()[:12] == "85a03816cb07"


@given(
    st.lists(points, min_size=3, max_size=MOST_POINTS), st.lists(points, max_size=1), st.booleans()
)
def test_a_drawing_and_its_last_change_survive_their_text(now, taken, was_put):
    drawing = Drawing.of(now, before=now[was_put:] + taken)
    assume(drawing.has_a_curve)
    assert list(drawing.points) == sorted(now)
    assert read_drawing(drawing.text) == (drawing, 0)


def test_the_fullest_drawing_fits_a_qr_code(rng):
    full = rng.uniform(0, 10, (MOST_POINTS + 1, 2))
    text = Drawing.of(full[1:], before=full[:-1]).text
    link = f"https://regress-lab.example.org/lwr?data=drawn&points={text}&tau=0.25&query=4.55"
    assert len(text) == 612 and segno.make(link, error="l").version <= 18


@pytest.mark.parametrize(
    ("text", "notice", "rows"),
    [
        (STORED[:15], "lacks 2 points. The other 4 are shown", 4),
        (STORED[:5] + "?" + STORED[6:], "lacks 1 point.", 5),
        (STORED[:8], "needs 3 points or more", 25),
        ("3-000001002", "do not all have the same x", 25),
        ("201-" + "abc" * 201, "the most is 200", 25),
        ("scribble", "damaged", 25),
    ],
)
def test_a_damaged_drawing_gets_a_sentence_and_keeps_what_it_can(text, notice, rows):
    app = open_link(f"/knn?data=drawn&points={text}")
    assert len(app.warning) == 1 and notice in text_of(app)
    assert f"{rows} training rows" in text_of(app) and not rerun(app).warning


@pytest.mark.parametrize(
    "drawn",
    [[(1, 5), (2, 5), (3, 5)], [(1, 1), (1, 1), (9, 2)]],
    ids=["level", "two in one place"],
)
def test_every_page_takes_the_barest_drawings(drawn):
    app = open_link(f"/?data=drawn&points={Drawing.of(drawn, before=drawn[1:]).text}")
    for page in PAGES:
        go_to(app, page)
        assert figures_of(app) or (page in ("smooth", "predict") and app.error), page


def test_a_drawing_waits_while_another_dataset_is_on_show():
    app = open_link(f"/data?data=drawn&points={STORED}")
    for name in "motorcycle", "drawn":
        rerun(app.selectbox(key="data").set_value(name))
    assert address_of(app)["points"] == STORED and "6 training rows" in text_of(app)


def test_an_exported_page_holds_the_drawing_and_its_ghost():
    link = Link({"points": STORED})
    page = export_page("lwr", link, open_sample(link, BUILT_IN["drawn"], unwatched))
    assert "6 training rows" in page and '"name":"Before"' in page
    for values in np.transpose(POINTS):
        assert base64.b64encode(values.tobytes()).decode() in page.replace("\\u002f", "/")
