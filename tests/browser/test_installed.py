import subprocess
import sys
import zipfile

import psutil

from regress_lab.locations import APP_FOLDER
from tests.browser.driving import drawing, server, text_of, visit


def test_a_built_wheel_runs_the_dashboard_outside_the_checkout(new_page, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=APP_FOLDER, check=True, capture_output=True)
    packages = tmp_path / "packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {
        "regress_core",
        "regress_lab",
    }

    start = "import regress_lab.cli as c; assert 'packages' in c.__file__; c.main()"
    command = (sys.executable, "-c", start, "app")
    with server(command, cwd=tmp_path, PYTHONPATH=str(packages)) as (url, process):
        page = new_page(url)
        visit(page, "/knn")
        assert "CONCRETE" in text_of(page) and drawing(page)
        visit(page, "/lessons?data=concrete")
        assert "Lesson 1" in text_of(page)
        listening = [
            c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
