"""The load benchmark's students, a few at a time, on a server that reports on itself."""

import asyncio
import json
import re
import sys
import time
from urllib.parse import urlsplit

import pytest
import requests

from benchmarks.classroom import SCREENS, classroom
from benchmarks.load import table
from benchmarks.student import Student
from tests.browser import driving
from tests.deploy.threads import apart

# Runs the app under a low limit on open files, and keeps writing down what it holds.
WATCHED = """
import collections, json, os, pathlib, resource, sys, threading, time
from streamlit.web.cli import main
from regress_lab.studies.cache import SHARED
from regress_lab.ui.visitor.files import UPLOADS

resource.setrlimit(resource.RLIMIT_NOFILE, (128, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
computed, get = collections.Counter(), SHARED.get
SHARED.get = lambda key, work, *rest: get(key, lambda: computed.update([key]) or work(), *rest)

def report(path=pathlib.Path(os.environ["REPORT"])):
    while True:
        state = {"computed": list(computed.values()), "uploads": len(UPLOADS)}
        path.with_suffix(".new").write_text(json.dumps(state))
        path.with_suffix(".new").replace(path)
        time.sleep(0.05)

threading.Thread(target=report, daemon=True).start()
main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its port, and a function that gives its latest report."""
    path = tmp_path_factory.mktemp("load") / "report"
    with driving.server(
        (sys.executable, "-c", WATCHED, "run", "app.py"),
        REPORT=str(path),
        REGRESS_LAB_MEMORY_MB="690",
        REGRESS_LAB_KEEP_MINUTES="0",
        STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1",
    ) as (url, _):
        yield urlsplit(url).port, lambda: json.loads(path.read_text())


def attend(port, size, *screens):
    async def lecture():
        async with classroom(
            port, size, [SCREENS[name] for name in screens], 0, (0.1, 0.2)
        ) as room:
            await asyncio.sleep(0.5)
        return room

    return apart(asyncio.run, lecture())


def visit(port, steps):
    async def session():
        async with Student(port) as student:
            await student.open("/data?data=sine")
            await steps(student)
            return student

    return apart(asyncio.run, session())


def test_a_class_that_arrives_together_gets_the_same_answers_computed_once(server):
    port, report = server
    room = attend(port, 12, "knn", "lwr", "lesson 1")
    assert len(room.seconds(first=True)) == 12 and len(room.texts) == 3
    assert all("CONCRETE" in text for (text,) in room.texts.values())
    assert set(report()["computed"]) == {1}


def test_a_class_can_outgrow_the_inherited_limit_on_open_files(server):
    attend(server[0], 1, "knn")
    assert len(attend(server[0], 36, "knn").seconds(first=True)) == 36


def test_an_upload_is_released_after_its_visitor_leaves_an_idle_server(server):
    port, report = server

    async def explore(student):
        await student.upload("data.csv", table(200, 3))
        for page in "knn", "predict":
            await student.open(f"/{page}")
        assert report()["uploads"] == 1

    visit(port, explore)
    for _ in range(300):
        if not report()["uploads"]:
            break
        time.sleep(0.1)
    assert report()["uploads"] == 0


def test_static_files_come_compressed_and_unchanged(server):
    with requests.Session() as http:
        http.trust_env, origin = False, f"http://127.0.0.1:{server[0]}"
        paths = re.findall(r'"\.(/static/[^"]+)"', http.get(origin).text)
        for path in paths * 2:
            packed, plain = (
                http.get(origin + path, headers={"Accept-Encoding": each}) for each in ("gzip", "")
            )
            assert packed.content == plain.content and "Content-Encoding" not in plain.headers
            assert packed.headers["Content-Encoding"] == "gzip"
            assert packed.headers["Content-Type"] == plain.headers["Content-Type"]
        assert len(paths) > 2
        assert "immutable" not in http.get(f"{origin}/static/js/none.js").headers["Cache-Control"]


def test_the_upload_route_holds_the_limit_of_a_small_host(server):
    with pytest.raises(requests.HTTPError, match="413"):
        visit(server[0], lambda student: student.upload("large.csv", bytes(6 << 20)))


def test_a_class_that_loses_its_network_gets_its_sessions_back():
    async def outage(port):
        students, sessions = [Student(port) for _ in range(140)], []  # Streamlit alone keeps 128
        for _ in range(2):
            for student in students:
                async with student:
                    await student.open("/data?data=upload")
            sessions.append([student.session for student in students])
        return sessions

    with driving.server(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="600") as (url, _):
        before, after = apart(asyncio.run, outage(urlsplit(url).port))
    assert before == after and len(set(before)) == 140
