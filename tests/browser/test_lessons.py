import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from regress_lab.cli import main
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.lessons.record import read_record
from tests.browser.driving import PHONE, download, drawing, go_to, grab, settle, text_of, visit
from tests.browser.studying import complete, respond

CONCRETE = "rows-b626ff34886e62df"  # the fingerprint of its usual split


def press(page, key):
    page.locator(f".st-key-{key} button:visible").click()
    settle(page)


@pytest.mark.parametrize("number", [1, 2])
def test_a_student_completes_the_lesson_wrong_first_then_right(number, page, needs):
    lesson = read_lesson(lesson_files()[number])
    needs("/?data=linear")
    visit(page, needs(f"/lessons?lesson={number}&data={lesson.data}"))
    complete(
        number,
        lesson,
        page,
        lambda index: page.locator(f".st-key-exercise_{index}"),
        lambda: press(page, "turn_bottom_on"),
    )


def score(page, right):
    expect(page.get_by_text(re.compile(rf"^{right} of \d+ right"))).to_be_visible()


def test_all_tabs_of_a_browser_keep_one_record_until_it_is_cleared(new_page):
    first, stranger = new_page(**PHONE), new_page()
    visit(first, "/lessons?data=concrete&step=k")
    first.get_by_role("button", name="Flat").tap()
    expect(first.get_by_text("Your guess: Flat")).to_be_visible()
    respond(first.locator(".st-key-exercise_1"), "824", right=True)
    score(first, 1)
    second = first.context.new_page()  # as after scanning another QR code
    visit(second, "/lessons?data=concrete&step=parametric")
    score(second, 1)
    for option, reply in ("Only the line", "Right."), ("Both", "still counts"):
        second.locator(".st-key-exercise_1 label", has_text=option).last.tap()
        second.get_by_role("button", name="Check").tap()
        expect(second.get_by_text(reply)).to_be_visible()
    score(second, 2)
    score(first, 2)
    first.reload()
    score(first, 2)
    expect(first.locator(".st-key-exercise_1").get_by_role("textbox")).to_have_value("824")
    expect(first.get_by_text("Your guess: Flat")).to_be_visible()
    visit(stranger, first.url)
    score(stranger, 0)

    second.get_by_role("button", name="Clear").tap()
    second.get_by_role("button", name="Clear my answers").tap()
    for page in second, first:
        score(page, 0)
    visit(first, first.url)
    score(first, 0)
    assert not first.evaluate("Object.keys(localStorage).some(key => key.includes('sheet'))")


@pytest.mark.parametrize(
    ("storage", "name", "fixture"),
    [
        ("sessionStorage", "regress-lab answers", "browser_format_1.json"),
        ("localStorage", f"regress-lab sheet {CONCRETE}", "browser_format_2.json"),
    ],
)
def test_answers_that_a_browser_stored_earlier_open_whole(storage, name, fixture, page):
    stored = (Path(__file__).parents[1] / "lessons" / fixture).read_text(encoding="utf-8")
    page.add_init_script(f"{storage}[{json.dumps(name)}] ??= {json.dumps(stored)}")
    visit(page, "/lessons?data=concrete&step=ties")
    score(page, 2)
    expect(page.locator(".st-key-exercise_1")).to_contain_text("The answer: 112.4")
    expect(page.locator(".st-key-exercise_2").get_by_role("radio", name="4")).to_be_checked()
    rows = read_record(download(page, "record .stDownloadButton"))
    assert [(row["answer"], row["result"], row["tries"]) for row in rows if row["answer"]] == [
        ("824", "right", "2"),
        ("1", "answer shown", "1"),
        ("4", "wrong", "1"),
        ("7", "right", "1"),
    ]


def test_a_homework_is_set_done_on_a_phone_and_marked(new_page, tmp_path):
    lecturer, phone = new_page(), new_page(**PHONE)
    visit(lecturer, "/lessons?data=concrete&test=0.3&k=4")
    press(lecturer, "set_homework")
    lecturer.get_by_label("Name").fill("Week 3")
    for step in "6. The smallest k, and ties", "9. Leave one out":
        lecturer.locator(".st-key-homework_steps input").click()
        lecturer.get_by_role("option", name=step).click()
        lecturer.get_by_text("Each student types").click()
        settle(lecturer)
    expect(shown := lecturer.get_by_role("dialog").locator("pre")).to_contain_text("leave-one-out")

    visit(phone, shown.inner_text())
    phone.get_by_label("Your student ID").fill("00 Ab7")
    phone.get_by_role("button", name="Start").tap()
    covered = phone.locator(".st-key-step_covered > *").first
    expect(covered).to_have_css("filter", re.compile("blur"))
    phone.get_by_role("button", name="Yes").tap()
    expect(covered).to_have_css("filter", "none")
    exercise = phone.locator(".st-key-exercise_1")
    respond(exercise, "112.4", right=True)  # right on the rows that everyone has
    expect(exercise.get_by_text("Not yet.")).to_be_visible()
    assert "Show the answer" not in text_of(phone)
    respond(exercise, re.search(r"Train error\D*([\d.]+)", text_of(phone))[1], right=True)
    score(phone, 1)

    phone.get_by_role("button", name="Next:").tap()
    for folds, is_right in ("5", True), ("2", False):
        phone.locator(".st-key-folds button", has_text=re.compile(f"^{folds}$")).tap()
        expect(exercise).to_contain_text(f"{folds} folds")
        settle(phone)
        respond(exercise, re.search(r"chooses k = (\d+)", text_of(phone))[1], right=is_right)
        expect(exercise.get_by_text("Right." if is_right else "Not yet.").first).to_be_visible()
    phone.reload()
    score(phone, 2)
    with phone.expect_download() as started:
        phone.get_by_role("button", name="to hand in").tap()
    assert started.value.suggested_filename == "Week-3-00-Ab7-answers.csv"
    started.value.save_as(tmp_path / "handed in" / "record.csv")

    options = "--link", shown.inner_text(), "--output", str(tmp_path / "book.csv")
    CliRunner().invoke(main, ["mark", str(tmp_path / "handed in"), *options])
    book = (tmp_path / "book.csv").read_text(encoding="utf-8-sig").splitlines()
    assert book[1:] == ["00 Ab7,2,4,record.csv,,1,,1,"]
    phone.get_by_test_id("stExpandSidebarButton").tap()
    phone.get_by_role("button", name="Share").tap()
    expect(phone.get_by_role("dialog").locator("pre")).to_contain_text("homework=")
    assert "Ab7" not in phone.get_by_role("dialog").locator("pre").inner_text()


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
def test_back_does_not_reveal_a_hidden_test_error(device, new_page):
    def use(target):
        target.tap() if device else target.click()
        settle(page)

    def expect_hidden(title):
        expect(page.locator("h1")).to_have_text(title)
        expect(page.get_by_role("button", name="Reveal the test error")).to_be_visible()
        settle(page)
        assert "Test error" not in text_of(page) and "hide=1" in page.url

    page = new_page(**device)
    visit(page, "/knn?data=motorcycle")  # Back will have to load this one again
    visit(page, "/lessons?data=motorcycle&step=k")
    assert "Test error" in text_of(page)
    use(page.locator(".st-key-turn_top_on button"))
    if device:
        use(page.get_by_test_id("stExpandSidebarButton"))
    use(page.get_by_role("button", name="Share"))
    use(page.get_by_text("Hide the test error"))
    page.keyboard.press("Escape")
    if device:
        use(page.get_by_test_id("stSidebarCollapseButton").locator("button"))
    page.go_back()
    expect_hidden("From k = 1 to every row")
    page.go_back()
    expect_hidden("What does k do?")
    use(page.get_by_role("button", name="Reveal the test error"))
    expect(page.get_by_text("Test error").first).to_be_visible()
    visit(page, "/lwr?data=motorcycle")
    page.go_back()
    expect(page.locator("h1")).to_have_text("What does k do?")
    expect(page.get_by_text("Test error").first).to_be_visible()


def test_setting_the_sliders_brings_the_answer_into_view(new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    visit(page, "/lessons?data=concrete&step=neighbours")
    for _ in range(2):
        page.get_by_role("button", name="Set the sliders").click()
        expect(page.get_by_text("It predicts")).to_be_in_viewport()
        settle(page)
        assert "k=3" in page.url


def test_the_address_gives_the_same_step_in_a_fresh_browser(new_page):
    first, second = new_page(), new_page()
    visit(first, "/lessons?data=concrete&step=dimensions")
    press(first, "turn_top_back")
    press(first, "turn_top_on")
    before = drawing(first)
    grab(first, first.locator(".st-key-dimensions"))(0.7)
    first.mouse.up()
    settle(first)
    assert "With 100 variables, the nearest" in text_of(first) and drawing(first) != before
    visit(second, first.url)
    assert (text_of(second), drawing(second)) == (text_of(first), drawing(first))


def test_a_step_shows_nothing_of_the_one_before(new_page):
    """The second has a test curve where the first has none, so the traces shift by one."""
    walked, direct = new_page(), new_page()
    visit(walked, "/lessons?data=sine&lesson=2&step=choosing")
    press(walked, "turn_top_on")
    visit(direct, walked.url)
    assert drawing(walked) == drawing(direct)


def test_another_pages_choices_do_not_hide_the_steps(page):
    visit(page, "/knn?data=concrete&k=30&step=neighbours")
    go_to(page, "Lessons")
    assert page.locator(".st-key-k input").input_value() == "9"


def test_a_phone_needs_no_sideways_scrolling(new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    visit(page, "/lessons?data=concrete&step=all-variables")
    parts = page.locator("[data-testid=stMain], .katex-display")
    assert parts.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]
