"""Pinned curves and the other method. The stored links must open, whole, in every later release."""

import json
import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from regress_core import KNN, LWR, error_curve
from regress_lab.studies.study import Source
from regress_lab.tables.samples import BUILT_IN
from regress_lab.wording import figures
from tests.pages.test_lesson_values import series
from tests.pages.visit import address_of, figures_of, go_to, live_html, open_link, rerun, text_of

STORED = json.loads(Path(__file__).with_name("pins_format_1.json").read_text(encoding="utf-8"))


def table_of(app):
    rows = re.findall(r"</i>(.*?)</th>(.*?)</tr>", "".join(live_html(app)))
    return {name: re.findall("<td>(.*?)</td>", cells) for name, cells in rows}


def press(app, key):
    return rerun(app.button(key=key).click())


@pytest.mark.parametrize("link", STORED)
def test_a_stored_pin_has_the_curve_and_the_errors_of_a_plain_fit(link):
    app = open_link(link)
    assert not app.warning and link.endswith(address_of(app)["pins"])
    dataset = Source.of_sample(BUILT_IN["motorcycle"]).study().dataset
    train, test = ((dataset.X[rows], dataset.y[rows]) for rows in (dataset.train, dataset.test))
    fit, table = figures_of(app)[0], table_of(app)
    assert list(table)[1:] == list(STORED[link])
    for name, options in STORED[link].items():
        model = KNN(**options) if "k" in options else LWR(scale=True, **options)
        assert_allclose(series(fit, name), model.fit(*train).predict(series(fit, name, "x")), 1e-7)
        errors = error_curve(model, *train, [options[model.knob]], cv="loo", test=test)
        assert table[name] == [
            figures(e[0]) for e in (errors.train, errors.validation, errors.test)
        ]


def test_a_pin_keeps_its_options_and_can_be_removed():
    app = press(press(open_link("/knn?data=motorcycle&k=1"), "pin"), "pin")
    assert address_of(app)["pins"] == "k-1"
    rerun(app.segmented_control(key="weights").set_value("distance"))
    app.slider(key="k").set_value(9)
    assert address_of(press(app, "pin"))["pins"] == "k-1,k-9_weights-distance"
    assert list(table_of(app)) == ["k = 9 (slider)", "k = 1, uniform weights", "k = 9"]
    press(go_to(app, "lwr"), "pin")
    assert address_of(app)["pins"].endswith(",tau-0.11") and app.button(key="pin").disabled
    assert address_of(press(app, "unpin_1"))["pins"] == "k-1,tau-0.11"
    press(press(app, "unpin_0"), "unpin_0")
    assert "pins" not in address_of(app) and not table_of(app)


def test_a_pin_follows_the_variable_and_the_loss_but_not_another_dataset():
    app = open_link("/knn?data=concrete&k=7&pins=k-7&hide=1")
    seen = set()
    for key, value in ("variable", "age (days)"), ("loss", "absolute"), ("second", "water (kg/m³)"):
        slider, pin = table_of(rerun(app.selectbox(key=key).set_value(value))).values()
        assert slider == pin and len(pin) == 2  # the test error stays hidden
        seen.add(pin[1])
    assert len(seen) == 3 and "drawn only for one numeric variable" in text_of(app)
    rerun(app.selectbox(key="data").set_value("wave"))
    assert "pins" not in address_of(app) and not app.warning


@pytest.mark.parametrize(
    "wrong", ["k-107", "k-0", "k", "9", "tau-nan", "k-3_degree-2", "k-3_tau-1", "tau-1_kernel-box"]
)
def test_a_pin_that_does_not_fit_goes_alone_with_a_notice(wrong):
    app = open_link(f"/knn?data=motorcycle&pins={wrong},k-2")
    assert len(app.warning) == 1 and "was removed" in app.warning[0].value
    assert address_of(app)["pins"] == "k-2"


def test_a_pin_beyond_the_slider_and_without_a_validation_error_is_shown():
    table = table_of(open_link("/knn?data=motorcycle&pins=k-106,tau-0.001_kernel-tricube"))
    assert [errors[1] for errors in table.values()][1:] == ["–", "–"]


def test_a_pin_that_outgrows_the_rows_goes_without_link_syntax():
    app = rerun(open_link("/knn?data=sine&pins=k-30").number_input(key="rows").set_value(20))
    assert "A pin was removed, because its setting" in text_of(app) and "k-30" not in text_of(app)
