"""No setting that a page offers raises an exception. `rerun` asserts that on every step."""

import pytest

from regress_lab.tables.samples import BUILT_IN
from tests.pages.awkward import awkward_tables
from tests.pages.visit import figures_of, go_to, open_link, rerun, upload

TABLES = awkward_tables()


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
            _both_ends(app, page)
            if any(each.key == "variable" for each in app.selectbox):  # not with only one
                _both_ends(rerun(app.selectbox(key="variable").select_index(-1)), page)
                _both_ends(rerun(app.selectbox(key="variable").select_index(0)), page)


def _both_ends(app, page):
    for end in 0, -1:
        if page == "knn":
            rerun(app.toggle(key="every").set_value(True))
            slider = app.slider(key="k")
            rerun(slider.set_value(int((slider.min, slider.max)[end])))
        else:
            slider = app.select_slider(key="tau")
            rerun(slider.set_value(float(slider.options[end])))


def test_a_random_walk_is_never_without_noise():
    app = open_link("/knn?data=walk&noise=0")
    assert figures_of(app) and "0" not in app.selectbox(key="noise").options


def test_the_test_error_can_be_hidden_and_shown_again_and_again():
    app = open_link("/knn?data=motorcycle")
    rerun(next(each for each in app.sidebar.button if each.label == "Share").click())
    for hidden in True, False, True, False:
        rerun(app.toggle(key="hide_switch").set_value(hidden))
        assert ("hide" in app.query_params) == hidden == app.toggle(key="hide_switch").value
