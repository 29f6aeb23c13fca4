"""The pages in real Chromium: `python -m benchmarks.pages [sliders] [large] [cold]`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from regress_lab.ui.router import PAGES
from tests.browser import driving

CHART = ".js-plotly-plot .trace"
# Counts the display frames in which the fit's chart differs from the frame before.
COUNT_FRAMES = """() => {
    const plot = document.querySelector('.st-key-fit .js-plotly-plot');
    let changed = false;
    window.frames_shown = 0;
    window.counter?.disconnect();
    window.counter = new MutationObserver(() => changed = true);
    window.counter.observe(plot, {subtree: true, attributes: true});
    const own = window.counter;
    (function tick() {
        if (changed) window.frames_shown++;
        changed = false;
        if (own === window.counter) requestAnimationFrame(tick);
    })();
}"""


def drag_rate(page: Page, key: str, seconds: float = 3) -> float:
    move = driving.grab(page, page.locator(f".st-key-{key}"))
    page.evaluate(COUNT_FRAMES)
    start, step = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        step += 1
        move(0.05 + 0.9 * abs(step % 60 - 30) / 30)
    frames = page.evaluate("window.frames_shown")
    page.mouse.up()
    driving.settle(page)
    return frames / elapsed


def slider_row(name: str, page: Page, knob: str, server: psutil.Process) -> str:
    query = "query" if page.locator(".st-key-query").count() else "row"
    before = sum(server.cpu_times()[:2])
    rates = drag_rate(page, knob), drag_rate(page, query)
    cost = 1000 * (sum(server.cpu_times()[:2]) - before)
    return f"| {name} | {rates[0]:.0f} | {rates[1]:.0f} | {cost:.0f} |"


SLIDER_HEADER = (
    "| Screen | Knob, updates/s | Query, updates/s | Server CPU in both drags, ms |\n"
    "|---|--:|--:|--:|"
)


def new_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(base_url=url, viewport={"width": 1366, "height": 768})
    page.set_default_timeout(600_000)
    return page


def sliders(browser: Browser) -> Iterator[str]:
    yield SLIDER_HEADER
    links = [f"/{p}?data={d}" for d in ("stock", "concrete", "weighted") for p in ("knn", "lwr")]
    links += ["/knn?data=concrete&variable=all", "/lwr?data=concrete&second=age"]
    with driving.server() as (url, process):
        page = new_page(browser, url)
        for link in links:
            driving.visit(page, link)
            knob = "k" if "knn" in link else "tau"
            yield slider_row(f"`{link}`", page, knob, psutil.Process(process.pid))
        page.close()


def write_table(path: Path, rows: int) -> None:
    rng = np.random.default_rng(rows)
    X = np.c_[rng.normal(size=(rows, 4)), rng.lognormal(size=(rows, 2)), rng.random((rows, 2))]
    y = X[:, 0] + np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] / 2 + rng.normal(0, 0.3, rows)
    pd.DataFrame(np.c_[X, y], columns=[*"abcdefgh", "y"]).round(5).to_csv(path, index=False)


def first_chart(page: Page, title: str) -> float:
    """Seconds from the click on a page's name until that page has drawn a chart."""
    page.evaluate("document.querySelectorAll('.js-plotly-plot').forEach(e => e.dataset.old = 1)")
    start = time.perf_counter()
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    page.wait_for_selector(".js-plotly-plot:not([data-old]) .trace", state="attached")
    seconds = time.perf_counter() - start
    driving.settle(page)
    return seconds


def large(browser: Browser) -> Iterator[str]:
    titles = [title for _, title, _ in PAGES.values()]
    titles = [*titles[2:], *titles[:2]]
    yield f"| Rows × 9 | Upload | {' | '.join(titles)} | Peak MB |"
    yield f"|---|{'--:|' * (len(titles) + 2)}"
    dragged = []
    for rows in 100_000, 1_000_000:
        with tempfile.TemporaryDirectory() as folder, driving.server() as (url, process):
            write_table(Path(folder, "large.csv"), rows)
            page = new_page(browser, url)
            driving.visit(page, "/data?data=sine")
            start = time.perf_counter()
            driving.upload(page, Path(folder, "large.csv"))
            seconds = [time.perf_counter() - start]
            for title in titles:
                seconds.append(first_chart(page, title))
                if knob := {"k-NN": "k", "Locally weighted": "tau"}.get(title):
                    name = f"{title}, {rows:,} rows"
                    dragged.append(slider_row(name, page, knob, psutil.Process(process.pid)))
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
            yield f"| {rows:,} | {' | '.join(f'{s:.1f} s' for s in seconds)} | {peak:,.0f} |"
            page.close()
    yield from ["", SLIDER_HEADER, *dragged]


def cold(browser: Browser) -> Iterator[str]:
    start = time.perf_counter()
    with driving.server() as (url, _):
        listening = time.perf_counter() - start
        page = new_page(browser, url)
        page.goto("/")
        page.wait_for_selector(CHART, state="attached")
        drawn = time.perf_counter() - start
        page.close()
    yield f"Cold start: listening after {listening:.1f} s, first chart after {drawn:.1f} s."


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=driving.CHROMIUM)
        for part in sliders, large, cold:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                for line in part(chromium):
                    print(line, flush=True)
                print()
