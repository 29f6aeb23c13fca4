"""A real server on loopback, and the moves of a visitor in Chromium. Benchmarks use it too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

from regress_lab.locations import APP_FOLDER

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
_START = (sys.executable, "-m", "streamlit", "run", "app.py")
NOTE_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.socket = this; }
}"""
_DRAWN = """() => !document.querySelector('[data-testid=stSkeleton]')
    && [...document.querySelectorAll('.stPlotlyChart')].every(c => c.querySelector('.main-svg'))
    && [...document.querySelectorAll('.js-plotly-plot')]
        .every(plot => !plot.layout?.meta || plot.dataset.playing === plot.layout.meta)"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def server(command=_START, cwd=APP_FOLDER, port=None, **env):
    """Yield the address of a cold server, and its process."""
    port = port or free_port()
    url = f"http://{env.get('STREAMLIT_SERVER_ADDRESS', '127.0.0.1')}:{port}"
    options = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen(
        [*command, *options], cwd=cwd, env=os.environ | env, stdout=subprocess.DEVNULL
    )
    try:
        wait_until_healthy(url)
        yield url, process
    finally:
        process.kill()
        process.wait()


def wait_until_healthy(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        with contextlib.suppress(OSError), direct.open(f"{url}/_stcore/health", timeout=5):
            return
        time.sleep(0.05)
    raise TimeoutError(f"{url} did not start")


def settle(page):
    """Wait until the script has run and every chart is drawn."""
    page.wait_for_selector("[data-testid=stMain] :is(h1, .stAlert)")
    page.wait_for_timeout(350)  # a run that was just asked for has to start first
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_function(_DRAWN)
    assert not page.locator("[data-testid=stException]").all_inner_texts()


def visit(page, link):
    page.goto(link)
    settle(page)


@contextlib.contextmanager
def disconnected(page):
    """The network is gone within the block. Afterwards the page is back, and was not reloaded."""
    page.context.set_offline(True)
    page.evaluate("window.lost = window.socket; window.socket.close()")
    page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    yield
    page.context.set_offline(False)
    page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    settle(page)
    assert page.evaluate("window.lost !== undefined")


def download(page, key):
    with page.expect_download() as started:
        page.locator(f".st-key-{key} button:visible").click()
    return started.value.path().read_bytes()


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    settle(page)


def upload(page, *files):
    """Paths, or (name, bytes) pairs, on the page's first uploader."""
    given = [
        {"name": file[0], "mimeType": "text/csv", "buffer": file[1]}
        if isinstance(file, tuple)
        else file
        for file in files
    ]
    field = page.locator("input[type=file]").first.element_handle()
    field.set_input_files(given)
    page.wait_for_function("field => !field.isConnected", arg=field)  # it empties once read
    settle(page)


def choose(page, key, option):
    page.locator(f".st-key-{key} input").click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def grab(page, slider):
    """Press on a slider's thumb. Returns a function that drags it to a share of the track."""
    slider.scroll_into_view_if_needed()
    track = slider.locator("[role=group] > div").bounding_box()
    thumb = slider.locator("input[type=range]").locator("../..").bounding_box()
    y = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
    page.mouse.down()
    return lambda share: page.mouse.move(track["x"] + share * track["width"], y)


def drawing(page):
    """Everything that the charts draw, as text to compare."""
    return page.evaluate(
        """() => [...document.querySelectorAll('.js-plotly-plot .cartesianlayer :is(path, image)')]
            .map(e => e.getAttribute('d') + e.getAttribute('transform') + e.href?.baseVal).join()"""
    )


def text_of(page):
    return page.get_by_test_id("stMain").inner_text().replace("\u00a0", " ")
