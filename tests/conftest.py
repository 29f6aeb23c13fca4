import os
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import settings

from regress_lab.tables.samples import BUILT_IN

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that a test can ask for, so there a skip is a failure."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def data_file():
    """Find a file that the project does not ship, or skip."""

    def find(name):
        path = Path(os.environ.get("REGRESS_LAB_DATA", "")) / name
        if not path.exists():
            pytest.skip(f"needs {name} in REGRESS_LAB_DATA: run `regress-lab samples --download`")
        return path

    return find


@pytest.fixture
def needs(data_file):
    """Return a link, or skip where it names a sample that would have to be downloaded."""

    def check(link):
        for file in getattr(
            BUILT_IN.get(parse_qs(urlsplit(link).query)["data"][0]), "downloads", ()
        ):
            data_file(file.name)
        return link

    return check
