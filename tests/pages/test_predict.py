import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from regress_lab.analysis import job
from regress_lab.cli import main
from regress_lab.report.model_file import write_model
from regress_lab.settings import Reading, Settings
from regress_lab.settings_file import write_settings
from regress_lab.studies.cache import SHARED, Cache
from tests.analysis.structured import monthly, visits
from tests.analysis.tables import analysis_of, bowl, csv_of
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of, upload

WAVE = "/predict?data=wave&rows=60&folds=3"


def with_table(data):
    return go_to(upload(open_link("/data?data=wave"), ("table.csv", data)), "predict")


def drop(app, label, data):
    (field,) = [field for field in app.file_uploader if field.label.startswith(label)]
    return rerun(field.set_value(("file", data, "text/plain")))


def errors_of(app):
    return figures_of(app)[0]["data"][0]["text"]


@pytest.fixture
def scored(monkeypatch):
    """The models that get cross-validated."""
    names, original = [], job.cross_validate

    def counting(dataset, name):
        names.append(name)
        return original(dataset, name)

    monkeypatch.setattr(job, "cross_validate", counting)
    return names


def test_the_page_and_the_command_agree(tmp_path):
    (tmp_path / "table.csv").write_bytes(csv_of(bowl(40)))
    printed = CliRunner().invoke(main, ["fit", str(tmp_path / "table.csv"), "--json"]).stdout
    assert json.loads(printed)["verdict"] in text_of(with_table(csv_of(bowl(40)))).replace(
        "\n", " "
    )


def test_a_class_shares_one_computation_and_hiding_changes_only_the_test_error(scored):
    shown, hidden = open_link(f"{WAVE}&seed=41"), open_link(f"{WAVE}&seed=41&hide=1")
    assert len(scored) == 5
    assert "As a last check" in text_of(shown)
    assert "As a last check" not in text_of(hidden)
    assert figures_of(hidden) == figures_of(shown)
    assert [metric.value for metric in hidden.metric] == [metric.value for metric in shown.metric]


def test_an_upload_stays_out_of_the_shared_cache(monkeypatch):
    app, keys = upload(open_link("/data?data=wave"), ("table.csv", csv_of(bowl(30)))), []
    monkeypatch.setattr(
        SHARED, "get", lambda key, *rest: keys.append(key) or Cache.get(SHARED, key, *rest)
    )
    assert len(errors_of(go_to(app, "predict"))) == 5
    assert keys == []


def test_a_sample_keeps_its_split_and_gives_the_stricter_error_beside_it():
    app = open_link("/predict?data=walk&rows=150&folds=3")
    assert "but these errors are for a gap within the table's time" in text_of(app)
    assert "For a later row" in text_of(app)


def test_a_typed_row_is_predicted_flagged_and_may_have_gaps():
    app = with_table(csv_of(bowl(30)))
    rerun(app.selectbox(key="model").set_value("line"))
    app.main.number_input[0].set_value(500.0)
    rerun(app.main.number_input[1].set_value(1.0))
    row = bowl(1).assign(a=500.0, b=1.0)
    expected = analysis_of(bowl(30), model="line").predict(row).frame.prediction[0]
    assert f"Predicted y: {expected:.4g}" in text_of(app)
    assert "far from the data" in text_of(app)
    assert "“a” is missing" in text_of(rerun(app.main.number_input[0].set_value(None)))


def test_uploaded_rows_follow_the_model_and_a_bad_file_spoils_nothing_else():
    app = drop(open_link(WAVE), "New rows", b"note,X\n=1+1,0.5\nb,2\n")
    assert app.dataframe[0].value.prediction.nunique() == 2
    rerun(app.selectbox(key="model").set_value("mean"))
    assert app.dataframe[0].value.prediction.nunique() == 1
    assert "lack “x”" in text_of(drop(app, "New rows", b"u,v\n1,2\n"))
    assert app.header[-1].value == "Take it away"


def test_a_settings_file_sets_the_choices_and_the_reading():
    frame = bowl(30).set_axis([2001, 2002, 2003], axis=1)
    settings = Settings(target="2002", folds=3, seed=4, test_share=0.3, model="knn")
    stored = write_settings(replace(settings, reading=Reading(header_row=1))).encode()
    app = drop(with_table(csv_of(frame)), "Load a settings", stored)
    expected = analysis_of(frame.rename(columns=str), **vars(settings))
    assert errors_of(app) == [str(score.error) for score in expected.verdict.scores.values()]
    assert address_of(app)["model"] == "knn"


def test_settings_for_another_table_are_refused_and_change_nothing():
    app = open_link(WAVE)
    before = address_of(app)
    drop(app, "Load a settings", write_settings(Settings(target="price", seed=9)).encode())
    assert "no column “price”" in text_of(app)
    assert address_of(app) == before


def test_dates_and_categories_can_be_typed():
    days = [f"2024-03-{day:02}" for day in range(1, 31)]
    app = with_table(csv_of(bowl(30).assign(a=days, b=["p", "q"] * 15)))
    assert app.main.text_input[0].value in days
    assert "is not a date" in text_of(rerun(app.main.text_input[0].set_value("soon")))


def test_two_rows_get_a_verdict():
    assert "With only 2 rows" in text_of(with_table(b"x,y\n1,2\n2,5\n"))


def test_one_control_switches_the_question():
    app = open_link("/predict?data=walk&rows=150&folds=3")
    rerun(app.button_group(key="question").set_value("later"))
    assert address_of(app).items() >= {"split": "time", "folds": "3", "rows": "150"}.items()
    assert "so these errors are for a later row" in text_of(app)


def test_an_upload_opens_on_the_stricter_question_until_new_rows_settle_it():
    frame = visits(0)
    app = with_table(csv_of(frame))
    assert "24 values of “person”), so these errors are for a new subject" in text_of(app)
    assert "for a known subject" in text_of(drop(app, "New rows", csv_of(frame[:9])))
    rerun(app.button_group(key="question").set_value("new"))
    assert "so these errors are for a new subject" in text_of(app)


def test_another_target_gets_its_own_split():
    app = with_table(csv_of(monthly(0, 40).assign(a=bowl(40).a, b=bowl(40).b)))
    assert "for a later row" in text_of(app)
    assert "later row" not in text_of(rerun(app.selectbox(key="target").set_value("a")))


def test_a_mistyped_row_is_named_and_can_be_kept():
    app = with_table(csv_of(bowl(60).assign(y=lambda f: f.y.mask(f.index == 6, 900))))
    assert "Row 7 (900) is left out" in text_of(app)
    rerun(app.toggle(key="typos").set_value(True))
    assert "mistyped" not in text_of(app).replace("Fit the rows that look mistyped too", "")


def test_a_typed_row_is_in_the_link_and_outlasts_a_change_of_page():
    app = open_link(WAVE)
    shown = rerun(app.main.number_input[0].set_value(1.25)).metric[0].value
    assert address_of(app)["typed"] == "1:1.25"
    assert open_link(f"{WAVE}&typed=1:1.25").metric[0].value == shown
    assert go_to(go_to(app, "data"), "predict").metric[0].value == shown
    assert open_link(f"{WAVE}&typed=1:soon,,9:1").metric[0].value == open_link(WAVE).metric[0].value


def test_a_changed_row_shows_the_answer_before_it_too():
    app = open_link(WAVE)
    first = app.metric[0].value
    assert app.main.number_input[0].step == 0.2
    shown = {each.label: each.value for each in rerun(app.main.number_input[0].set_value(3)).metric}
    assert shown["Before your last change"] == first != shown["Predicted y"]


def test_a_tab_is_computed_only_when_it_is_open():
    link = "/predict?data=concrete&folds=3&model=line"
    assert "strength rises by" not in text_of(open_link(link))
    assert "strength rises by" in text_of(open_link(f"{link}&tab=effects"))


def test_rows_that_a_link_leaves_out_are_counted_and_stay_in_the_list():
    app = open_link(f"{WAVE}&tab=misses&without=7,3")
    assert "You left out 2 rows: 3 and 7." in text_of(app)
    assert app.dataframe[0].value["Leave out"].tolist()[:3] == [True, True, False]


def test_a_series_opens_on_its_forecast_and_asks_for_what_that_needs():
    app = with_table(csv_of(monthly(0, 48)))
    assert [trace["name"] for trace in figures_of(app)[-1]["data"]][-1] == "Forecast"
    priced = monthly(0, 48).assign(price=bowl(48).a, y=lambda f: f.y + 4 * f.price)
    assert "depends on “price”" in text_of(with_table(csv_of(priced)))


def test_the_typed_row_of_a_series_opens_on_its_next_step():
    app = with_table(csv_of(monthly(0, 48)))
    app.query_params["tab"] = "rows"
    assert rerun(app).text_input(key="typed 1 date").value == "2014-01-01"


def test_a_saved_model_lands_at_the_form_and_is_not_scored_again(scored):
    analysis = analysis_of(bowl(40), folds=3, model="knn")
    data, before = write_model(analysis), len(scored)
    app = upload(open_link("/data?data=wave"), ("model.json", data))
    assert app.title[0].value == "What does this model predict?" and len(scored) == before
    assert analysis.verdict.headline in text_of(app)
