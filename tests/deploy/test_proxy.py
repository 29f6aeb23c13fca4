"""deploy/nginx.conf, in front of two real app processes."""

import asyncio
import re
import select
import socket
import time
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from playwright.sync_api import sync_playwright

from benchmarks.student import Student
from tests.browser import driving
from tests.deploy.cluster import NGINX, cluster, nginx
from tests.deploy.threads import apart

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx: run `apt-get install nginx-light`")


@pytest.fixture(scope="module")
def proxy():
    with cluster(REGRESS_LAB_MAX_MB="25") as (url, replicas):
        yield url, replicas


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def table(column, rows):
    return f"{column},y\n".encode() + b"".join(b"%d.5,%d\n" % (i, i * i % 7) for i in range(rows))


def websockets_of(replica):
    """Nothing else stays connected: nginx closes every other request."""
    connections = psutil.Process(replica[1].pid).net_connections("tcp")
    return sum(connection.status == psutil.CONN_ESTABLISHED for connection in connections)


def test_the_first_answer_sets_the_cookie_and_later_ones_keep_it(proxy, http):
    assert "replica" in http.get(f"{proxy[0]}/knn").cookies
    assert "replica" not in http.get(f"{proxy[0]}/_stcore/health").cookies


def test_static_files_are_compressed_and_cached(proxy, http):
    (script,) = re.findall(r'<script[^>]* src="\.(/static/[^"]+)"', http.get(proxy[0]).text)
    http.get(proxy[0] + script)
    again = http.get(proxy[0] + script)
    assert again.content == http.get(proxy[1][0][0] + script).content
    assert (again.headers["Content-Encoding"], again.headers["X-Cache"]) == ("gzip", "HIT")
    assert "immutable" in again.headers["Cache-Control"]


def test_visitors_spread_over_the_replicas_and_each_gets_their_own_upload(proxy):
    async def visit(rows, together):
        async with Student(urlsplit(proxy[0]).port) as student:
            await student.open("/data?data=sine")
            await student.upload("data.csv", table("x", rows))
            busy = [websockets_of(replica) > 0 for replica in proxy[1]]
            await together.wait()
            return int(student.metric("Rows")), busy

    async def everyone(sizes):
        together = asyncio.Barrier(len(sizes))
        return await asyncio.gather(*(visit(rows, together) for rows in sizes))

    sizes = range(20, 44)  # the chance that all 24 land on one replica is 1 in 8 million
    assert apart(asyncio.run, everyone(sizes)) == [(rows, [True, True]) for rows in sizes]


def test_the_proxy_refuses_an_upload_past_the_limit(proxy, http):
    refusal = http.put(f"{proxy[0]}/_stcore/upload_file/a/b", data=bytes(27 << 20))
    assert refusal.status_code == 413 and "nginx" in refusal.text


def test_a_cookie_leads_to_no_machine_but_a_replica(proxy, http):
    """The host is number 1 of the network, and may have an app of its own on the same port."""
    with socket.create_server(("127.0.0.1", urlsplit(proxy[1][0][0]).port)) as host:
        for cookie in "1", "01", "127.0.0.1", "0123456789abcdef":
            http.cookies.clear()
            answer = http.get(f"{proxy[0]}/_stcore/health", cookies={"replica": cookie}, timeout=60)
            assert answer.cookies["replica"] in ("2", "3")
        assert not select.select([host], [], [], 0)[0]


def test_replicas_that_start_after_the_proxy_are_found(proxy, http):
    def wait_for(wanted):
        for _ in range(1200):
            http.cookies.clear()
            if http.get(f"{url}/_stcore/health").cookies.get("replica") == wanted:
                return
            time.sleep(0.05)
        pytest.fail(f"replica {wanted} never answered")

    running = []
    with nginx(urlsplit(proxy[1][0][0]).port, lambda: running) as url:
        assert http.get(f"{url}/_stcore/health").status_code == 502
        for last in "2", "3":
            running.append(f"127.0.0.{last}")
            wait_for(last)


def in_chromium(steps):
    def run():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=driving.CHROMIUM)

            def new_page(url):
                page = browser.new_page(base_url=url)
                page.set_default_timeout(90_000)
                return page

            steps(new_page)

    if not driving.CHROMIUM:
        pytest.skip("needs Chromium: run `apt-get install chromium`")
    apart(run)


def test_shares_link_names_the_proxy_and_gives_the_same_screen(proxy):
    def share(new_page):
        teacher, student = new_page(proxy[0]), new_page(proxy[0])
        driving.visit(teacher, "/knn?data=motorcycle&seed=3")
        driving.grab(teacher, teacher.locator(".st-key-k"))(0.3)
        teacher.mouse.up()
        driving.settle(teacher)
        screen = driving.text_of(teacher), driving.drawing(teacher)
        teacher.get_by_role("button", name="Share").click()
        link = teacher.get_by_role("dialog").locator("code").first.inner_text()
        assert link.startswith(f"{proxy[0]}/knn?") and "k=" in link and "seed=3" in link
        driving.visit(student, link)
        assert (driving.text_of(student), driving.drawing(student)) == screen

    in_chromium(share)


def test_a_student_outlives_their_replica_without_a_reload():
    with cluster() as (url, replicas):
        in_chromium(lambda new_page: outlive_a_replica(new_page(url), replicas))


def outlive_a_replica(page, replicas):
    driving.visit(page, "/knn?data=concrete&seed=3")
    driving.grab(page, page.locator(".st-key-k"))(0.3)
    page.mouse.up()
    driving.settle(page)
    before = page.url, driving.text_of(page)
    page.evaluate("window.neverReloaded = true")

    ((own_url, own),) = filter(websockets_of, replicas)
    with page.expect_websocket():
        own.kill()
        own.wait()
    page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    driving.settle(page)
    assert (page.url, driving.text_of(page)) == before

    # The replica comes back, as Docker would have it, and must not take the student's files.
    place = urlsplit(own_url)
    with driving.server(port=place.port, STREAMLIT_SERVER_ADDRESS=place.hostname):
        driving.go_to(page, "Data")
        driving.upload(page, ("data.csv", table("pears", 30)))
        driving.go_to(page, "k-NN")
        assert b",29.5," in driving.download(page, "csv_fit")
        assert page.evaluate("window.neverReloaded")
        page.reload()
        page.get_by_text("data.csv: 24 training rows").wait_for()
