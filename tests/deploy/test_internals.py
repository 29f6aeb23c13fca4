import asyncio
import subprocess
import sys
from urllib.parse import urlsplit

from benchmarks.student import Student
from regress_lab.locations import APP_FOLDER
from tests.browser import driving
from tests.deploy.threads import apart

ROOM = "regress_lab/ui/server/internals.py"


def test_streamlits_private_parts_are_used_in_one_file():
    banned = ", ".join(f'"streamlit.{name}".msg = ""' for name in ("runtime", "config", "proto"))
    command = [sys.executable, "-m", "ruff", "check", "--select", "SLF001,TID251"]
    options = ["--config", f"lint.flake8-tidy-imports.banned-api = {{{banned}}}"]
    places = ["--output-format", "concise", "--quiet", "app.py", "pages", "regress_lab/ui"]
    found = subprocess.run(
        command + options + places, cwd=APP_FOLDER, capture_output=True, text=True
    )
    assert {line.split(":")[0] for line in found.stdout.splitlines()} == {ROOM}


SLOW_APP = """
import pathlib, time
import streamlit as st
from regress_lab.ui.server.lifespan import lifespan

def main():
    st.session_state.cleared = None
    st.markdown(str([st.selectbox(key, [1, 2], key=key) for key in ("cleared", "new")]))
    st.markdown(" ".join(sorted(st.session_state)))
    while not pathlib.Path(__file__).with_name("go on").exists():
        time.sleep(0.02)
    st.markdown("end")

app = st.App(main, lifespan=lifespan)
"""


def test_a_slow_run_shows_its_start_meanwhile_and_widgets_find_their_state(tmp_path):
    async def watch(port):
        async with Student(port) as student:
            run = asyncio.create_task(student.open("/"))
            while "cleared" not in student.text() and not run.done():
                await asyncio.sleep(0.02)
            (tmp_path / "go on").touch()
            await run
            return student.text()

    (tmp_path / "slow.py").write_text(SLOW_APP)
    with driving.server((sys.executable, "-m", "streamlit", "run", tmp_path / "slow.py")) as (
        url,
        _,
    ):
        assert apart(asyncio.run, watch(urlsplit(url).port)) == "[None, 1]\ncleared new\nend"
