"""The Dockerfile and the Compose file, as far as they can be checked without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from regress_lab.locations import APP_FOLDER
from regress_lab.tables.samples import BUILT_IN
from tests.browser import driving
from tests.deploy.cluster import DEPLOY

DOCKERFILE = (DEPLOY / "Dockerfile").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "hadolint --failure-threshold style Dockerfile",
        "check-jsonschema --builtin-schema vendor.compose-spec compose.yaml",
    ],
)
def test_the_linter_finds_nothing(command):
    linter, *arguments = command.split()
    subprocess.run(
        [Path(sysconfig.get_path("scripts"), linter), *arguments], cwd=DEPLOY, check=True
    )


def test_the_image_ends_as_a_user_other_than_root():
    assert int(re.findall(r"^USER (.+)", DOCKERFILE, re.MULTILINE)[-1]) > 0


def test_the_proxy_lets_through_the_largest_upload_and_little_more():
    app = re.search(r'REGRESS_LAB_MAX_MB: "(\d+)"', (DEPLOY / "compose.yaml").read_text())
    proxy = re.search(r"client_max_body_size (\d+)m", (DEPLOY / "nginx.conf").read_text())
    assert int(proxy[1]) == int(app[1]) + 1


def test_the_images_commands_work_on_the_files_that_it_copies(tmp_path, data_file):
    for sample in BUILT_IN.values():
        for file in sample.downloads:
            data_file(file.name)
    for name in re.findall(r"^!(.+)", (APP_FOLDER / ".dockerignore").read_text(), re.MULTILINE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        copy = shutil.copytree if (APP_FOLDER / name).is_dir() else shutil.copy
        copy(APP_FOLDER / name, tmp_path / name)
    code, arguments = re.search(r'RUN python -c "(.+)" (.+) \\', DOCKERFILE).groups()
    subprocess.run([sys.executable, "-c", code, *arguments.split()], cwd=tmp_path, check=True)

    health, start = map(json.loads, re.findall(r"CMD (\[.+\])", DOCKERFILE))
    with driving.server((sys.executable, "-m", *start), cwd=tmp_path) as (url, _):
        check = [sys.executable, "-c", health[-1].replace("http://127.0.0.1:8501", url)]
        dead_proxy = {"http_proxy": f"http://127.0.0.1:{driving.free_port()}", "no_proxy": ""}
        subprocess.run(check, check=True, env=os.environ | dead_proxy)
    assert subprocess.run(check, capture_output=True).returncode == 1
