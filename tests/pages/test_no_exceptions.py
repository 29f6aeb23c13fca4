"""No setting that a page offers raises an exception. `rerun` asserts that on every step."""

import os
import random

import pytest

from regress_lab.tables.samples import BUILT_IN
from regress_lab.ui.router import PAGES
from tests.pages.awkward import awkward_tables
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, upload

TABLES = awkward_tables()
STEPS = int(os.environ.get("WALK_STEPS", 60))


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_page_draws_every_sample(name, needs):
    app = open_link(needs(f"/?data={name}"))
    for page in "home", "data", "knn", "lwr", "variables", "validation":
        assert figures_of(go_to(app, page)) and not app.error


@pytest.mark.parametrize("name", TABLES)
def test_an_awkward_table_gives_charts_or_a_reason(name):
    app = upload(open_link("/data"), TABLES[name])
    if app.error:
        assert name in ("constant target", "all rows equal")
        return
    for page in "variables", "validation", "knn", "lwr":
        go_to(app, page)
        assert figures_of(app) or (name == "huge target" and "larger unit" in app.error[0].value)
        if page in ("knn", "lwr") and not app.error:
            for option in 0, -1:
                rerun(app.selectbox(key="variable").select_index(option))
                _both_ends(app, page)


def _both_ends(app, page):
    for end in 0, -1:
        if page == "knn":
            rerun(app.toggle(key="every").set_value(True))
            slider = app.slider(key="k")
            rerun(slider.set_value(int((slider.min, slider.max)[end])))
        else:
            slider = app.select_slider(key="tau")
            rerun(slider.set_value(float(slider.options[end])))


def _act(app, rng):
    """Change one control at random."""
    kinds = ("selectbox", "slider", "select_slider", "toggle", "segmented_control", "multiselect")
    widgets = [
        w for kind in (*kinds, "number_input", "radio", "button") for w in getattr(app, kind)
    ]
    widget = rng.choice(
        [each for each in widgets if not each.disabled and getattr(each, "options", 1)]
    )
    match widget.type:
        case "button":
            widget.click()
        case "toggle":
            widget.set_value(not widget.value)
        case "slider" | "number_input" if isinstance(widget.value, int):
            low, high = int(widget.min), int(min(widget.max, 3000))
            widget.set_value(rng.choice([low, high, rng.randint(low, high)]))
        case "slider" | "number_input":
            widget.set_value(rng.choice([0.0, -1.0, 1e9]))
        case "select_slider" if "-" in widget.options[0][1:]:
            pass  # AppTest cannot set a date by its label
        case _:
            labels = widget.options  # what the browser sends
            label = rng.choice([labels[0], labels[-1], *rng.choices(labels, k=2)])
            widget.set_value([label] if widget.type == "multiselect" else label)
    return widget


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk_over_pages_datasets_and_controls(seed, data_file):
    for sample in BUILT_IN.values():
        for file in sample.downloads:
            data_file(file.name)
    rng, app = random.Random(seed), open_link("/")
    for step in range(STEPS):
        print(step, address_of(app))  # shown on failure
        chance = rng.random()
        if chance < 0.05:
            upload(go_to(app, "data"), rng.choice(list(TABLES.values())))
        elif chance < 0.1:
            rerun(app.selectbox(key="data").set_value(rng.choice(list(BUILT_IN))))
        elif chance < 0.25:
            go_to(app, rng.choice(list(PAGES)))
        else:
            panels = [name for name in ("rows", "gallery", "weights") if rng.random() < 0.2]
            app.session_state["address.link"].chosen["open"] = ",".join(panels) or "none"
            rerun(_act(app, rng))
        assert app.title or app.error
