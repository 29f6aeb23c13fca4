"""Simulated students on loopback: `python -m benchmarks.load [moves|upload|soak] [OPTIONS]`."""

import argparse
import asyncio
import contextlib
import os
import random
import time
from collections.abc import AsyncIterator, Iterator
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil

from benchmarks.classroom import SCREENS, classroom
from benchmarks.student import Student
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.ui.router import PAGES
from tests.browser import driving
from tests.deploy.cluster import cluster

LATENCY_HEADER = "Moves | Median, ms | 95%, ms | Within 250 ms | Load average"


@contextlib.contextmanager
def site(processes: int = 1) -> Iterator[tuple[int, list[psutil.Process]]]:
    """The port of a cold server, or of nginx in front of two, and the app's processes."""
    with cluster() if processes == 2 else driving.server() as (url, served):
        started = [process for _, process in served] if processes == 2 else [served]
        yield urlsplit(url).port, [psutil.Process(process.pid) for process in started]


def header(columns: str) -> str:
    return f"| {columns} |\n|---|{'--:|' * columns.count('|')}"


def latency_cells(seconds: np.ndarray) -> str:
    median, slow = np.percentile(1000 * seconds, [50, 95])
    share = np.mean(seconds <= 0.25)
    return f"{len(seconds):,} | {median:.0f} | {slow:.0f} | {share:.1%} | {os.getloadavg()[0]:.1f}"


def cpu_seconds(servers: list[psutil.Process]) -> float:
    return sum(sum(server.cpu_times()[:2]) for server in servers)


def resident(server: psutil.Process) -> float:
    return server.memory_info().rss / MEGABYTE


def table(rows: int, columns: int, seed: int = 0) -> bytes:
    values = np.random.default_rng(seed).normal(size=(rows, columns))
    values[:, -1] += 3 * np.sin(2 * values[:, 0])
    frame = pd.DataFrame(values).add_prefix("column ")
    return frame.to_csv(index=False, float_format="%+.4f").encode()  # 8 bytes a cell


async def moves(options: argparse.Namespace) -> AsyncIterator[str]:
    yield header(
        f"Screen | Processes | First chart: median, last | CPU a move, ms | {LATENCY_HEADER}"
    )
    for processes in options.processes:
        for screen in options.screens:
            with site(processes) as (port, servers):
                async with classroom(port, options.students, screen) as room:
                    before = cpu_seconds(servers)
                    await asyncio.sleep(options.seconds)
                cost = 1000 * (cpu_seconds(servers) - before) / len(room.moves)
            charts = f"{np.median(room.first_charts):.1f} s, {max(room.first_charts):.1f} s"
            cells = latency_cells(room.latencies())
            yield f"| `/{screen}` | {processes} | {charts} | {cost:.1f} | {cells} |"


async def upload(options: argparse.Namespace) -> AsyncIterator[str]:
    """The others' moves, while one student takes the largest file allowed through every page."""
    cells = limits().megabytes * MEGABYTE // 8 - 1000
    rows = min(limits().rows, cells // 9)
    data = table(rows, min(cells // rows, 30))
    yield f"One upload of {len(data) / MEGABYTE:.1f} MB and {rows:,} rows.\n"
    yield header(f"The uploader's step | Seconds | Peak MB | {LATENCY_HEADER}")
    with site() as (port, (server,)):
        async with classroom(port, options.students, "knn") as room, Student(port) as student:
            await student.open("/data?data=sine")
            began = time.perf_counter()
            for page in "upload", *list(PAGES)[2:]:
                start, peak = time.perf_counter(), 0.0
                step = asyncio.create_task(
                    student.upload("large.csv", data)
                    if page == "upload"
                    else student.open(f"/{page}")
                )
                while not step.done():
                    peak = max(peak, resident(server))
                    await asyncio.sleep(0.02)
                await step
                seconds = time.perf_counter() - start
                assert "data=upload" in student.query, "the file was refused"
                await asyncio.sleep(1)  # for the moves that the step held up
                others = latency_cells(room.latencies(start))
                yield f"| {page} | {seconds:.1f} | {peak:,.0f} | {others} |"
            others = latency_cells(room.latencies(began))
            yield f"| all | {time.perf_counter() - began:.1f} | | {others} |"


async def soak(options: argparse.Namespace) -> AsyncIterator[str]:
    """A visitor arrives every 2 s, uploads, explores and leaves. Then the server is left idle."""

    async def visit(port: int, seed: int) -> None:
        rng, rows = random.Random(seed), 5000 + seed
        async with Student(port) as student:
            await student.open("/data?data=sine")
            await student.upload("data.csv", table(rows, 9, seed))
            assert student.metric("Rows") == f"{rows:,}", "another visitor's file was shown"
            for page, knob in ("knn", "k"), ("lwr", "tau"):
                await student.open(f"/{page}")
                for _ in range(3):
                    await asyncio.sleep(rng.uniform(2, 3))
                    await student.move(knob, rng)

    yield header("Minute | Visitors so far | Mean MB | Peak MB | Open files | Load average")
    with site() as (port, (server,)):
        async with asyncio.TaskGroup() as visitors:
            arrived = 0
            for minute in range(options.minutes + 4):
                memory = []
                for _ in range(30):
                    if minute < options.minutes:
                        visitors.create_task(visit(port, arrived))
                        arrived += 1
                    await asyncio.sleep(2)
                    memory.append(resident(server))
                yield (
                    f"| {minute + 1} | {arrived} | {np.mean(memory):.0f} | {max(memory):.0f} | "
                    f"{server.num_fds()} | {os.getloadavg()[0]:.1f} |"
                )


async def main() -> None:
    parts = {part.__name__: part for part in (moves, upload, soak)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, default="moves")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=40, help="of moving, for each screen")
    parser.add_argument("--screens", nargs="+", choices=SCREENS, default=SCREENS)
    parser.add_argument("--processes", nargs="+", type=int, choices=(1, 2), default=(1, 2))
    parser.add_argument("--minutes", type=int, default=10, help="of the soak")
    options = parser.parse_args()
    async for line in parts[options.part](options):
        print(line, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
