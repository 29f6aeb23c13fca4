import subprocess
import sys

from regress_lab.locations import APP_FOLDER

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
