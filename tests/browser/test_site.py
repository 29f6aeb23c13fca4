"""The static site and exported pages. One file, since the site takes a minute to build."""

import contextlib
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from regress_core import InputError
from regress_lab.charts.scene import row_at
from regress_lab.cli import main
from regress_lab.lessons.checking import REFUSALS, Exact, Measure
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.player.packing import pack
from regress_lab.tables.samples import BUILT_IN
from tests.browser import webkit
from tests.browser.driving import CHROMIUM, PHONE, drawing, grab, settle, upload, visit
from tests.browser.studying import complete, respond, skip_the_guess, words

TRACES = """plots => plots.flatMap(plot => plot._fullData).map(trace =>
    [trace.name, ...[...trace.x ?? [], ...trace.y ?? []].map(value => value?.toPrecision(5))])"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def folder(tmp_path_factory, data_file):
    for sample in BUILT_IN.values():
        for file in sample.downloads:
            data_file(file.name)
    root = tmp_path_factory.mktemp("pages")
    run("site", "--output", root / "course")
    return root / "course"


@pytest.fixture(scope="module")
def hosted(folder):
    """Under a sub-path, as on GitHub Pages."""
    with serving(folder.parent) as url:
        yield f"{url}/course/"


def drawn(page, title=None):
    """Wait until the screen has all of its charts."""
    expect(page.locator("h1")).to_have_text(title or re.compile("."))
    charts = page.locator(".chart:visible")
    expect(charts.filter(has=page.locator(".trace, .hm"))).to_have_count(charts.count())
    assert charts.count() and not page.locator("body > .note:visible").count()


def shown(page):
    """All the numbers on a screen, in its words and in its charts."""
    return words(page), page.locator(".js-plotly-plot").evaluate_all(TRACES)


def slide(page, index, share):
    """Drag a range input to a share of its track, and keep hold of it."""
    slider = page.locator("input[type=range]").nth(index)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=3)


@pytest.mark.parametrize("number", [1, 2])
def test_a_student_completes_the_lesson_from_a_folder(number, folder, new_page):
    page = new_page(f"{folder.as_uri()}/")
    page.goto("index.html")
    page.get_by_role("link", name=f"Lesson {number}:").click()
    complete(
        number,
        read_lesson(lesson_files()[number]),
        page,
        lambda index: page.locator(".exercise").nth(index - 1),
        lambda: page.get_by_role("button", name="Next:").click(),
    )
    page.reload()
    expect(page.get_by_text("Right.").first).to_be_visible()


@pytest.mark.parametrize("number", [1, 2])
def test_every_step_has_the_numbers_of_the_app(number, hosted, page, new_page):
    static, lesson = new_page(hosted), read_lesson(lesson_files()[number])
    static.goto(f"lesson-{number}.html")
    visit(page, f"/lessons?lesson={number}&data={lesson.data}")
    for step in lesson.steps:
        drawn(static, step.title)
        for each in static, page:
            skip_the_guess(each)
        settle(page)
        assert shown(static) == shown(page), step.id
        numbers = partial(re.findall, r"\d+\.\d+")
        in_the_app = numbers(page.get_by_test_id("stMain").inner_text())
        prose = " ".join(static.locator("main :is(p, td):visible").all_inner_texts())
        assert {*numbers(prose)} <= {*in_the_app}, step.id
        if step != lesson.steps[-1]:
            static.get_by_role("button", name="Next:").click()
            page.locator(".st-key-turn_top_on button:visible").click()
            expect(page.locator("h1")).not_to_have_text(step.title)
            settle(page)


def test_the_explorers_controls_and_sliders_give_the_apps_screen(hosted, page, new_page):
    static = new_page(hosted)
    static.goto("lwr.html")
    static.get_by_label("Dataset").select_option("Motorcycle")
    expect(static.locator(".heading")).to_contain_text("Motorcycle")
    static.locator("summary", has_text="Options").click()
    static.get_by_text("Parabola").click()
    expect(static.get_by_label("Parabola")).to_be_focused()
    drawn(static)
    static.locator("h1").click()
    for index, key in enumerate(["tau", "query"]):
        before = words(static), drawing(static)
        slide(static, index, 0.7)
        assert words(static) != before[0] and drawing(static) != before[1]
        static.mouse.up()
        expect(static).to_have_url(re.compile(f"{key}="))
    settings, screen = static.url.partition("?")[2], shown(static)
    visit(page, f"/lwr?{settings}")
    assert "degree=2" in settings and shown(page) == screen
    static.reload()
    drawn(static)
    assert shown(static) == screen
    static.get_by_text("A gallery").click()
    expect(static.locator(".js-plotly-plot")).to_have_count(8)
    static.go_back()
    expect(static.locator(".heading")).to_contain_text("CONCRETE")


def test_home_leads_to_a_clear_curve_and_other_data_and_topics_are_a_press_away(hosted, new_page):
    page = new_page(hosted)
    page.goto("index.html")
    page.get_by_role("link", name="Explore k-NN").click()
    expect(page.locator(".heading")).to_contain_text("Motorcycle")
    page.get_by_role("button", name="STOCK").click()
    expect(page.locator(".heading")).to_contain_text("STOCK")
    page.get_by_role("link", name="Validation").click()
    page.get_by_role("button", name="Costs").click()
    drawn(page, "How much should a miss count?")


def test_the_controls_that_exercises_name_are_there(hosted, new_page):
    page = new_page(hosted, **PHONE)
    page.goto("lesson-1.html?step=costs")
    page.locator("summary", has_text="Options").click()
    page.get_by_role("combobox", name="Error").select_option("absolute")
    expect(page.locator(".ytitle").last).to_have_text("mean absolute error")
    page.goto("lesson-1.html?step=neighbours&k=20&variable=company+3")
    page.get_by_role("button", name="Set the sliders").click()
    expect(page.get_by_text("nearest 3 rows")).to_be_in_viewport()
    prediction = re.search(r"predicts (\S+):", words(page)[0])[1]
    respond(page.locator(".exercise"), prediction, right=True)
    expect(page.get_by_text("Right.")).to_be_visible()
    page.goto("lesson-2.html?step=outlier")
    for label, ending in ("LWR", "lwr"), ("Robust fit", "lwr&robust=1"), ("Robust fit", "lwr"):
        page.locator("label", has_text=label).tap()
        expect(page).to_have_url(re.compile(f"method={ending}$"))
        expect(page.get_by_role("switch")).to_be_checked(checked="robust" in ending)


def test_a_phones_tabs_keep_one_record_with_the_answers_of_format_1(hosted, new_page):
    first = new_page(hosted, **PHONE)
    question = "On STOCK, which k is sure to give the same predictions as the baseline?"
    old = {"question": question, "response": "380", "right": True, "tries": 1, "shown": False}
    name = "regress-lab answers /course/lesson-1.html STOCK  1"  # with no seed
    first.add_init_script(f"sessionStorage[{name!r}] = {json.dumps({'1/k/1': old})!r}")
    first.goto("lesson-1.html?step=4")
    first.get_by_role("button", name="No", exact=True).tap()
    for option, reply in ("Only the line", "Right."), ("Both", "Your right answer"):
        first.get_by_label(option).tap()
        first.get_by_role("button", name="Check").tap()
        expect(first.get_by_text(reply)).to_be_visible()
    second = first.context.new_page()
    second.goto(first.url)
    for text in "Your guess: No", "2 of 24 right":
        expect(second.get_by_text(text)).to_be_visible()


def test_a_link_hears_of_what_only_the_app_can_show(hosted, new_page):
    page = new_page(hosted)
    page.goto("knn.html?data=stock&k=5&weights=uniform&second=2")
    expect(page.locator("#lacking")).to_have_text(re.compile("link: second=2$"))
    expect(page.locator("input[type=range]").first).to_have_value("5")
    page.goto("validation.html?topic=bias&bias_k=4")
    page.locator("label", has_text="LWR").click()  # its slider is another, and that needs no notice
    expect(page).to_have_url(re.compile("topic=bias&method=lwr$"))
    drawn(page)


def test_the_page_judges_a_response_as_python_does(hosted, new_page):
    page = new_page(hosted)
    page.goto("lesson-2.html")
    responses = """1.797|1,797|1,8|MSE = 1.7967|≈1.8|2|1.7|.14|0,135|1.35e-1|13.5%|13,5 %|−0,13
        |-0.127|1,234,568|1.234.568|1 234 568|1.23E6|1e6|1200|1,200|1.200|k=11|11.0|11.|$43.8
        |43.8 $|４３.８|0|eleven|1.2.3|k =|nan|1 or 2||-|1,2,3"""
    answers = [*map(Measure, [1.7967427, 0.1353353, -0.127186, 1234567.8, 43.799267]), Exact(1200)]
    for answer in *answers, Exact(9, (9, 11)), Measure(3e-29, 1e-12):
        for response in (each.strip() for each in responses.split("|")):
            try:
                verdict = "right" if answer.accepts(response) else "wrong"
            except InputError as refusal:
                verdict = next(name for name, text in REFUSALS.items() if text == str(refusal))
            judged = page.evaluate("given => judge(...given)", [response, answer.accepted])
            assert judged == verdict, (answer, response)


def test_the_page_reads_back_what_python_packs(hosted, new_page, rng):
    page = new_page(hosted)
    page.goto("lesson-2.html")
    wave = rng.normal(size=(3, 4, 5))
    tables = [wave, 2e9 + wave, 1e-200 * wave, 1e200 * wave, np.where(wave > 1, np.nan, wave)]
    tables += [rng.integers(0, np.iinfo(kind).max, (3, 1, 5), kind) for kind in ("u1", "u2", "u4")]
    read = "async bytes => (await unpack(Uint8Array.from(bytes))).tables.map(t => t([7, 2]))"
    *rows, empty = page.evaluate(read, list(pack({"tables": [*tables, np.empty((3, 1, 0))]})))
    assert empty == []
    for table, row in zip(tables, rows, strict=True):
        spread = np.nanmax(table) - np.nanmin(table) if table.dtype == float else 0
        np.testing.assert_allclose(row, row_at(table, (7, 2)), 0, 1e-7 * spread)


@pytest.mark.parametrize("where", ["site", "app"])
def test_a_lesson_works_in_a_frame_on_another_site_with_storage_blocked(
    where, hosted, site, browser, tmp_path
):
    step = (
        f"{hosted}lesson-1.html?" if where == "site" else f"{site}/lessons?data=stock&embed=true&"
    )
    (tmp_path / "index.html").write_text(f'<iframe src="{step}step=k" width=1200 height=1600>')
    preferences = tmp_path / "profile" / "Default" / "Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text('{"profile": {"default_content_setting_values": {"cookies": 2}}}')
    launch = partial(browser.browser_type.launch_persistent_context, executable_path=CHROMIUM)
    with serving(tmp_path) as url, launch(tmp_path / "profile") as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(url.replace("127.0.0.1", "localhost"))
        frame = page.frames[1]
        respond(frame.locator(".exercise, .st-key-exercise_1"), "380", right=True)
        expect(frame.get_by_text("1 of 24 right")).to_be_visible()
        frame.locator("input[type=range]").first.press("ArrowRight")
        frame.wait_for_url("**k=2*")
        frame.get_by_role("button", name="Next:").click()
        expect(frame.locator("h1")).to_have_text("The smallest k, and ties")
        expect(frame.get_by_text("1 of 24 right")).to_be_visible()
        assert frame.evaluate("(() => { try { sessionStorage } catch { return true } })()")
        assert not faults and "sessionStorage" not in frame.locator("body").inner_text()


@pytest.mark.parametrize(
    "link", ["index.html", "knn.html", "validation.html", "lesson-1.html?step=weights"]
)
def test_nothing_overflows_a_phone(link, hosted, new_page):
    page = new_page(hosted, **PHONE)
    page.goto(link)
    drawn(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    "link",
    ["/?home_k=3", "/knn?k=5", "/lwr?tau=0.37&query=300", "/lwr?second=age", "/lessons?step=16"],
)
def test_an_exported_page_fits_a_slide_and_a_phone_and_moves(link, new_page, tmp_path):
    run("export", link, "--output", file := tmp_path / "slide.html")
    for screen in {"viewport": {"width": 900, "height": 600}}, PHONE:
        page = new_page(file.as_uri(), offline=True, **screen)
        page.goto(file.as_uri())
        drawn(page)
        size = page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert size[0] == screen["viewport"]["width"] and (screen is PHONE or size[1] <= 600)
        before = words(page), drawing(page)
        page.locator("input[type=range]").first.press("ArrowRight")
        assert words(page) != before[0] and drawing(page) != before[1]


def test_share_exports_the_screen_of_an_upload_with_its_names_as_text(page, new_page, tmp_path):
    name = "</script><img src=x> {prediction} $a$ *b*"
    rows = "".join(f"{i % 17}.5,{i % 5},{i * i % 23}\n" for i in range(60))
    visit(page, "/data")
    upload(page, ("<b>pay.csv", f"{name},z,y (<i>$)\n{rows}".encode()))
    visit(page, page.url.replace("/data", "/lwr") + "&variable=1&second=2")
    grab(page, page.locator(".st-key-tau"))(0.6)
    page.mouse.up()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("holds rows of your table")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as a page").click()
    download.value.save_as(file := tmp_path / "lwr.html")
    exported = new_page(file.as_uri())
    exported.goto(file.as_uri())
    drawn(exported)
    assert shown(exported) == shown(page)
    assert f"on {name} and" in words(exported)[0] and "<i>$" in words(exported)[1]
    assert f"Variable: {name}" in exported.locator(".heading").inner_text()
    assert not exported.locator("main :is(img, b, i, em, .math)").count()


@pytest.mark.skipif(
    not webkit.IS_INSTALLED, reason="needs WebKit: run `apt-get install webkit2gtk-driver xvfb`"
)
@pytest.mark.parametrize("where", ["site", "app"])
def test_in_webkit_a_drag_moves_everything_and_an_answer_is_checked(where, hosted, site, tmp_path):
    url, thumb, answer = {
        "site": (f"{hosted}lesson-1.html?", "input[type=range]", ".exercise input"),
        "app": (
            f"{site}/lessons?data=stock&",
            ".st-key-k div:has(> div > input)",
            ".st-key-exercise_1 input",
        ),
    }[where]
    curve = "document.querySelector('.js-plotly-plot .js-line').getAttribute('d')"
    numbers = "document.querySelector('.live-readouts').innerText"
    with webkit.webkit(tmp_path) as browser:
        browser.visit(f"{url}step=ties")
        browser.value("document.querySelector('.js-plotly-plot').dataset.playing")
        browser.click(".st-key-guess_awaited button")
        browser.value("!document.querySelector('.st-key-guess_awaited')")
        assert "1.797" in browser.value(numbers)
        before = browser.value(curve)
        browser.value(f"!document.querySelector('{thumb}').scrollIntoView({{block: 'center'}})")
        with browser.dragging(thumb, 80):
            browser.value(f"{curve} !== '{before}' && !{numbers}.includes('1.797')")
            browser.value("location.search.includes('k=')")
        browser.type(answer, "1,8\ue007")
        browser.value("document.body.innerText.includes('1 of 24 right')")
