"""Links are stored by users: those here must open, whole, in every later release."""

import pytest

from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of, upload

RELEASED = {
    "/?data=concrete&home_k=3": {"home_k": 3},
    "/knn?data=stock&k=9&variable=company 2&query=40.3": {"k": 9, "query": 40.3},
    "/knn?data=concrete&variable=age&second=cement&weights=distance&scale=1&loss=absolute": {
        "variable": "age (days)",
        "second": "cement (kg/m³)",
        "weights": "distance",
        "scale": True,
        "loss": "absolute",
    },
    "/knn?data=motorcycle&every=1&k=90&test=0.25&seed=4&hide=1": {"k": 90, "test": 0.25, "seed": 4},
    "/knn?data=concrete&variable=all&test=0&drop=slag,3&split=time&by=none": {"split": "time"},
    "/lwr?data=weighted&tau=0.37&query=0&degree=2&kernel=tricube&neighbors=30&ridge=0.01": {
        "tau": 0.37,
        "degree": 2,
        "kernel": "tricube",
        "neighbors": 30,
        "ridge": 0.01,
    },
    "/data?data=concrete&target=water&categories=age&log=cement&split=group&by=slag": {
        "target": "water (kg/m³)",
        "categories": ["age (days)"],
        "log": ["cement (kg/m³)"],
        "by": "slag (kg/m³)",
    },
    "/lwr?data=motorcycle&open=rows,formula": {"open_rows": True, "open_gallery": False},
    "/smooth?data=concrete&x=age&y=water&resist=0&prediction=1&slope=1": {
        "x": "age (days)",
        "y": "water (kg/m³)",
        "resist": False,
    },
    "/predict?data=wave&folds=3&model=line&tab=misses&without=7&against=x&typos=1": {
        "model": "line",
        "against": "x",
    },
    "/data?data=concrete&versus=age": {"versus": "age (days)"},
    "/validation?data=wave&topic=bias&bias_k=4": {"topic": "bias", "bias_k": 4},
    "/knn?data=drawn&points=step&k=2": {"k": 2},
    "/variables?data=stock&method=lwr&choose=train": {"method": "lwr", "choose": "train"},
    "/validation?data=chirp&rows=90&noise=0.2&folds=7&bias_k=4": {
        "rows": 90,
        "noise": 0.2,
        "folds": 7,
        "bias_k": 4,
    },
}


@pytest.mark.parametrize("link", RELEASED)
def test_a_released_link_opens_whole(link, needs):
    app = open_link(needs(link))
    assert "does not fit" not in text_of(app) and "not a setting" not in text_of(app)
    assert {key: app.session_state[key] for key in RELEASED[link]} == RELEASED[link]


@pytest.mark.parametrize(
    "setting",
    ["k=0", "k=825", "k=nine", "k=2.5", "data=stok", "variable=colour", "query=1e9", "query=nan",
     "seed=-1", "test=1", "folds=1", "split=given", "weights=far", "drop=cement,colour", "kay=3"],
)  # fmt: skip
def test_a_wrong_setting_falls_back_with_a_notice(setting):
    app = open_link(f"/knn?{setting}")
    assert len(app.warning) == 1 and setting.split("=")[0] in app.warning[0].value
    assert "=" not in app.warning[0].value
    assert address_of(app) == {"data": "concrete"}
    assert figures_of(app) == figures_of(open_link("/knn"))


@pytest.mark.parametrize(
    ("setting", "notice"),
    [
        ("k=825", "“825”, which does not fit here: it has to be a whole number from 1 to 824."),
        ("weights=far", "the choice is among uniform and distance."),
        ("variable=all&row=99999", "sets the query row to “99999”"),
    ],
)  # fmt: skip
def test_a_notice_says_what_would_fit(setting, notice):
    assert notice in text_of(open_link(f"/knn?{setting}"))


@pytest.mark.parametrize(
    ("link", "key", "value"),
    [
        ("/knn?data=walk&variable=all&row={row}&test=0.2", "seed", 1),
        ("/lwr?data=wave&neighbors=100&query=4.9", "rows", 5),
        ("/knn?data=wave&every=1&k=160&test=0.2", "test", 0.5),
        ("/validation?data=wave&topic=bias&bias_k=50", "rows", 20),
    ],
)
def test_a_control_that_outdates_another_choice_gives_no_notice(link, key, value):
    if "{row}" in link:
        link = link.format(row=open_link(link.replace("&row={row}", "")).session_state.row)
    app = open_link(link)
    before = address_of(app)
    assert not app.warning
    widget = app.selectbox if key == "test" else app.number_input
    rerun(widget(key=key).set_value(value))
    assert not app.warning and before.keys() - address_of(app).keys()


@pytest.mark.parametrize(
    ("page", "data"),
    [("knn", "motorcycle"), ("lwr", "motorcycle"), ("data", "concrete"), ("variables", "concrete")],
)
def test_from_home_a_page_opens_on_the_data_that_suits_it_and_that_then_holds(page, data):
    app = go_to(open_link("/"), page)
    assert address_of(app) == {"data": data}
    assert address_of(go_to(app, "smooth")) == {"data": data}


@pytest.mark.parametrize("link", ["/knn", "/lwr?tau=0.5", "/?variable=age", "/?data=concrete"])
def test_a_link_keeps_meaning_concrete(link):
    assert address_of(go_to(open_link(link), "knn"))["data"] == "concrete"


def test_another_dataset_is_one_press_away():
    app = rerun(open_link("/knn?variable=age&k=33").pills(key="data_shortcut").set_value("drawn"))
    assert address_of(app) == {"data": "drawn"} and not app.warning


def test_validation_shows_one_topic_unless_a_link_sets_a_later_one():
    app = open_link("/validation?data=wave")
    counts = [len(figures_of(app))]
    for topic in "bias", "time", "costs":
        counts.append(len(figures_of(rerun(app.segmented_control(key="topic").set_value(topic)))))
    assert counts == [2, 2, 2, 1]
    assert len(figures_of(open_link("/validation?data=wave&bias_k=4"))) == 7


def test_the_stem_plots_mark_the_winner():
    for figure in figures_of(open_link("/variables")):
        layout = figure["layout"]
        assert [text for text in layout["xaxis"]["ticktext"] if "★" in text] == ["<b>★ age</b>"]
        assert layout["shapes"][-1]["x0"] < 7 < layout["shapes"][-1]["x1"]


def test_the_grid_plots_variables_against_each_other():
    figures = figures_of(open_link("/data?versus=water"))
    assert [each["layout"]["yaxis"]["title"]["text"] for each in figures] == ["water (kg/m³)"] * 7
    assert 100 < figures[0]["layout"]["yaxis"]["range"][0] < 130


def test_a_link_between_a_sliders_stops_takes_the_nearest():
    app = open_link("/validation?method=lwr&bias_tau=0.34")
    assert app.session_state.bias_tau == 0.35 and "τ = 0.35**" in text_of(app)
    assert "0.34" not in app.select_slider(key="bias_tau").options


def test_every_k_keeps_the_k_on_show():
    app = rerun(open_link("/knn?k=3").toggle(key="every").set_value(True))
    assert (app.slider(key="k").value, app.slider(key="k").max) == (3, 824)


def test_letter_case_and_a_decimal_comma_do_not_matter():
    app = open_link("/lwr?Data=Concrete&variable=AGE&tau=0,5")
    assert not app.warning
    assert (app.session_state.variable, app.session_state.tau) == ("age (days)", 0.5)


def test_choices_survive_a_page_change_and_reach_the_address():
    app = open_link("/knn?data=motorcycle")
    rerun(app.slider(key="k").set_value(17))
    app.query_params.clear()  # as the browser does
    go_to(app, "variables")
    assert go_to(app, "knn").slider(key="k").value == 17
    assert address_of(app) == {"data": "motorcycle", "k": "17"}


def test_a_new_dataset_opens_at_its_own_best_k():
    app = rerun(open_link("/knn?k=33&variable=age").selectbox(key="data").set_value("motorcycle"))
    assert not app.warning
    assert figures_of(app) == figures_of(open_link("/knn?data=motorcycle"))


def test_a_change_that_leaves_no_dataset_is_undone():
    app = open_link("/data?log=cement")
    rerun(app.multiselect(key="log").select("slag (kg/m³)"))  # it holds zeros
    assert "log scale" in app.warning[0].value
    assert app.multiselect(key="log").value == ["cement (kg/m³)"]


@pytest.mark.parametrize("page", ["data", "knn", "lwr", "variables", "validation"])
def test_a_hidden_test_error_is_nowhere_until_revealed(page):
    app, plain = open_link(f"/{page}?data=motorcycle&hide=1"), open_link(f"/{page}?data=motorcycle")
    traces = [trace for figure in figures_of(app) for trace in figure["data"]]
    assert not [trace for trace in traces if trace["name"].startswith("Test") and trace["x"]]
    assert "Test error:" not in text_of(app) and ", test **" not in text_of(app)
    reveal = next(button for button in app.button if "Reveal" in button.label)
    assert text_of(rerun(reveal.click())) == text_of(plain)


def test_a_link_to_an_upload_holds_no_data_and_asks_for_the_file():
    file = ("salaries.csv", b"height,secret,pay\n" + b"".join(
        b"%d,%d,%d\n" % (i * 7 % 31, i * 5 % 17, i * i % 23) for i in range(40)
    ))  # fmt: skip
    app = go_to(upload(open_link("/data"), file), "knn")
    rerun(app.selectbox(key="variable").set_value("height"))
    rerun(app.slider(key="k").set_value(4))
    link = {"data": "upload", "table": "438991-ba01e7", "variable": "1", "k": "4"}
    assert address_of(app) == link

    other = open_link("/knn?data=upload&variable=1&k=4")
    assert "needs a file" in text_of(other)
    assert figures_of(upload(other, file)) == figures_of(rerun(app))
