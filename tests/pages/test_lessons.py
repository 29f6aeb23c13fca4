import os
import re

import pytest
from click.testing import CliRunner

from regress_core import LWR
from regress_lab.cli import main
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.studies import tuning
from regress_lab.studies.study import Source
from regress_lab.tables.samples import BUILT_IN
from tests.lessons.handing_in import homework, solved
from tests.pages.awkward import awkward_tables
from tests.pages.visit import address_of, figures_of, go_to, open_link, rerun, text_of, upload

TABLES = awkward_tables()
LESSONS = {number: read_lesson(path) for number, path in lesson_files().items()}


def press(app, key):
    return rerun(app.button(key=key).click())


def every_step(app, numbers=LESSONS):
    for number in numbers:
        rerun(app.segmented_control(key="lesson").set_value(number))
        for step in LESSONS[number].steps:
            rerun(app.selectbox(key="step").set_value(step.id))
            assert app.title[0].value == step.title
            yield step


def fields(app):
    """The answer fields, in the order of the exercises."""
    return [each for each in app.main if (getattr(each, "key", "") or "").startswith("response_")]


def answer(app, response, index=0):
    field = fields(app)[index]
    field.set_value(response)
    return press(app, field.key.replace("response", "check"))


def right_in(app):
    return int(re.search(r"(\d+) of \d+ right", text_of(app))[1])


def assert_sound(app):
    text = text_of(app)
    assert figures_of(app) or "numeric variable" in text
    assert not app.error and not re.search(r"does not fit here|\{\{|\bnan\b", text)


@pytest.mark.parametrize("data", ["concrete", "sine"])
def test_every_step_runs_on_other_samples(data, needs):
    needs("/?data=linear")
    app = open_link(f"/lessons?data={data}")
    for _ in every_step(app):
        assert_sound(press(app, "guess_skip"))


@pytest.mark.parametrize("name", ["five rows", "categories", "mixed"])
def test_every_step_runs_on_an_upload_and_takes_the_keys_answers(name, needs, tmp_path):
    needs("/?data=linear")
    file = tmp_path / TABLES[name][0]
    file.write_bytes(TABLES[name][1])
    printed = "".join(CliRunner().invoke(main, ["answers", n, str(file)]).output for n in "12")
    key = iter(re.findall(r"^ {7}(?:Answer: (.*?)(?: \(tied.*)?|No answer.*)$", printed, re.M))
    app = go_to(upload(open_link("/data"), TABLES[name]), "lessons")
    for step in every_step(app):
        assert_sound(app)
        responses = list(filter(None, [next(key) for _ in step.exercises]))
        assert len(fields(app)) == len(responses)
        for index, response in enumerate(responses):
            assert len(answer(app, response, index).success) == index + 1, (step.id, response)


def test_a_step_starts_the_controls_and_a_link_overrides_it():
    link = "/lessons?data=concrete&step=neighbours"
    assert open_link(link).slider(key="k").value == 9
    app = open_link(link + "&k=4&variable=age")
    assert app.slider(key="k").value == 4
    assert figures_of(app)[0]["layout"]["xaxis"]["title"]["text"].startswith("age")
    press(press(app, "turn_top_on"), "turn_top_back")
    assert app.slider(key="k").value == 9
    assert address_of(app) == {"data": "concrete", "lesson": "1", "step": "neighbours"}
    rerun(app.slider(key="k").set_value(12))
    assert open_link(link + f"&k={address_of(app)['k']}").slider(key="k").value == 12


def test_a_steps_settings_stay_in_the_lesson():
    app = open_link("/lessons?data=concrete&step=folds")
    assert "by 3 folds" in text_of(app)
    assert "by 10 folds" in text_of(go_to(app, "validation"))


def test_a_step_is_named_by_id_or_number_and_a_wrong_one_gets_a_notice():
    assert open_link("/lessons?step=6").title[0].value == "The smallest k, and ties"
    app = open_link("/lessons?lesson=9&step=99")
    assert app.title[0].value == "Rows and variables" and len(app.warning) == 2


def test_wrong_then_right(needs):
    app = open_link(needs("/lessons?data=stock&step=ties"))
    assert "Give an answer" in text_of(answer(app, ""))
    assert "is not a number" in text_of(answer(app, "zero"))
    assert "Not yet" in text_of(answer(app, "0")) and "1.797" not in app.warning[0].value
    assert right_in(answer(app, "1,8")) == 1 and "Not yet" not in text_of(app)


def test_an_answer_that_was_shown_earns_nothing():
    app = answer(open_link("/lessons?data=concrete&step=k"), "1")
    press(app, fields(app)[0].key.replace("response", "show"))
    assert "The answer: 824" in text_of(app)
    assert right_in(answer(app, "824")) == 0


def test_answers_outlast_steps_and_pages_and_stay_with_their_data():
    app = answer(open_link("/lessons?data=concrete&step=k"), "824")
    press(press(app, "turn_top_on"), "turn_top_back")
    go_to(go_to(app, "data"), "lessons")
    assert fields(app)[0].value == "824" and app.success
    rerun(app.selectbox(key="data").set_value("wave"))
    assert fields(app)[0].value == "" and right_in(app) == 0
    rerun(app.selectbox(key="data").set_value("concrete"))
    assert fields(app)[0].value == "824" and app.success


def test_a_hidden_test_error_is_in_no_step(needs):
    app = open_link(needs("/lessons?data=stock&hide=1"))
    told = []
    for step in every_step(app, [1]):
        text = text_of(press(app, "guess_skip"))
        assert not re.search(r"43\.8\b|43\.79|6\.747|6\.963|6\.954|11\.51|0\.829", text), step.id
        assert "Test" not in [
            trace["name"] for each in figures_of(app) for trace in each["data"] if trace["x"]
        ]
        told += [step.id] * ("The test error is hidden" in text)
    assert told == ["baseline", "test-curve", "leave-one-out"]


def test_one_click_leads_to_the_lessons_data(needs):
    needs("/?data=weighted")
    app = press(open_link("/lessons?lesson=2&step=local-line&data=concrete"), "own_data")
    assert "slope 0.29918," in text_of(app)
    assert "own_data" not in [button.key for button in app.button]


@pytest.mark.parametrize(
    ("page", "step"),
    [
        ("knn", "step=test-curve"),
        ("lwr", "lesson=2&step=choosing"),
        ("variables", "step=variables"),
    ],
)
def test_a_check_reuses_what_its_chart_computed(page, step, monkeypatch):
    data = "data=walk&rows=61"
    open_link(f"/{page}?{data}" + "&every=1" * (page == "variables"))
    monkeypatch.setattr(tuning, "curve_by_plan", lambda *_, **__: pytest.fail("computed again"))
    assert fields(open_link(f"/lessons?{data}&{step}"))


@pytest.mark.parametrize(("before", "after"), [("stock", "weighted"), ("wave", "wave")])
def test_the_next_lesson_changes_only_the_lessons_own_data(before, after, needs):
    needs(f"/?data={after}")
    last = LESSONS[1].steps[-1].id
    app = press(open_link(needs(f"/lessons?data={before}&step={last}")), "next_lesson")
    assert address_of(app) == {"data": after, "lesson": "2"}
    rerun(app.segmented_control(key="lesson").set_value(1))
    assert address_of(app) == {"data": before, "lesson": "1"}


def test_one_press_sets_the_sliders_for_a_question():
    app = open_link("/lessons?data=concrete&step=neighbours&k=20&variable=age&weights=distance")
    press(app, fields(app)[0].key.replace("response", "set"))
    assert answer(app, re.search(r"It predicts \*\*(.*?)\*\*", text_of(app))[1]).success


def test_an_answer_that_overflows_gives_the_reason():
    app = go_to(upload(open_link("/data"), TABLES["huge target"]), "lessons")
    rerun(app.selectbox(key="step").set_value("ties"))
    assert "overflow" in app.info[-1].value and len(fields(app)) == 1


def test_a_column_name_stays_text():
    table = b"![x](http://127.0.0.1/a),y\n" + b"".join(b"%d.5,%d\n" % (i, i**2) for i in range(9))
    app = go_to(upload(open_link("/data"), ("names.csv", table)), "lessons")
    rerun(app.selectbox(key="step").set_value("ties"))
    assert "On ![x](http://127.0.0.1/a) alone" in text_of(app)
    assert not any("![x]" in each.value for each in app.markdown)
    assert not any("![x]" in each.label for each in fields(app))


def test_a_course_adds_a_step_and_hears_of_a_mistake(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    lesson = lesson_files()[1].read_text(encoding="utf-8")
    step = (
        '[[step]]\nid = "mine"\ntitle = "Mine"\nviews = ["bias-variance"]\nidea = "{{rows}} rows"'
    )
    (tmp_path / "lesson1.toml").write_text(lesson + step, encoding="utf-8")
    app = open_link("/lessons?data=concrete&step=mine")
    assert "1,030 rows" in text_of(app) and figures_of(app)
    (tmp_path / "lesson1.toml").write_text(lesson + step.replace("rows", "cows"), encoding="utf-8")
    assert f"lesson1.toml, step {len(LESSONS[1].steps) + 1} (mine), idea" in text_of(rerun(app))


def test_a_right_answer_outlasts_other_folds_and_other_options():
    app = open_link("/lessons?data=concrete&step=leave-one-out")
    assert right_in(answer(app, re.search(r"chooses \*\*k = (\d+)", text_of(app))[1])) == 1
    rerun(app.segmented_control(key="folds").set_value(2))
    assert right_in(answer(app, "777")) == 1 and "right with other settings" in text_of(app)
    rerun(app.selectbox(key="step").set_value("parametric"))
    assert right_in(answer(app, "Only the line")) == 2
    assert right_in(answer(app, "Both")) == 2 and "**Only the line**, still counts" in text_of(app)


def test_answers_follow_their_question_and_the_datas_contents(tmp_path, monkeypatch):
    def exercise(question):
        return f'[[step.exercise]]\nquestion="{question}"\nanswer="rows"\nhint=""\nexplanation=""\n'

    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    table, lesson = tmp_path / "lab.csv", tmp_path / "lesson3.toml"
    table.write_text(rows := "x,y\n" + "".join(f"{i}.5,{i * i % 7}\n" for i in range(12)))
    head = 'title="Mine"\ndata="lab"\n[[step]]\nid="a"\ntitle="A"\nidea=""\n'
    lesson.write_text(head + exercise("How many rows?"))
    app = answer(open_link("/lessons?lesson=3"), "12")
    table.write_text(rows)
    os.utime(table, (0, 0))
    lesson.write_text(head + exercise("How many patterns?") + exercise("How many rows?"))
    assert [each.value for each in fields(rerun(app))] == ["", "12"] and right_in(app) == 1
    table.write_text(rows.replace("0.5,0", "0.5,9"))
    assert right_in(rerun(app)) == 0


def test_what_a_step_shows_waits_for_the_guess():
    app = open_link("/lessons?data=concrete&step=k")
    assert "What it shows" not in text_of(app)
    assert "Your guess: **Sloping**" in text_of(press(app, "guess_1"))
    assert "the curve is flat" in text_of(app) and right_in(app) == 0
    app = open_link("/lessons?data=concrete")
    assert "What it shows" not in text_of(press(app, "guess_typed"))
    rerun(app.main.text_input[0].set_value("![x](http://127.0.0.1/a)"))
    assert "What it shows" in text_of(app)
    assert not any("![x]" in each.value for each in app.markdown)


def test_a_step_shows_nothing_that_comes_later():
    app, ids = open_link("/lessons?data=concrete"), [step.id for step in LESSONS[1].steps]
    for step in every_step(app, [1]):
        controls = [each.key for each in (*app.segmented_control, *app.toggle)]
        assert {"method", "every"}.isdisjoint(controls)
        assert ("choose" in controls) == (step.id == "training-error")
        if ids.index(step.id) < ids.index("folds"):
            charts = [trace.get("name") for each in figures_of(app) for trace in each["data"]]
            assert "validation" not in f"{text_of(app)} {charts}".lower().replace("cross-", "")


def test_an_outlier_pulls_on_both_methods_but_not_on_the_robust_fit():
    def predicted(app):
        return float(re.search(r"It predicts \*\*(.*?)\*\*", text_of(app))[1])

    app = open_link("/lessons?lesson=2&data=wave&step=8")
    pulled = [
        predicted(app),
        predicted(rerun(app.segmented_control(key="method").set_value("lwr"))),
    ]
    assert answer(app, str(pulled[1])).success
    robust = predicted(rerun(app.toggle(key="robust").set_value(True)))
    assert len(answer(app, str(robust), 1).success) == 2
    clean = Source.of_sample(BUILT_IN["drawn-outlier"]).study().drawing.before
    assert robust == pytest.approx(
        LWR(0.3, scale=True).fit(*zip(*clean, strict=True)).predict([5])[0], 0.01
    )
    assert min(pulled) > robust + 0.5


def test_a_homework_asks_for_an_id_and_holds_its_data_on_every_page():
    week = homework(steps=["k", "costs"], test="0.5")
    app = open_link(week.address())
    assert not fields(app) and "Type your student ID" in text_of(press(app, "start_homework"))
    app.text_input[0].set_value(" Ab 007")
    rows = len(week.study("ab007").dataset.train)
    assert f"{rows} training rows" in text_of(press(app, "start_homework"))
    assert app.selectbox(key="step").options == [
        "5. From k = 1 to every row",
        "14. What a miss costs",
    ]
    assert "Not yet" in text_of(answer(app, "515"))
    assert "Show the answer" not in [each.label for each in app.button]
    assert "1 of 3 right in this homework" in text_of(answer(app, str(rows)))
    assert f"{rows} training rows" in text_of(go_to(app, "knn"))
    app = open_link(week.address("ab007") + "&data=wave&test=0.1&lesson=2")
    assert f"{rows} training rows" in text_of(app) and "its own data" in app.warning[0].value


@pytest.mark.parametrize(("lesson", "data"), [("1", "motorcycle"), ("2", "drawn")])
def test_every_step_of_a_homework_takes_the_answers_that_marking_expects(lesson, data, needs):
    needs("/?data=linear")
    week = homework(data, lesson=lesson, shows=True)
    app, key = open_link(week.address("s1")), solved(week, "s1")
    for step in week.steps:
        assert_sound(rerun(app.selectbox(key="step").set_value(step.id)))
        for index in range(len(step.exercises)):
            assert len(answer(app, next(key)[1].response, index).success) == index + 1, step.id


@pytest.mark.parametrize("settings", [{"data": "gone"}, {"target": "gone"}, {"steps": ["gone"]}])
def test_a_homework_that_no_longer_fits_says_why_and_can_be_left(settings):
    app = open_link(homework(**settings).address("s1"))
    assert "gone" in app.error[0].value and not fields(app)
    rerun(next(each for each in app.button if each.label == "Leave the homework").click())
    assert not app.error and "homework" not in address_of(app)
