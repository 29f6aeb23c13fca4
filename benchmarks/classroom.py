"""A class of simulated students, who arrive within moments and then go from screen to screen."""

import asyncio
import contextlib
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.student import Student

SCREENS = {
    "home": "/?data=concrete",
    "data": "/data?data=concrete",
    "knn": "/knn?data=concrete",
    "lwr": "/lwr?data=concrete",
    "variables": "/variables?data=concrete",
    "validation": "/validation?data=concrete",
    "predict": "/predict?data=concrete",
    "lesson 1": "/lessons?data=concrete&lesson=1&step=k",
    "lesson 2": "/lessons?data=motorcycle&lesson=2&step=4",
}


@dataclass(frozen=True)
class Wait:
    at: float
    seconds: float
    is_first: bool  # which includes connecting


@dataclass
class Classroom:
    waits: list[Wait] = field(default_factory=list)
    texts: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by link

    def seconds(self, *, first: bool, since: float = 0) -> np.ndarray:
        return np.array([w.seconds for w in self.waits if w.is_first == first and w.at >= since])


async def rehearse(port: int, links: Sequence[str], host: str = "127.0.0.1") -> None:
    """The lecturer goes through the screens once, so that every result is known."""
    async with Student(port, host) as lecturer:
        for link in links:
            await lecturer.open(link)


@contextlib.asynccontextmanager
async def classroom(
    port: int,
    size: int,
    links: Sequence[str],
    arrival: float = 20,
    pause: tuple[float, float] = (20, 40),
) -> AsyncIterator[Classroom]:
    """Enters once everyone has a screen. At its exit, all must have read the same at each link."""
    room, over, bell = Classroom(), asyncio.Event(), time.perf_counter()
    seated = asyncio.Semaphore(0)

    async def is_over_by(due: float) -> bool:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(over.wait(), due - time.perf_counter())
        return over.is_set()

    async def attend(rng: random.Random) -> None:
        # Each wait counts from when it was due, so a slow answer does not lighten the load.
        due, link = bell + rng.uniform(0, arrival), None
        await is_over_by(due)
        async with Student(port) as student:
            while link is None or not await is_over_by(due):
                is_first = link is None
                link = rng.choice([each for each in links if each != link] or links)
                await student.open(link)
                room.waits.append(Wait(due, time.perf_counter() - due, is_first))
                room.texts[link].add(student.text())
                if is_first:
                    seated.release()
                due += rng.uniform(*pause)

    async with asyncio.TaskGroup() as students:
        for seed in range(size):
            students.create_task(attend(random.Random(seed)))
        for _ in range(size):
            await seated.acquire()
        yield room
        over.set()
    differing = [link for link, texts in room.texts.items() if len(texts) > 1]
    assert not differing, f"students read different texts at {differing}"
