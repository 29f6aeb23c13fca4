"""Input past a limit is refused, also when a small file asks for a huge table."""

import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from regress_core import InputError
from regress_lab import read_table
from regress_lab.tables.limits import limits
from tests.tables.saving import mat, ods, xlsx

CAPPED = """
import resource, sys
from pathlib import Path
from regress_core import InputError
from regress_lab import read_table

in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (1 << 30),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(read_table(path).frame.shape)
    except InputError as error:
        print(error)
"""


def test_a_host_can_lower_a_limit_but_not_raise_it(monkeypatch):
    monkeypatch.setenv("REGRESS_LAB_MAX_ROWS", "3")
    monkeypatch.setenv("REGRESS_LAB_MAX_MB", "9999")
    assert (limits().rows, limits().megabytes) == (3, 200)
    assert len(read_table(b"x\n1\n2\n4\n").frame) == 3
    with pytest.raises(InputError, match="the limit is 3"):
        read_table(b"x\n1\n2\n4\n8\n")
    monkeypatch.setenv("REGRESS_LAB_MAX_ROWS", "many")
    with pytest.raises(InputError, match="REGRESS_LAB_MAX_ROWS"):
        limits()


def test_the_widest_table_is_read():
    assert read_table((b"1.5," * 1999 + b"2\n") * 3).frame.shape == (3, 2000)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_refusals_under_a_cap_on_memory_and_time(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRESS_LAB_MAX_MB", "20")
    monkeypatch.setenv("REGRESS_LAB_MAX_UNPACKED_MB", "20")
    files = {
        "large": bytes(21 << 20),
        "long": b"1\n" * 5_000_100,
        "wide": b"1," * 2001 + b"1\n",
        "one line": b"1," * 5_000_000,
        "short rows": (b"1," * 1999 + b"1\n") * 500 + b"1\n" * 1_000_000,
        "far cell": xlsx(A={"A1": 1, "XFD1048576": 2}),
        "repeated cells": ods([[1.5]], repeat_rows=1_000_000, repeat_cells=1000),
        "compressed": mat(X=np.zeros((400_000, 100), np.uint8)),
        "gzip": gzip.compress(b"1,2\n" * 6_000_000),
        "many cells": pd.DataFrame(np.zeros((400_000, 10), np.int8)).to_parquet(),
        "long cells": pd.DataFrame({"a": pd.Categorical(["x" * 10_000] * 400_000)}).to_parquet(),
        "sparse": mat(X=scipy.sparse.csc_array((4_000_000, 2000))),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in files)]
    answers = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert len(answers) == len(files)
    assert [answer for answer in answers if "limit" not in answer] == []
