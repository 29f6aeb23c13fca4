import csv
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from regress_lab.cli import main
from regress_lab.lessons.content import lesson_files, read_lesson
from tests.browser.driving import drawing, go_to, grab, settle, text_of, visit

# Typed as a student would, and known apart from the code under test. The key gives the rest.
PUBLISHED = {
    (1, "baseline", 1): "43,8",
    (1, "k", 1): "380",
    (1, "ties", 1): "1.8",
    (1, "test-curve", 1): "k = 11",
    (1, "leave-one-out", 1): "21",
    (1, "leave-one-out", 2): "6.96",
    (1, "all-variables", 1): "1",
    (1, "weights", 1): "distance",
    (1, "weights", 2): "uniform",
    (2, "weights", 1): "0,135",
    (2, "local-line", 1): ".299",
    (2, "linear", 1): "1.39e-3",
    (2, "gallery", 2): "0.1",
}
expect.set_options(timeout=60_000)


def press(page, key):
    page.locator(f".st-key-{key} button:visible").click()
    settle(page)


def respond(exercise, response, *, right):
    if exercise.get_by_role("textbox").count():
        exercise.get_by_role("textbox").fill(response if right else "-12345")
        exercise.get_by_role("textbox").press("Enter")
        return
    options = exercise.get_by_role("radiogroup").locator("label")
    texts = [text.strip() for text in options.all_inner_texts()]
    options.nth(texts.index(response) - (not right)).click()
    exercise.get_by_role("button", name="Check").click()


@pytest.mark.parametrize("number", [1, 2])
def test_a_student_completes_the_lesson_wrong_first_then_right(number, page, needs):
    lesson = read_lesson(lesson_files()[number])
    needs("/?data=linear")
    visit(page, needs(f"/lessons?lesson={number}&data={lesson.data}"))
    printed = CliRunner().invoke(main, ["answers", str(number)]).output
    key = iter(re.findall(r"Answer: (.*?)(?: \(tied.*)?$", printed, re.MULTILINE))
    typed = []
    for step in lesson.steps:
        expect(page.locator("h1")).to_have_text(step.title)
        expect(page.locator("h1")).to_be_in_viewport()
        expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=0.5)
        assert not page.locator(".katex-error, .st-key-notices .stAlert").count()
        for index in range(1, len(step.exercises) + 1):
            exercise = page.locator(f".st-key-exercise_{index}")
            typed.append(PUBLISHED.get((number, step.id, index), next(key)))
            respond(exercise, typed[-1], right=False)
            expect(exercise).to_contain_text("Not yet.")
            respond(exercise, typed[-1], right=True)
            expect(exercise).to_contain_text("Right.")
        if step != lesson.steps[-1]:
            press(page, "turn_bottom_on")

    expect(page.get_by_text(f"{len(typed)} of {len(typed)} right")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    lines = Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()
    rows = [(row["answer"], row["result"], row["tries"]) for row in csv.DictReader(lines)]
    assert rows == [(response, "right", "2") for response in typed]


def test_answers_outlast_a_reload_but_stay_in_their_tab(new_page):
    page, other = new_page(), new_page()
    visit(page, "/lessons?data=concrete&step=k")
    respond(page.locator(".st-key-exercise_1"), "824", right=True)
    expect(page.get_by_text(re.compile(r"^1 of \d+ right"))).to_be_visible()
    settle(page)
    for _ in range(2):
        page.reload()
        expect(page.get_by_text(re.compile(r"^1 of \d+ right"))).to_be_visible()
        expect(page.locator(".st-key-exercise_1").get_by_role("textbox")).to_have_value("824")
    visit(other, page.url)
    assert re.search(r"\b0 of \d+ right", text_of(other))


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
    assert "k = 9 " in text_of(page)


def test_a_phone_needs_no_sideways_scrolling(new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    visit(page, "/lessons?data=concrete&step=all-variables")
    parts = page.locator("[data-testid=stMain], .katex-display")
    assert parts.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]
