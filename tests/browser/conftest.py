import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driving


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        pytest.skip("needs Chromium on PATH: run `apt-get install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=driving.CHROMIUM)


@pytest.fixture(scope="session")
def site(browser):
    with driving.server() as (url, _):
        yield url


@pytest.fixture
def new_page(browser, site):
    """Opens fresh browsers. Each fails its test on a script error or a request to another host."""
    contexts, faults = [], []

    def open_one(base_url=site, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        contexts.append(browser.new_context(base_url=base_url, **options))
        page = contexts[-1].new_page()
        page.add_init_script(driving.NOTE_SOCKETS)
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        own = (base_url, "data:", "blob:")
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
