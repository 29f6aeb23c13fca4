import re

import pytest
from playwright.sync_api import expect

from regress_lab.lessons.content import lesson_files, read_lesson
from tests.browser.driving import drawing, go_to, grab, settle, text_of, visit
from tests.browser.studying import complete, respond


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
