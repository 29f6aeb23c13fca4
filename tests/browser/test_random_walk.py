"""A visitor who reloads, goes Back, uploads again and loses the network, in any order."""

import os
import random

import pytest

from regress_lab.ui.router import PAGES
from tests.analysis.tables import bowl, csv_of
from tests.browser.driving import (
    choose,
    disconnected,
    go_to,
    settle,
    text_of,
    upload,
    visit,
)

STEPS = int(os.environ.get("WALK_STEPS", 30))


def screen(page):
    """The address and the words, once they are still. Streamlit loads some widgets late."""
    seen = None
    while seen != (seen := (page.url, " ".join(text_of(page).split()))):
        page.wait_for_timeout(1000)
        settle(page)
    return seen


def _change_the_page(page, rng):
    go_to(page, rng.choice([title for _, title, _ in PAGES.values()]))


def _move_a_slider(page, rng):
    if sliders := page.locator("[data-testid=stMain] input[type=range]").all():
        rng.choice(sliders).press(rng.choice(["ArrowLeft", "ArrowRight", "PageUp"]))
        settle(page)


def _choose_a_sample(page, rng):
    choose(page, "data", rng.choice(["Motorcycle", "Noisy sine", "Draw your own"]))


def _upload(page, rng):
    number = rng.randrange(3)
    frame = bowl(40 + 10 * number, seed=number).add_suffix(str(number))
    go_to(page, "Data")
    upload(page, (f"table{number}.csv", csv_of(frame)))
    assert f"table{number}.csv: {32 + 8 * number} training rows" in text_of(page)


def _reload(page, rng):
    before = screen(page)
    page.reload()
    settle(page)
    assert screen(page) == before


def _go_back_and_forward(page, rng):
    """What Back shows is what its address means, and Forward returns."""
    before = screen(page)
    if page.evaluate("navigation.canGoBack"):
        page.go_back()
        settle(page)
        _reload(page, rng)
        if rng.random() < 0.5:
            page.go_forward()
            settle(page)
            assert screen(page) == before


def _lose_the_connection(page, rng):
    before = screen(page)
    with disconnected(page):
        page.wait_for_timeout(rng.choice([0, 1000]))
    assert screen(page) == before


MOVES = {
    _change_the_page: 5,
    _move_a_slider: 3,
    _choose_a_sample: 1,
    _upload: 2,
    _reload: 2,
    _go_back_and_forward: 3,
    _lose_the_connection: 2,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_a_random_walk_through_reloads_uploads_and_lost_connections(seed, page):
    rng = random.Random(seed)
    visit(page, "/knn?data=motorcycle")
    for step in range(STEPS):
        [move] = rng.choices(list(MOVES), list(MOVES.values()))
        print(step, page.url, move.__name__)  # shown on failure
        move(page, rng)
        # Every table here is sound, so no error can be a refusal.
        assert not page.locator("[data-testid=stAlertContentError]").all_inner_texts()
        assert not page.locator(".st-key-notices .stAlert").all_inner_texts()
