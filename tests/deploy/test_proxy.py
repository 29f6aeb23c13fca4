"""deploy/nginx.conf, in front of two real app processes."""

import asyncio
import re
import subprocess
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from playwright.sync_api import sync_playwright

from benchmarks.student import Student
from regress_lab.locations import APP_FOLDER
from tests.browser import driving
from tests.deploy.cluster import NGINX, cluster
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


@pytest.mark.skipif(not driving.CHROMIUM, reason="needs Chromium: run `apt-get install chromium`")
def test_a_student_outlives_their_replica_without_a_reload():
    def in_chromium():
        with cluster() as (url, replicas), sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=driving.CHROMIUM).new_page(
                base_url=url
            )
            page.set_default_timeout(90_000)
            outlive_a_replica(page, replicas)

    apart(in_chromium)


def outlive_a_replica(page, replicas):
    driving.visit(page, "/knn?data=concrete&seed=3")
    driving.grab(page, page.locator(".st-key-k"))(0.3)
    page.mouse.up()
    driving.settle(page)
    before = page.url, driving.text_of(page)
    page.evaluate("window.neverReloaded = true")

    ((own_url, own),) = filter(websockets_of, replicas)
    answered = []
    page.on("websocket", lambda socket: socket.on("framereceived", answered.append))
    own.kill()
    for _ in range(900):
        if answered:
            break
        page.wait_for_timeout(100)
    driving.settle(page)
    assert answered and (page.url, driving.text_of(page)) == before

    driving.grab(page, page.locator(".st-key-k"))(0.6)
    page.mouse.up()
    driving.settle(page)
    assert page.url != before[0] and "seed=3" in page.url

    # The replica comes back, as Docker would have it, and must not take the student's files.
    back = subprocess.Popen(own.args, cwd=APP_FOLDER, stdout=subprocess.DEVNULL)
    try:
        driving.wait_until_healthy(own_url)
        driving.go_to(page, "Data")
        driving.upload(page, ("data.csv", table("pears", 30)))
        driving.go_to(page, "k-NN")
        with page.expect_download() as download:
            page.locator(".st-key-csv_fit button").click()
        assert ",29.5," in download.value.path().read_text(encoding="utf-8")
    finally:
        back.kill()
        back.wait()
    assert page.evaluate("window.neverReloaded")
