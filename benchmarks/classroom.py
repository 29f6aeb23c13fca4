"""A class of simulated students who arrive together and keep moving a slider."""

import asyncio
import contextlib
import functools
import random
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

import numpy as np

from benchmarks.student import Student
from regress_core import KNN, LWR
from regress_lab.notation import figures
from regress_lab.tables.build import build_dataset
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.samples import BUILT_IN

SCREENS = {
    "knn": ("/knn?data=concrete", "k"),
    "lwr": ("/lwr?data=concrete", "tau"),
    "lessons": ("/lessons?data=concrete&step=k", "k"),
}


@dataclass(frozen=True)
class Move:
    at: float
    seconds: float
    knob: str
    value: float
    test_error: str


@dataclass
class Classroom:
    first_charts: list[float]  # the seconds that each student waited
    moves: list[Move]

    def latencies(self, since: float = 0) -> np.ndarray:
        return np.array([move.seconds for move in self.moves if move.at >= since])


@contextlib.asynccontextmanager
async def classroom(
    port: int, size: int, screen: str, pause: tuple[float, float] = (2, 3)
) -> AsyncIterator[Classroom]:
    """Enters once everyone has their page. They move until it exits; then answers are checked."""
    link, knob = SCREENS[screen]
    room, over, bell = Classroom([], []), asyncio.Event(), time.perf_counter()
    seated = asyncio.Barrier(size + 1)

    async def attend(rng: random.Random) -> None:
        async with Student(port) as student:
            await student.open(link)
            assert student.first_chart_at, f"{link} showed no chart"
            room.first_charts.append(student.first_chart_at - bell)
            await seated.wait()
            due = time.perf_counter() + rng.uniform(0, pause[1])
            while not over.is_set():
                await asyncio.sleep(due - time.perf_counter())
                start = time.perf_counter()
                value = await student.move(knob, rng)
                waited = time.perf_counter() - start
                room.moves.append(Move(start, waited, knob, value, student.metric("Test error")))
                due = start + rng.uniform(*pause)  # a slow answer does not lighten the load

    async with asyncio.TaskGroup() as students:
        for seed in range(size):
            students.create_task(attend(random.Random(seed)))
        await seated.wait()
        yield room
        over.set()
    wrong = [move for move in room.moves if move.test_error != _test_error(move.knob, move.value)]
    assert not wrong, f"{len(wrong)} of {len(room.moves)} answers were wrong, such as {wrong[0]}"


@functools.cache
def _test_error(knob: str, value: float) -> str:
    """By a plain fit, where the pages score every setting in one pass."""
    data = _concrete()
    model = KNN(int(value)) if knob == "k" else LWR(value, scale=True)
    predicted = model.fit(data.X[data.train, 0], data.y[data.train]).predict(data.X[data.test, 0])
    return figures(np.mean((predicted - data.y[data.test]) ** 2))


@functools.cache
def _concrete() -> Dataset:
    sample = BUILT_IN["concrete"]
    return build_dataset(sample.load(None), sample.settings)
