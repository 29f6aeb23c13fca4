"""A visitor who presses anything meets no fault. An error is a refusal only if it has a cause."""

import os
import random
import re
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest
from streamlit.runtime.state.common import TESTING_KEY
from streamlit.testing.v1 import AppTest

from regress_lab.tables.samples import BUILT_IN
from regress_lab.ui.router import PAGES
from tests.lessons.handing_in import homework
from tests.pages.awkward import awkward_tables
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, upload

TABLES = awkward_tables()
STEPS = int(os.environ.get("WALK_STEPS", 80))
KINDS = (
    *("selectbox", "slider", "select_slider", "toggle", "segmented_control", "pills"),
    *("multiselect", "number_input", "text_input", "radio", "button"),
)


@dataclass
class Walk:
    app: AppTest
    page: str = "home"
    table: str = ""  # the one in use, if any was uploaded
    spoiled: bool = False  # what was last offered, or the way to read it, may hold no table

    def is_on(self, table):
        return self.table == table and address_of(self.app).get("data") == "upload"


# Each error that a page may show, and what must be true for it to be no fault.
REFUSALS = {
    r"Could not use .*, so nothing changed": lambda walk: walk.spoiled,
    r"The errors overflow": lambda walk: walk.is_on("huge target"),
    r"A curve needs 5 rows": lambda walk: walk.is_on("two rows"),
    r"A smooth needs a second column": lambda walk: walk.is_on("categories"),
}


def faults(walk):
    errors = [each.value.replace("\\", "") for each in walk.app.error]
    excused = [text for text, has_cause in REFUSALS.items() if has_cause(walk)]
    return [error for error in errors if not any(re.match(text, error) for text in excused)]


def test_the_same_error_is_a_refusal_with_its_cause_and_a_fault_without():
    app = upload(open_link("/data"), TABLES["all rows equal"])
    assert app.error and not faults(Walk(app, spoiled=True))
    assert faults(Walk(app))


def _change_a_control(walk, rng):
    widgets = [each for kind in KINDS for each in getattr(walk.app, kind)]
    widget = rng.choice([w for w in widgets if not w.disabled and getattr(w, "options", 1)])
    match widget.type:
        case "button":
            widget.click()
        case "toggle":
            widget.set_value(not widget.value)
        case "text_input":
            widget.set_value(rng.choice(["", "3", "-1,5", "ab 12", "<b>$x$", "1e999"]))
        case "slider" | "number_input" if isinstance(widget.value, int):
            low, high = int(widget.min), int(min(widget.max, 3000))
            widget.set_value(rng.choice([low, high, rng.randint(low, high)]))
        case "slider" | "number_input":
            widget.set_value(rng.choice([0.0, -1.0, 1e9]))
        case _:
            walk.app.session_state[TESTING_KEY][widget.id] = str  # a browser sends the label
            labels = widget.options
            label = rng.choice([labels[0], labels[-1], *rng.choices(labels, k=2)])
            widget.set_value([label] if widget.type == "multiselect" else label)
    print(widget.type, widget.key or widget.label)
    walk.spoiled |= bool(re.search("reading|paste", f"{widget.key} {widget.label}", re.IGNORECASE))
    rerun(widget)


def _open_panels(walk, rng):
    panels = [name for name in ("rows", "gallery", "weights", "formula") if rng.random() < 0.4]
    walk.app.session_state["address.link"].chosen["open"] = ",".join(panels) or "none"
    rerun(walk.app)


def _upload(walk, rng):
    name, walk.page = rng.choice(list(TABLES)), "data"
    if "homework" not in address_of(go_to(walk.app, "data")):
        upload(walk.app, TABLES[name])
        walk.spoiled = name == "all rows equal"
        walk.table = walk.table if walk.spoiled else name


def _choose_a_sample(walk, rng):
    for box in walk.app.sidebar.selectbox[:1]:  # a homework has none
        rerun(box.set_value(rng.choice(list(BUILT_IN))))


def _change_the_page(walk, rng):
    walk.page = rng.choice(list(PAGES))
    go_to(walk.app, walk.page)


def _open_a_homework(walk, rng):
    link = homework(rng.choice(list(BUILT_IN)), lesson=rng.choice("12")).address("s1")
    walk.app, walk.page = open_link(link), "lessons"


def _share_the_link(walk, rng):
    """A newcomer who opens the address sees the same charts, and no notice."""
    address = address_of(go_to(walk.app, walk.page))  # a button may have led elsewhere
    if address.get("data") != "upload":
        other = open_link(f"/{walk.page}?{urlencode(address)}")
        assert not other.container(key="notices").warning
        assert [each["data"] for each in figures_of(other)] == [
            each["data"] for each in figures_of(walk.app)
        ]


MOVES = {
    _change_a_control: 60,
    _change_the_page: 16,
    _open_panels: 6,
    _upload: 6,
    _choose_a_sample: 5,
    _share_the_link: 6,
    _open_a_homework: 1,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 2))))
def test_a_random_walk_over_pages_datasets_and_controls(seed, data_file):
    for sample in BUILT_IN.values():
        for file in sample.downloads:
            data_file(file.name)
    rng, walk = random.Random(seed), Walk(open_link("/"))
    for step in range(STEPS):
        [move] = rng.choices(list(MOVES), list(MOVES.values()))
        print(step, walk.page, address_of(walk.app), move.__name__)  # shown on failure
        move(walk, rng)
        assert not faults(walk)
        assert walk.app.title or walk.app.error
