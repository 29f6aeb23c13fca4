"""Simulated students on loopback: `python -m benchmarks.load [PART] [OPTIONS]`."""

import argparse
import asyncio
import contextlib
import os
import random
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil

from benchmarks.classroom import SCREENS, classroom, rehearse
from benchmarks.student import Student
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.ui.router import PAGES
from tests.browser import driving
from tests.deploy.cluster import cluster

WAIT_HEADER = "Number | Median, s | 95%, s"
ROUND = 30  # students whose screens are timed together, since CPU time comes in ticks of 10 ms


@contextlib.contextmanager
def site(processes: int = 1) -> Iterator[tuple[int, list[psutil.Process]]]:
    """The port of a cold server, or of nginx in front of two, and the app's processes."""
    with cluster() if processes == 2 else driving.server() as (url, served):
        started = [process for _, process in served] if processes == 2 else [served]
        yield urlsplit(url).port, [psutil.Process(process.pid) for process in started]


def header(columns: str) -> str:
    return f"| {columns} |\n|---|{'--:|' * columns.count('|')}"


def wait_cells(seconds: np.ndarray, bound: float) -> str:
    median, slow = np.percentile(seconds, [50, 95])
    return f"{len(seconds):,} | {median:.2f} | {slow:.2f} | {np.mean(seconds <= bound):.1%}"


def cpu_seconds(servers: list[psutil.Process]) -> float:
    return sum(sum(server.cpu_times()[:2]) for server in servers)


def resident(server: psutil.Process) -> float:
    return server.memory_info().rss / MEGABYTE


def table(rows: int, columns: int, seed: int = 0) -> bytes:
    values = np.random.default_rng(seed).normal(size=(rows, columns))
    values[:, -1] += 3 * np.sin(2 * values[:, 0])
    frame = pd.DataFrame(values).add_prefix("column ")
    return frame.to_csv(index=False, float_format="%+.4f").encode()  # 8 bytes a cell


@contextlib.contextmanager
def slowed(servers: list[psutil.Process], speed: float) -> Iterator[None]:
    """Stand in for slower cores: the servers run for only that share of every 50 ms."""
    over = threading.Event()

    def hold_back(server: psutil.Process) -> None:
        while speed < 1 and not over.wait(0.05 * speed):
            server.suspend()
            time.sleep(0.05 * (1 - speed))
            server.resume()

    with ThreadPoolExecutor() as pool:
        pool.map(hold_back, servers)
        try:
            yield
        finally:
            over.set()


async def screen_costs(port: int, server: psutil.Process, link: str, other: str) -> list[float]:
    """The server's CPU seconds for a newcomer's screen, and for the same after another screen."""

    async def cost(steps: Iterable[Awaitable[object]]) -> float:
        before = cpu_seconds([server])
        for step in steps:
            await step
        return (cpu_seconds([server]) - before) / ROUND

    async def arrive(student: Student) -> None:
        await room.enter_async_context(student)
        await student.open(link)

    async with contextlib.AsyncExitStack() as room:
        students = [Student(port) for _ in range(ROUND)]
        first = await cost(map(arrive, students))
        for student in students:
            await student.open(other)
            student.cached.clear()
        return [first, await cost(student.open(link) for student in students)]


async def screens(options: argparse.Namespace) -> AsyncIterator[str]:
    """What a whole screen costs once its results are known, in turns with a minimal page."""
    yield header("Screen | First, ms | Minimal, ms | Ratio | Later, ms | Minimal, ms | Ratio")
    minimal = (sys.executable, "-m", "streamlit", "run", "benchmarks/minimal_page.py")
    with site() as (port, (server,)), driving.server(minimal) as (url, process):
        peer = urlsplit(url).port, psutil.Process(process.pid), "/", "/"
        await screen_costs(*peer)
        for name in options.screens:
            own = port, server, SCREENS[name], SCREENS["knn" if name == "home" else "home"]
            await rehearse(port, own[2:])
            costs = [[await screen_costs(*each) for each in (own, peer)] for _ in range(3)]
            pairs = 1000 * np.mean(costs, axis=0).T
            cells = (f"{ours:.1f} | {theirs:.1f} | {ours / theirs:.1f}" for ours, theirs in pairs)
            yield f"| {name} | {' | '.join(cells)} |"


async def lecture(options: argparse.Namespace) -> AsyncIterator[str]:
    """Students arrive within 20 s, and each opens another screen every 20 to 40 s."""
    yield header(f"Screens | {WAIT_HEADER} | In time")
    links = [SCREENS[name] for name in options.screens]
    with site(options.processes) as (port, servers):
        if not options.cold:
            own = [c.laddr for each in servers for c in each.net_connections() if not c.raddr]
            await asyncio.gather(*(rehearse(each.port, links, each.ip) for each in own))
        with slowed(servers, options.speed):
            before = cpu_seconds(servers)
            async with classroom(port, options.students, links) as room:
                await asyncio.sleep(options.seconds)
                peak = max(map(resident, servers))
            cost = 1000 * (cpu_seconds(servers) - before) / len(room.waits)
    yield f"| First, within 3 s | {wait_cells(room.seconds(first=True), 3)} |"
    yield f"| Later, within 1 s | {wait_cells(room.seconds(first=False), 1)} |"
    yield f"\n{cost:.1f} ms of CPU a screen, and {peak:,.0f} MB a process."


async def upload(options: argparse.Namespace) -> AsyncIterator[str]:
    """The others' screens, while one student takes the largest file allowed through every page."""
    cells = limits().megabytes * MEGABYTE // 8 - 1000
    rows = min(limits().rows, cells // 9)
    data = table(rows, min(cells // rows, 30))
    yield f"One upload of {len(data) / MEGABYTE:.1f} MB and {rows:,} rows.\n"
    yield header(f"The uploader's step | Seconds | Peak MB | {WAIT_HEADER} | Within 1 s")
    with site() as (port, (server,)):
        await rehearse(port, links := [SCREENS[name] for name in options.screens])
        async with classroom(port, options.students, links) as room, Student(port) as student:
            await asyncio.sleep(10)  # until the class has begun to turn its pages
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
                await asyncio.sleep(1)  # for the screens that the step held up
                others = wait_cells(room.seconds(first=False, since=start), 1)
                yield f"| {page} | {seconds:.1f} | {peak:,.0f} | {others} |"
            others = wait_cells(room.seconds(first=False, since=began), 1)
            yield f"| all | {time.perf_counter() - began:.1f} | | {others} |"


async def soak(options: argparse.Namespace) -> AsyncIterator[str]:
    """A visitor arrives every 2 s, uploads, explores and leaves. Then the server is left idle."""

    async def visit(port: int, seed: int) -> None:
        rng, rows = random.Random(seed), 5000 + seed
        async with Student(port) as student:
            await student.open("/data?data=sine")
            await student.upload("data.csv", table(rows, 9, seed))
            assert student.metric("Rows") == f"{rows:,}", "another visitor's file was shown"
            for page in "knn", "lwr":
                await student.open(f"/{page}")
                await asyncio.sleep(rng.uniform(6, 9))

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
    parts = {part.__name__: part for part in (screens, lecture, upload, soak)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, default="screens")
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=60, help="after the last arrival")
    parser.add_argument("--screens", nargs="+", choices=SCREENS, default=SCREENS)
    parser.add_argument("--processes", type=int, choices=(1, 2), default=1)
    parser.add_argument("--speed", type=float, default=1, help="of the servers, from 0 to 1")
    parser.add_argument("--cold", action="store_true", help="nobody has opened the screens before")
    parser.add_argument("--minutes", type=int, default=10, help="of the soak")
    options = parser.parse_args()
    async for line in parts[options.part](options):
        print(line, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
