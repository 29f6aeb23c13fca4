import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from regress_core import KNN, InputError
from regress_lab.cli import main
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.lessons.own_rows import student_key
from regress_lab.lessons.record import from_first_format, read_record
from regress_lab.lessons.sheet import Attempt, Sheet, fingerprint
from regress_lab.locations import APP_FOLDER
from regress_lab.report.gradebook import Record, mark, mark_all, settings_in
from regress_lab.spreadsheet import Dialect, to_csv, to_workbook
from regress_lab.views.homework import Assignment
from tests.lessons.handing_in import hand_in, homework, record, solved

HERE = Path(__file__).parent
STEPS = ["k", "ties", "leave-one-out", "costs"]
WEEK = homework(steps=STEPS)


def run(folder, *options):
    output = folder / "gradebook.csv"
    result = CliRunner().invoke(main, ["mark", str(folder), "--output", str(output), *options])
    assert result.exit_code == 0, result.output
    book = pd.read_csv(output, dtype=str, keep_default_na=False)
    return book.set_index("file"), result.output


def test_most_computed_answers_of_a_classmate_are_wrong():
    for assignment in homework(), homework("wave", ["local-line", "outlier"], lesson="2"):
        own, other = (dict(solved(assignment, student)) for student in ("s1", "s2"))
        computed = [each for each in own if each.answer]
        differing = [each for each in computed if own[each].response != other[each].response]
        assert len(differing) > len(computed) / 2


def test_a_students_answers_are_those_of_their_rows():
    own = WEEK.study("s1")
    table = pd.read_csv(APP_FOLDER / "sample_data" / "concrete.csv")
    assert 0.4 <= len(own.dataset.y) / len(table) <= 0.7
    assert set(own.dataset.y) < set(table.iloc[:, -1])
    x, y = own.dataset.X[own.dataset.train, 0], own.dataset.y[own.dataset.train]
    answers = record(WEEK, "s1")["answer"]
    assert int(answers[0]) == len(y)
    assert float(answers[1]) == pytest.approx(np.mean((KNN(1).fit(x, y).predict(x) - y) ** 2), 1e-3)


@given(st.text("abz019-", min_size=1, max_size=12).filter(lambda text: text.strip("-")))
def test_an_id_is_the_same_however_it_is_typed(typed):
    spellings = [typed.upper(), f" {' '.join(typed)}\u00a0", f"00{typed}", f"\u200b{typed}"]
    assert {student_key(each) for each in spellings} == {student_key(typed)}


@pytest.mark.parametrize("typed", ["", "  ", "-", "9" * 65])
def test_what_is_no_id_is_refused(typed):
    with pytest.raises(InputError, match="Type your student ID"):
        student_key(typed)


def test_a_link_that_shows_the_answers_has_other_rows():
    easier = homework(steps=STEPS, shows=True)
    assert not np.array_equal(easier.study("s1").dataset.y, WEEK.study("s1").dataset.y)


@pytest.mark.parametrize("cut", [1, 4, 20])
def test_a_link_that_was_cut_short_is_refused(cut):
    with pytest.raises(InputError, match="link is whole"):
        Assignment.of(settings_in(WEEK.address()[:-cut])).source("s1")


def test_a_homework_keeps_the_lecturers_columns_split_and_left_out_rows():
    settings = {"target": "age", "test": "0.5", "without": ",".join(map(str, range(1, 1001)))}
    dataset = homework(**settings).study("s1").dataset
    assert dataset.target.startswith("age") and 12 <= len(dataset.y) <= 21
    assert abs(len(dataset.train) - len(dataset.test)) <= 1


def test_no_result_in_a_file_is_trusted(tmp_path):
    honest, modest, boasting, copied = (record(WEEK, each) for each in ("a", "b", "c", "a"))
    modest["result"] = "wrong"
    boasting.loc[1, "answer"] = "12345"
    boasting.loc[2, ["answer", "result"]] = "", "right"
    copied["student"], copied["link"] = "d", WEEK.address("d")
    for name, frame in zip("abcd", [honest, modest, boasting, copied], strict=True):
        hand_in(tmp_path, f"{name}/record.csv", frame)
    book, printed = run(tmp_path)
    assert list(book["student"]) == list("abcd") and set(book["out of"]) == {"7"}
    assert list(book["right"][:3]) == ["7", "7", "5"] and int(book["right"].iloc[3]) <= 4
    assert list(book.loc["c/record.csv", ["Q5.1", "Q6.1", "Q6.2"]]) == ["1", "0", ""]
    assert list(book["look at"][:3]) == ["", "", "It calls 6.1 right, but “12345” is wrong."]
    assert "other rows" in book["look at"].iloc[3] and "Look at d/record.csv" in printed


def test_an_answer_counts_on_the_folds_that_it_was_given_on(tmp_path):
    frame = record(WEEK, "a", folds=5)
    assert list(frame["answer"]) != list(record(WEEK, "a")["answer"])
    hand_in(tmp_path, "a.csv", frame)
    assert run(tmp_path)[0].loc["a.csv", "right"] == "7"


@pytest.mark.parametrize(
    ("change", "right", "note"),
    [
        (lambda f: pd.concat([f, f[:1].assign(answer="7")]), "6", "the answer to 5.1"),
        (lambda f: f.assign(folds=["1", *f["folds"][1:]]), "6", "the answer to 5.1"),
        (lambda f: f.assign(answer=["3-Jan", *f["answer"][1:]]), "6", "5.1, “3-Jan”"),
        (lambda f: f.assign(result=["answer shown", *f["result"][1:]]), "6", ""),
        (lambda f: f.assign(code=["k/0", *f["code"][1:]]), "6", "no longer asks 1 question"),
        (lambda f: f[2:], "5", "lacks 2 questions"),
        (lambda f: f.assign(student="b"), "7", "changed to “b”"),
    ],
)
def test_an_edited_record_gets_a_note(change, right, note, tmp_path):
    hand_in(tmp_path, "a.csv", change(record(WEEK, "a")))
    row = run(tmp_path)[0].loc["a.csv"]
    assert row["right"] == right and note in row["look at"]


def test_other_data_and_easier_settings_get_no_mark(tmp_path):
    others = {
        "show is “1”, not “0”": (homework(steps=STEPS, shows=True), "c"),
        "data is “wave”, not “concrete”": (homework("wave", STEPS), "d"),
        "steps is “k”": (homework(steps=["k"]), "e"),
        "practice, not homework": (replace(homework(steps=STEPS), is_homework=False), ""),
    }
    for name, given_as in enumerate([(WEEK, "a"), (WEEK, "b"), *others.values()]):
        hand_in(tmp_path, f"{name}.csv", record(*given_as))
    disguised = record(others["show is “1”, not “0”"][0], "f").assign(link=WEEK.address("f"))
    hand_in(tmp_path, "f.csv", disguised)
    book, printed = run(tmp_path)
    assert "lesson 1 on CONCRETE, without “Show the answer”" in printed
    for name, note in enumerate(others, 2):
        assert book.loc[f"{name}.csv", "right"] == "" and note in book.loc[f"{name}.csv", "look at"]
    assert "other rows" in book.loc["f.csv", "look at"] and int(book.loc["f.csv", "right"]) <= 4
    book, _ = run(tmp_path, "--link", f"https://example.org{homework('wave', STEPS).address()}")
    assert list(book.index[book["right"] != ""]) == ["3.csv"]


def test_two_homeworks_in_equal_numbers_need_the_link(tmp_path):
    hand_in(tmp_path, "a.csv", record(WEEK, "a"))
    hand_in(tmp_path, "b.csv", record(homework(steps=["k"]), "b"))
    result = CliRunner().invoke(main, ["mark", str(tmp_path), "--output", str(tmp_path / "out")])
    assert result.exit_code == 1 and "--link" in result.output


def test_of_one_students_records_the_latest_counts(tmp_path):
    early = record(WEEK, "0ab 12").assign(saved="2020-01-01T00:00:00Z")
    late = record(WEEK, "AB12")
    late.loc[0, ["answer", "result"]] = "1", "wrong"
    hand_in(tmp_path, "z.csv", early)
    hand_in(tmp_path, "late.csv", late)
    book, _ = run(tmp_path)
    assert book[["student", "right"]].to_dict("index") == {
        "late.csv": {"student": "AB12", "right": "6"}
    }
    assert "z.csv (7 right)" in book.loc["late.csv", "look at"]


def in_one_column(frame):
    """As saved by a spreadsheet that expects semicolons, and so never split the lines."""
    lines = to_csv(frame).decode("utf-8-sig").splitlines()
    return to_csv(pd.DataFrame({lines[0]: lines[1:]}), Dialect(";"))


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: to_csv(frame, Dialect(encoding="cp1252")),
        lambda frame: to_csv(
            frame.assign(answer=frame["answer"].str.replace(".", ",")), Dialect(";")
        ),
        lambda frame: to_csv(frame, Dialect("\t", encoding="utf_16")),
        lambda frame: to_csv(frame[::-1][frame.columns[::-1]]),
        lambda frame: to_workbook(frame.map(lambda c: float(c) if str(c).isdigit() else c)),
        in_one_column,
    ],
    ids=["ANSI", "semicolons", "Unicode text", "sorted", "workbook", "one column"],
)
@pytest.mark.parametrize(("typed", "cell"), [("00731", 731), ("123456789012345678", "1.23457E+17")])
def test_a_record_that_a_spreadsheet_saved_again_is_marked_alike(save, typed, cell):
    saved = Record.read("a", save(record(WEEK, typed).assign(student=cell)))
    marked = mark(saved, WEEK)
    assert (saved.student, marked.right, marked.notes) == (typed, 7, [])


def test_students_text_stays_text(tmp_path):
    for name, student in ("=1+1.csv", "=cmd|a"), ("b.csv", "00731"):
        hand_in(tmp_path, name, record(WEEK, student))
    book, _ = run(tmp_path)
    assert book["student"].to_dict() == {"b.csv": "00731", "'=1+1.csv": "'=cmd|a"}
    assert set(book["right"]) == {"7"} and set(book["look at"]) == {""}
    CliRunner().invoke(main, ["mark", str(tmp_path), "--output", str(tmp_path / "book.xlsx")])
    cells = pd.read_excel(tmp_path / "book.xlsx", dtype=object, engine="openpyxl")["student"]
    assert list(cells[:2]) == ["00731", "=cmd|a"]


def test_files_that_cannot_be_read_are_named_and_the_rest_are_marked(tmp_path):
    whole = record(WEEK, "a")
    faulty = {
        "essay.pdf": b"%PDF-1.4\n" + bytes(range(256)),
        "empty.csv": b"",
        "table.csv": b"x,y\n1,2\n",
        "header.csv": to_csv(whole[:0]),
        "cut.csv": to_csv(whole)[:300],
        "later.csv": to_csv(whole.assign(format=3)),
        "nobody.csv": to_csv(whole.assign(link=WEEK.address())),
    }
    for name, data in faulty.items() | {("a.csv", to_csv(whole)), (".DS_Store", b"")}:
        (tmp_path / name).write_bytes(data)
    run(tmp_path)
    book, printed = run(tmp_path)  # the first gradebook is now in the folder
    assert list(book.index) == ["a.csv", *sorted(faulty)] and book.loc["a.csv", "right"] == "7"
    assert all(f"Cannot read {name}: " in printed for name in faulty)


def test_the_gradebook_never_replaces_a_record(tmp_path):
    hand_in(tmp_path, "a.csv", record(WEEK, "a"))
    result = CliRunner().invoke(main, ["mark", str(tmp_path), "--output", str(tmp_path / "a.csv")])
    assert result.exit_code == 1 and read_record((tmp_path / "a.csv").read_bytes())


@pytest.mark.slow
def test_many_records_are_marked_in_parallel_as_one_at_a_time():
    assignment = homework("wave", ["k"])
    frames = [record(assignment, f"s{n}").assign(answer=str(90 + n % 3)) for n in range(40)]
    records = [Record.read(str(n), to_csv(frame)) for n, frame in enumerate(frames)]
    assert list(mark_all(records, assignment)) == [mark(each, assignment) for each in records]


def test_a_right_answer_outlasts_everything_and_a_shown_one_earns_nothing():
    fresh, sheet = Attempt("code", "question"), Sheet()
    right = fresh.after("1", False, "3").after("2", True, "3")
    assert right.after("9", False, "3") == right and (right.response, right.tries) == ("2", 2)
    sheet.take([right, fresh.after("9", False, "3"), replace(fresh, shown=True, tries=5)])
    sheet.take([Attempt("code", "on other folds").after("9", False, "5")])
    assert sheet.best("code") == right
    assert replace(fresh, shown=True).after("2", True, "3").result == "answer shown"


def test_the_fingerprint_follows_the_contents_and_not_the_file(tmp_path, monkeypatch):
    def now(**settings):
        return fingerprint(Assignment.of({"data": "lab", **settings}).study())

    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    table = pd.read_csv(APP_FOLDER / "sample_data" / "motorcycle.csv")
    table.to_csv(tmp_path / "lab.csv", index=False)
    first = now()
    table.to_csv(tmp_path / "lab.csv", index=False, sep=";", lineterminator="\r\n")
    assert now() == first != now(seed="1")
    assert fingerprint(Assignment.of({"data": "lab"}).study().without_test_rows()) == first
    table.iloc[7, 1] += 0.1
    table.to_csv(tmp_path / "lab.csv", index=False)
    assert now() != first


def test_a_downloaded_record_of_format_1_is_marked(tmp_path):
    shutil.copy(HERE / "record_format_1.csv", tmp_path)
    row = run(tmp_path)[0].iloc[0]
    answered = {name: point for name, point in row.filter(like="Q").items() if point}
    assert answered == {"Q5.1": "1", "Q6.1": "0", "Q6.2": "0", "Q9.1": "1"}
    assert row["look at"] == "This older record does not say which seed and split it was made on."


def test_a_downloaded_record_of_format_2_is_marked(tmp_path):
    """This also holds the draw of the rows, their fingerprint and the questions' codes still."""
    shutil.copy(HERE / "record_format_2.csv", tmp_path)
    row = run(tmp_path)[0].iloc[0]
    assert list(row[["student", "right", "out of", "look at"]]) == ["00731", "24", "24", ""]


def test_a_tabs_answers_of_format_1_open_whole_on_their_own_split():
    def opened(**settings):
        own = Assignment.of({"data": "concrete", **settings}).study()
        text = (HERE / "browser_format_1.json").read_text(encoding="utf-8")
        attempts = from_first_format(text, own, {1: read_lesson(lesson_files()[1])})
        return [(each.response, each.result, each.tries, each.folds) for each in attempts]

    unsolved = [("1", "answer shown", 1, ""), ("4", "wrong", 1, "")]
    assert opened() == [("824", "right", 2, ""), *unsolved, ("7", "right", 1, "5")]
    assert opened(test="0.5") == unsolved and opened(data="wave") == []
