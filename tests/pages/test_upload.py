import gc
import weakref

import pandas as pd
import pytest

from regress_lab.studies.cache import SHARED
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of, upload

HOUSES = ("houses.csv", b"id;area;town;price\n" + b"".join(
    b"%d;%d,5;%s;%d\n" % (i + 1, 40 + i * 7 % 50, b"North" if i % 3 else b"south", 90 + i * i % 61)
    for i in range(40)
))  # fmt: skip


@pytest.fixture
def app():
    return upload(open_link("/data"), HOUSES)


def roles(app):
    table = app.dataframe[0].value
    return dict(zip(table["Column"], table["Role"], strict=True))


def test_an_upload_is_explained_and_holds_on_other_pages(app):
    assert "semicolons" in text_of(app)
    assert roles(app) == {
        "id": "Left out",
        "area": "Number",
        "town": "Category, as indicators",
        "price": "Target",
    }
    assert "houses.csv" in text_of(go_to(app, "knn"))
    assert app.toggle(key="scale").value


def test_the_target_and_the_roles_can_be_changed(app):
    rerun(app.selectbox(key="target").set_value("area"))
    rerun(app.multiselect(key="drop").set_value(["town"]))
    rerun(app.multiselect(key="log").set_value(["price"]))
    assert list(roles(app).values()) == ["Number", "Target", "Left out", "Number, log scale"]


def test_a_failed_upload_leaves_the_data_and_choices_in_place(app):
    rerun(app.selectbox(key="target").set_value("area"))
    before = address_of(app), figures_of(app)
    upload(app, ("words.csv", b"a,b\nx,y\nz,w\n"))
    assert "no numeric column" in app.error[0].value
    assert (address_of(app), figures_of(app)) == before


def test_the_reading_can_be_overridden(app):
    rerun(app.selectbox(key="reading_header_row").set_value(2))
    assert "Rows: 39" in text_of(app)
    assert "Rows: 40" in text_of(rerun(app.selectbox(key="reading_header_row").set_value(None)))


def test_a_test_file_gives_the_split(app):
    extra = ("later.csv", b"Price,Area,Town,ID\n100,50.5,north,41\n120,60,South,42\n")
    rerun(app.file_uploader[1].set_value((*extra, "text/csv")))
    assert "40 training rows, 2 test rows" in text_of(app)


def test_a_pasted_table_is_read():
    app = open_link("/data")
    app.text_area(key="pasted").set_value(
        "x\ty\n" + "".join(f"{i / 2}\t{i % 4}\n" for i in range(9))
    )
    rerun(next(button for button in app.button if "cells" in button.label).click())
    assert "Rows: 9" in text_of(app)


def test_a_wide_table_pages_through_the_grid(rng):
    rows = [",".join(map(str, row)) for row in rng.normal(size=(12, 21)).round(3)]
    app = upload(open_link("/data"), ("wide.csv", "\n".join(rows).encode()))
    assert len(figures_of(app)) == 9
    assert len(figures_of(rerun(app.selectbox(key="grid").set_value("3")))) == 2


def test_a_wide_table_opens_on_its_best_variable_even_if_that_is_no_line(rng):
    frame = pd.DataFrame(rng.normal(size=(150, 60))).add_prefix("c")
    frame["y"] = frame.c47**2 + rng.normal(0, 0.5, 150)
    app = upload(open_link("/data"), ("wide.csv", frame.to_csv(index=False).encode()))
    assert "c47" in [figure["layout"]["xaxis"]["title"]["text"] for figure in figures_of(app)]
    assert "**c47** predicts best" in text_of(go_to(app, "variables"))
    assert app.toggle(key="every").value


def test_nothing_of_an_upload_is_shared_or_outlives_its_visitor(monkeypatch):
    app, keys, get = open_link("/data"), [], SHARED.get
    monkeypatch.setattr(SHARED, "get", lambda key, *rest: keys.append(key) or get(key, *rest))
    upload(app, HOUSES)
    for page in "knn", "lwr", "variables", "validation":
        go_to(app, page)
    source = app.session_state["upload desk"].source
    assert keys and repr(source.key) not in repr(keys)
    table = weakref.ref(source.table)
    del app, source
    open_link("/")  # Streamlit's test runner remembers its last run
    gc.collect()
    assert table() is None


def test_an_upload_owns_up_to_its_guess_and_leads_on(app):
    assert "**price**, is a guess" in text_of(app)
    assert "This target is a guess" in text_of(go_to(app, "predict"))
    go_to(app, "data")
    assert "guess" not in text_of(rerun(app.selectbox(key="target").set_value("area")))
    rerun(next(button for button in app.button if button.label.startswith("Next")).click())
    assert "Which model should I trust?" in text_of(app)
    assert app.selectbox(key="target").value == "area"
