"""What a student does in a lesson, the same in the app and on the site."""

import csv
import re

from click.testing import CliRunner
from playwright.sync_api import expect

from regress_lab.cli import main
from regress_lab.report.gradebook import Record, mark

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


def skip_the_guess(page):
    page.get_by_role("button", name="Skip").click()
    expect(page.get_by_text("What it shows.")).to_be_visible()


def respond(exercise, response, *, right):
    exercise.locator("input").first.wait_for(state="attached")
    if exercise.get_by_role("textbox").count():
        exercise.get_by_role("textbox").fill(response if right else "-12345")
        exercise.get_by_role("textbox").press("Enter")
        return
    options = exercise.get_by_role("radiogroup").locator("label")
    texts = [text.strip() for text in options.all_inner_texts()]
    options.nth(texts.index(response) - (not right)).click()
    exercise.get_by_role("button", name="Check").click()


def complete(number, lesson, page, exercise_at, turn):
    """Answer every exercise, wrong first and then right, and check the record that results."""
    printed = CliRunner().invoke(main, ["answers", str(number)]).output
    key = iter(re.findall(r"Answer: (.*?)(?: \(tied.*)?$", printed, re.MULTILINE))
    typed = []
    for step in lesson.steps:
        expect(page.locator("h1")).to_have_text(step.title)
        expect(page.locator("h1")).to_be_in_viewport()
        expect(page.get_by_text("What it shows.")).to_be_hidden()
        if step.guesses:
            page.get_by_role("button", name=step.guesses[-1], exact=True).click()
        else:
            page.get_by_placeholder("Your guess").fill("No idea")
            page.get_by_placeholder("Your guess").press("Enter")
        expect(page.get_by_text("What it shows.")).to_be_visible()
        expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=0.9)
        expect(exercise_at(1).get_by_role("button", name="Check")).to_be_in_viewport()
        assert not page.locator(".katex-error, .st-key-notices .stAlert").count()
        for index in range(1, len(step.exercises) + 1):
            exercise = exercise_at(index)
            typed.append(PUBLISHED.get((number, step.id, index), next(key)))
            respond(exercise, typed[-1], right=False)
            expect(exercise.get_by_text("Not yet.")).to_be_visible()
            respond(exercise, typed[-1], right=True)
            expect(exercise.get_by_text("Right.")).to_be_visible()
        if step != lesson.steps[-1]:
            turn()

    expect(page.get_by_text(f"{len(typed)} of {len(typed)} right")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    asked = re.findall(r"^ {3}(\d+)\.(\d+) (.*)$", printed, re.MULTILINE)
    data, titles = re.search("answers on (.*),", printed)[1], [step.title for step in lesson.steps]
    assert [row[:9] for row in csv.reader(lines)] == [
        ["dataset", "lesson", "step", "title", "exercise", "question", "answer", "result", "tries"],
        *(
            [data, str(number), step, titles[int(step) - 1], index, text, response, "right", "2"]
            for (step, index, text), response in zip(asked, typed, strict=True)
        ),
    ]
    guesses = {row["title"]: row["guess"] for row in csv.DictReader(lines)}
    assert guesses == {step.title: (step.guesses or ["No idea"])[-1] for step in lesson.steps}
    record = Record.read("answers.csv", download.value.path().read_bytes())
    marked = mark(record, record.assignment)
    assert (marked.right, marked.notes) == (len(typed), [])


def words(page):
    """The numbers and sentences that follow the sliders."""
    return page.locator("[data-text]:visible").all_inner_texts()
