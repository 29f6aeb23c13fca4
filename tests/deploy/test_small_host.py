"""Limits that follow the host's memory."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from regress_core import InputError
from regress_lab import read_table
from regress_lab.settings import Settings
from regress_lab.studies.cache import Cache
from regress_lab.studies.study import Source
from regress_lab.tables import limits as module
from regress_lab.tables.limits import Limits, limits
from regress_lab.ui.server import memory
from regress_lab.ui.visitor import tabs
from regress_lab.ui.visitor.files import OwnFiles, own_files
from regress_lab.ui.visitor.uploads import accept
from regress_lab.views.marks import Offer


def test_a_local_run_keeps_the_full_limits():
    assert limits() == Limits(200, 5_000_000, 2_000, 400)


def test_community_cloud_gets_small_limits_that_its_host_can_change(monkeypatch):
    monkeypatch.setattr(module, "APP_FOLDER", Path("/mount/src/regress-lab"))
    assert limits() == Limits(5, 21_000, 140, 14)
    monkeypatch.setenv("REGRESS_LAB_MAX_MB", "10")
    assert limits().megabytes == 10
    monkeypatch.setenv("REGRESS_LAB_MEMORY_MB", "2048")
    assert limits() == Limits(10, 224_700, 1_498, 149)


def test_a_small_file_whose_categories_would_fill_the_memory_is_refused(monkeypatch, rng):
    levels = [first + second for first in "bcdfg" for second in "aeiouy"]
    lines = [f"{','.join(row)},{rng.random()}" for row in rng.choice(levels, (4000, 20))]
    table = read_table("\n".join([",".join("ABCDEFGHIJKLMNOPQRSTY"), *lines]).encode())
    source = Source.of_table(table, Settings())
    assert len(source.study().names) == 20
    monkeypatch.setenv("REGRESS_LAB_MEMORY_MB", "690")
    with pytest.raises(InputError, match="4,000 × 600 numbers"):
        source.study()


def test_a_full_server_refuses_another_file(monkeypatch):
    offer = Offer([("data.csv", b"x,y\n1,2\n3,1\n4,7\n6,3\n9,5\n")])
    held = accept(offer)
    monkeypatch.setenv("REGRESS_LAB_MEMORY_MB", "50")
    with pytest.raises(InputError, match="nearly full"):
        accept(offer)
    assert own_files().source is held


def test_on_a_full_server_those_who_left_first_give_way(monkeypatch):
    now, holdings = [0], [OwnFiles() for _ in range(13)]
    monkeypatch.setattr(tabs, "TABS", tabs.Tabs())
    monkeypatch.setattr(tabs, "time", SimpleNamespace(monotonic=lambda: now[0]))
    for each in holdings:
        tabs.TABS.arrive(each)
    for now[0], each in zip([*range(11), 500], holdings, strict=False):
        tabs.TABS.leave(each.key)

    def kept():
        return [each for each in holdings if tabs.TABS.find(each.key)]

    monkeypatch.setattr(memory, "is_nearly_full", lambda: len(kept()) > 5)
    assert tabs.make_room() and kept() == holdings[10:]
    monkeypatch.setattr(memory, "is_nearly_full", lambda: True)
    assert not tabs.make_room() and kept() == holdings[11:]  # one is reloading, and one is here


def test_computations_take_turns_but_known_results_never_wait():
    cache, running, together = Cache(10_000, threading.Semaphore(1)), [], []
    cache.get("known", lambda: "result")

    def compute():
        running.append(1)
        cache.get("nested", lambda: time.sleep(0.02))
        together.append((len(running), reader.submit(cache.get, "known", None).result(30)))
        running.pop()

    with ThreadPoolExecutor(8) as pool, ThreadPoolExecutor(1) as reader:
        list(pool.map(lambda key: cache.get(key, compute), range(8)))
    assert together == [(1, "result")] * 8


def test_a_small_computer_bounds_what_is_held_but_not_the_limits(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=4 << 30))
    assert module.memory_megabytes() == 4096 and limits() == Limits()
