"""Time a job and its peer, check that they agree, and print a row of a Markdown table."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

SECONDS_A_SIDE = 0.6
MOST_RUNS = 25
HEADER = (
    "| Job | Ours (ms) | Peer | Peer (ms) | Ratio | Floor | Our peak (MB) | Answers |\n"
    "|---|--:|---|--:|--:|---|--:|---|"
)


def close(ours: Any, theirs: Any) -> bool:
    """Equal to 1e-9 of the largest answer."""
    return bool(np.abs(np.subtract(ours, theirs)).max() <= 1e-9 * np.abs(theirs).max())


@dataclass(frozen=True)
class Job:
    """One piece of work, done by us and by a peer. Each callable returns its answer."""

    name: str
    ours: Callable[[], Any]
    peer_name: str
    peer: Callable[[], Any]
    floor: float | None = None  # the least acceptable ratio of the peer's time to ours
    agree: Callable[[Any, Any], bool] | None = close  # None when the answers differ by design
    peer_share: float = 1.0  # the part of the work that a slow peer does; its time is scaled up
    is_process: bool = False  # whose memory cannot be traced from here


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The shortest of as many runs as fit the budget, in seconds, and the answer."""
    time.sleep(0.15)  # the other side's BLAS or OpenMP threads spin for a while after a call
    times: list[float] = []
    while sum(times) < SECONDS_A_SIDE and len(times) < MOST_RUNS:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peak_megabytes(work: Callable[[], Any]) -> float:
    """The most that Python and numpy hold at once during `work`, beyond its input."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def run(jobs: Iterable[Job], name_filter: str = "") -> bool:
    """Print the table of the jobs whose name holds `name_filter`; true if all answers agree."""
    print(HEADER)
    all_agree = True
    for job in jobs:
        if name_filter.lower() not in job.name.lower():
            continue
        peak = "" if job.is_process else _figure(peak_megabytes(job.ours))
        our_time, ours = best_time(job.ours)
        peer_time, theirs = best_time(job.peer)
        peer_time /= job.peer_share
        ratio = peer_time / our_time
        agrees = job.agree is None or job.agree(ours, theirs)
        all_agree &= agrees
        cells = [
            job.name,
            _figure(1000 * our_time),
            job.peer_name + (f", on {job.peer_share:.2%} of it" if job.peer_share < 1 else ""),
            _figure(1000 * peer_time),
            f"{_figure(ratio)}×",
            f"{job.floor:,g}× {'met' if ratio >= job.floor else 'MISSED'}" if job.floor else "",
            peak,
            "not compared" if job.agree is None else "agree" if agrees else "DIFFER",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return all_agree


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}" if value < 1 else f"{value:.1f}"
