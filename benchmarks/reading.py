"""Reading 1,000,000 × 9 cells of text, against `pandas.read_csv` when it is told the dialect."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.harness import Job
from regress_lab import read_table

ROWS = 1_000_000


@cache
def clean_file() -> bytes:
    return _as_csv(_numbers())


def german_file() -> bytes:
    return clean_file().translate(bytes.maketrans(b",.", b";,"))


def mixed_file() -> bytes:
    rng = np.random.default_rng(1)
    days = np.datetime64("2000-01-01") + rng.integers(0, 9000, ROWS)
    towns = rng.choice(["Ayr", "Ely", "New Town", "York"], ROWS)
    return _as_csv(_numbers() | {"a": days, "b": towns})


def file_with_a_stray_word() -> bytes:
    data = clean_file()
    line = data.index(b"\n", len(data) // 2) + 1
    return data[:line] + b"oops" + data[data.index(b",", line) :]


def _numbers() -> dict[str, Any]:
    columns = np.random.default_rng(0).normal(100, 30, (9, ROWS)).round(4)
    return dict(zip("abcdefghy", columns, strict=True))


def _as_csv(columns: dict[str, Any]) -> bytes:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), file := io.BytesIO(), options)
    return file.getvalue()


def _job(name: str, data: bytes, floor: float | None = None, **dialect: Any) -> Job:
    return Job(
        f"Read 1,000,000 × 9, {name}",
        lambda: read_table(data).frame,
        "pandas.read_csv",
        lambda: pd.read_csv(io.BytesIO(data), **dialect),
        floor=floor,
        agree=pd.DataFrame.equals,
    )


def jobs() -> Iterator[Job]:
    yield _job("clean", clean_file(), floor=0.5)
    with TemporaryDirectory() as folder:  # given a path, pandas reads on several threads
        path = Path(folder) / "clean.csv"
        path.write_bytes(clean_file())
        yield replace(
            _job("clean, from disk", clean_file(), floor=0.5),
            ours=lambda: read_table(path).frame,
            peer=lambda: pd.read_csv(path),
        )
    yield _job("semicolons and decimal commas", german_file(), sep=";", decimal=",")
    yield _job("text and dates", mixed_file(), parse_dates=["a"])
    yield _job("a stray word", file_with_a_stray_word(), na_values=["oops"])
