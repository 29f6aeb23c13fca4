import functools
import hashlib
import http.server
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from regress_core import InputError
from regress_lab.cli import main
from regress_lab.settings import Settings
from regress_lab.settings_file import write_settings
from regress_lab.site.build import Site
from regress_lab.tables import samples
from regress_lab.tables.build import build_dataset
from regress_lab.tables.downloads import Download
from regress_lab.tables.generators import Recipe
from regress_lab.tables.samples import BUILT_IN, Sample, catalogue
from tests.browser.driving import free_port
from tests.pages.visit import figures_of, open_link, rerun, text_of

TABLE = b"x,y\n1.5,2\n2.5,4\n4,5\n"


@pytest.fixture
def outages():
    """The statuses with which the next requests fail."""
    return []


@pytest.fixture
def remote(tmp_path, monkeypatch, outages):
    """A sample whose file is served on loopback, and an empty folder for downloads."""
    (tmp_path / "served.csv").write_bytes(TABLE)
    monkeypatch.setenv("REGRESS_LAB_DATA", str(tmp_path / "cache"))
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_error(outages.pop()) if outages else super().do_GET()

    handler = functools.partial(Handler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        file = Download(url, "served.csv", hashlib.sha256(TABLE).hexdigest())
        yield Sample("Served", "For a test.", downloads=(file,))
        server.shutdown()


def test_a_file_is_downloaded_once(remote, tmp_path):
    assert remote.load().frame["y"].tolist() == [2, 4, 5]
    (tmp_path / "served.csv").unlink()
    assert remote.load().frame["y"].tolist() == [2, 4, 5]


def test_a_changed_file_is_refused_and_not_kept(remote, tmp_path):
    (tmp_path / "served.csv").write_bytes(TABLE + b"5,6\n")
    with pytest.raises(InputError, match="checksum"):
        remote.load()
    assert not list((tmp_path / "cache").iterdir())


def test_a_download_is_tried_again(remote, outages):
    outages += [503, 503]
    assert remote.load().frame["y"].tolist() == [2, 4, 5]


def test_a_class_does_not_repeat_a_failed_download_but_a_saved_file_opens_at_once(remote, outages):
    outages += [503] * 10
    for _ in range(3):
        with pytest.raises(InputError, match="could not be downloaded"):
            remote.load()
    assert len(outages) == 7
    remote.downloads[0].path.write_bytes(TABLE)
    assert len(remote.load().frame) == 3


def test_a_folder_that_cannot_be_written_is_not_blamed_on_the_network(remote, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    with pytest.raises(InputError, match=r"cannot be kept in .*cache.*REGRESS_LAB_DATA"):
        remote.load()


def test_the_command_downloads_ahead_of_a_class(remote, monkeypatch):
    monkeypatch.setattr(samples, "BUILT_IN", {"served": remote})
    assert "to download" in CliRunner().invoke(main, ["samples"]).output
    assert "ready" in CliRunner().invoke(main, ["samples", "--download"]).output
    assert remote.downloads[0].path.read_bytes() == TABLE


def test_with_no_network_the_page_says_which_file_to_put_where(remote, monkeypatch, tmp_path):
    unreachable = replace(remote.downloads[0], folder_url=f"http://127.0.0.1:{free_port()}/")
    monkeypatch.setitem(BUILT_IN, "served", replace(remote, downloads=(unreachable,)))
    app = open_link("/knn?data=served")
    assert f"{unreachable.folder_url}served.csv" in text_of(app)
    assert str(tmp_path / "cache") in text_of(app)
    assert figures_of(rerun(app.selectbox(key="data").set_value("concrete")))


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("concrete", (824, 206, 8)),
        ("stock", (380, 190, 9)),
        ("weighted", (100, 0, 1)),
        ("linear", (100, 0, 1)),
        ("motorcycle", (106, 27, 1)),
        ("sine", (40, 0, 1)),
    ],
)
def test_training_rows_test_rows_and_variables(name, shape, needs):
    needs(f"?data={name}")
    dataset = build_dataset(BUILT_IN[name].load(), BUILT_IN[name].settings)
    assert (len(dataset.train), len(dataset.test), len(dataset.variables)) == shape


def test_generators_are_seeded_and_follow_their_truth():
    sine = BUILT_IN["sine"]
    frame = sine.load().frame
    assert frame.equals(sine.load().frame)
    assert not frame.equals(sine.load(Recipe(40, 0.3, seed=1)).frame)
    disturbed = frame.index[frame["y"] != sine.generator.truth(frame["x"])]
    assert list(disturbed) == list(range(0, 40, 5))


def test_a_course_folder_adds_datasets_with_links(tmp_path, monkeypatch):
    rows = "".join(f"{i * 7 % 13},{i % 5},{i * i % 11}\n" for i in range(20))
    (tmp_path / "Lab Week 3.csv").write_text("dose,age,effect\n" + rows)
    (tmp_path / "Lab Week 3.json").write_text(
        write_settings(Settings(target="age", test_share=0.5))
    )
    (tmp_path / "concrete.csv").write_bytes(TABLE)
    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    assert list(catalogue())[len(BUILT_IN) :] == ["lab-week-3", "course-concrete"]
    app = open_link("/knn?data=lab-week-3&variable=effect")
    assert not app.warning and "10 training rows, 10 test rows" in text_of(app)
    assert figures_of(app)[0]["layout"]["yaxis"]["title"]["text"] == "age"


@pytest.mark.parametrize(
    ("table", "settings", "named"),
    [
        (TABLE, "{not JSON", "“Bad.json” in the course folder"),
        (TABLE, write_settings(Settings(target="absent")), "“Bad.csv” and “Bad.json” in the"),
        (b"", None, "“Bad.csv” in the course folder"),
    ],
)
def test_a_faulty_course_file_is_named_and_stops_nothing_else(
    table, settings, named, tmp_path, monkeypatch
):
    (tmp_path / "Bad.csv").write_bytes(table)
    if settings:
        (tmp_path / "Bad.json").write_text(settings)
    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    app = open_link("/knn?data=bad")
    assert app.error and named in text_of(app)
    assert figures_of(rerun(app.selectbox(key="data").set_value("motorcycle"))) and not app.error
    told = []
    for name, sample in BUILT_IN.items():  # no test leaves loopback
        if sample.downloads:
            monkeypatch.setitem(BUILT_IN, name, BUILT_IN["motorcycle"])
    assert "CONCRETE" in Site({}, told.append).datasets and named in told[0]
