import gc
import weakref
from urllib.parse import parse_qsl, urlencode, urlsplit

import pandas as pd
import pytest
from streamlit.runtime.caching import clear_session_resource_cache

from regress_lab.studies.cache import SHARED
from regress_lab.ui.visitor.tabs import TABS
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of, upload
from tests.pages.workbooks import workbook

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


def first_rows(app):
    app.session_state["first_rows"] = True
    return rerun(app).dataframe[-1].value


def test_an_upload_is_explained_and_holds_on_other_pages(app):
    assert "semicolons" in text_of(app)
    assert roles(app) == {
        "id": "Left out",
        "area": "Number",
        "town": "Category: a yes-or-no column for each value",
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
    app, keys, get = open_link("/data?topic=all"), [], SHARED.get
    monkeypatch.setattr(SHARED, "get", lambda key, *rest: keys.append(key) or get(key, *rest))
    upload(app, HOUSES)
    for page in "knn", "lwr", "variables", "validation":
        go_to(app, page)
    source = app.session_state["own files"].source
    assert keys and repr(source.key) not in repr(keys)
    table = weakref.ref(source.table)
    del app, source
    open_link("/")  # Streamlit's test runner remembers its last run
    clear_session_resource_cache("test session id")  # as at the end of a connection
    TABS.clear_away(0)
    gc.collect()
    assert table() is None


def test_the_only_column_of_numbers_is_no_guess():
    rows = b"".join(b"%s,%d\n" % (b"ab"[i % 2 : i % 2 + 1], i * 7 % 31) for i in range(40))
    text = text_of(upload(open_link("/data"), ("one.csv", b"kind,price\n" + rows)))
    assert "The target is **price**." in text and "leave out the 8 test rows" in text


def test_an_upload_owns_up_to_its_guess_and_leads_on(app):
    assert "**price**, is a guess" in text_of(app)
    assert "This target is a guess" in text_of(go_to(app, "predict"))
    go_to(app, "data")
    assert "guess" not in text_of(rerun(app.selectbox(key="target").set_value("area")))
    rerun(next(button for button in app.button if button.label.startswith("Next")).click())
    assert "Which model should I trust?" in text_of(app)
    assert app.selectbox(key="target").value == "area"


@pytest.fixture
def book(rng):
    spring = pd.DataFrame(rng.normal(size=(30, 3)), columns=["rain", "sun", "crop"])
    autumn = pd.DataFrame(rng.normal(size=(12, 3)), columns=["wind", "frost", "leaves"])
    return "book.xlsx", workbook(Spring=spring, Autumn=autumn)


@pytest.fixture
def autumn(book):
    """The second sheet, with a target and a role of the visitor's own."""
    app = upload(open_link("/data"), book)
    rerun(app.selectbox(key="reading_sheet").set_value("Autumn"))
    rerun(app.selectbox(key="target").set_value("wind"))
    return rerun(app.multiselect(key="drop").set_value(["frost"]))


AUTUMN = {"wind": "Target", "frost": "Left out", "leaves": "Number"}


def link_of(app):
    return f"/data?{urlencode(address_of(app))}"


def follow(app, link):
    app.query_params.clear()
    app.query_params.update(parse_qsl(urlsplit(link).query))
    return rerun(app)


def test_the_same_file_again_keeps_its_sheet_and_choices(autumn, book):
    assert roles(upload(autumn, ("copy.xlsx", book[1]))) == AUTUMN
    assert roles(upload(upload(autumn, HOUSES), book)) == AUTUMN


def test_a_link_holds_the_sheet_but_no_name_from_the_file(autumn, book):
    link = link_of(autumn)
    assert not [word for word in ("book", "Autumn", "wind", "frost") if word in link]
    other = upload(open_link(link), book)
    assert roles(other) == AUTUMN and not other.warning


def test_a_stored_link_to_an_upload_opens_whole():
    link = "/data?data=upload&table=3f3cdf-7f9958&read_header_row=1&read_separator=%3B&target=2"
    app = upload(open_link(link), HOUSES)
    assert roles(app)["area"] == "Target" and not app.warning
    assert app.selectbox(key="reading_separator").value == ";"


def test_a_link_for_another_table_says_so_and_lends_it_no_choices(autumn):
    other = upload(open_link(link_of(autumn)), HOUSES)
    assert "made for another table" in other.warning[0].value
    assert roles(other)["price"] == "Target" and "drop" not in address_of(other)
    assert "made for another table than houses.csv" in text_of(follow(other, link_of(autumn)))
    rerun(next(button for button in other.button if "Go back" in button.label).click())
    assert roles(other)["price"] == "Target"


def test_a_link_fits_other_rows_under_the_same_columns_and_says_so(app):
    rerun(app.selectbox(key="target").set_value("area"))
    other = upload(open_link(link_of(app)), ("more.csv", HOUSES[1] + b"41;50,5;North;99\n"))
    assert roles(other)["area"] == "Target" and "same columns" in other.warning[0].value


def test_an_earlier_address_brings_back_its_own_table(autumn):
    first = link_of(autumn)
    second = link_of(upload(autumn, HOUSES))
    assert roles(follow(autumn, first)) == AUTUMN
    assert roles(follow(autumn, second))["price"] == "Target"


def test_choices_outlast_a_look_at_a_sample_and_at_another_sheet(autumn):
    rerun(autumn.selectbox(key="data").set_value("motorcycle"))
    assert address_of(autumn) == {"data": "motorcycle"}
    assert roles(rerun(autumn.selectbox(key="data").set_value("upload"))) == AUTUMN
    assert (
        roles(rerun(autumn.selectbox(key="reading_sheet").set_value("Spring")))["crop"] == "Target"
    )
    assert roles(rerun(autumn.selectbox(key="reading_sheet").set_value("Autumn"))) == AUTUMN


def test_after_a_refusal_the_controls_work_on_the_table_in_use(autumn):
    words = ("words.csv", b"a,b\nx,y\nz,w\n")
    later = ("later.csv", b"wind,frost,leaves\n1,2,3\n4,5,7\n", "text/csv")
    rerun(upload(autumn, words).file_uploader[1].set_value(later))
    assert "12 training rows, 2 test rows" in text_of(autumn) and roles(autumn) == AUTUMN
    rerun(next(button for button in autumn.button if "test file" in button.label).click())
    rerun(upload(autumn, words).selectbox(key="reading_sheet").set_value("Spring"))
    assert "Rows: 30" in text_of(autumn) and not autumn.error


def test_a_refused_file_can_be_read_another_way(app):
    rerun(app.selectbox(key="reading_separator").set_value("|"))
    assert app.error and app.selectbox(key="reading_separator").value is None
    rerun(app.selectbox(key="refused_separator").set_value(";"))
    assert not app.error and app.selectbox(key="reading_separator").value == ";"


def test_removed_files_are_gone(autumn):
    link = link_of(autumn)
    table = weakref.ref(autumn.session_state["own files"].source.table)
    rerun(autumn.button(key="remove_files").click())
    assert address_of(autumn) == {"data": "concrete"}
    assert "needs a file" in text_of(follow(autumn, link))
    gc.collect()
    assert table() is None


def test_a_missing_code_can_be_kept_as_a_number_and_a_link_holds_that(rng):
    frame = pd.DataFrame(rng.uniform(size=(40, 2)).round(3), columns=["ozone", "y"])
    frame.loc[:4, "ozone"] = -999
    file = "air.csv", frame.to_csv(index=False).encode()
    app = upload(open_link("/data"), file)
    assert first_rows(app).ozone.isna().sum() == 5
    rerun(app.selectbox(key="reading_missing_codes").set_value(()))
    for each in app, upload(open_link(link_of(app)), file):
        assert first_rows(each).ozone.min() == -999 and not each.warning
