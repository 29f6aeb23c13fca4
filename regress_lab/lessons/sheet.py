"""One student's answers on one dataset."""

from dataclasses import dataclass, field

import pandas as pd

from regress_lab.lessons.content import Lesson, Step

COLUMNS = (
    "dataset",
    "lesson",
    "step",
    "title",
    "exercise",
    "question",
    "answer",
    "result",
    "tries",
)


def place_of(lesson: int, step: Step, exercise: int) -> str:
    return f"{lesson}/{step.id}/{exercise}"


@dataclass
class Attempt:
    question: str  # as it was asked, with its values filled in
    response: str = ""
    right: bool = False
    tries: int = 0
    shown: bool = False  # the student asked to see the answer before finding it

    @property
    def result(self) -> str:
        if self.shown:
            return "answer shown"
        return "right" if self.right else "wrong" if self.tries else "not answered"


@dataclass
class Sheet:
    dataset: str
    attempts: dict[str, Attempt] = field(default_factory=dict)

    def attempt(self, place: str, question: str) -> Attempt:
        """The attempt so far, or a fresh one if the question now reads differently."""
        before = self.attempts.get(place)
        return before if before and before.question == question else Attempt(question)

    def frame(self, number: int, lesson: Lesson) -> pd.DataFrame:
        return pd.DataFrame(self.rows(number, lesson).values(), columns=COLUMNS)

    def rows(self, number: int, lesson: Lesson) -> dict[str, tuple[str | int, ...]]:
        """A row for the place of each exercise of the lesson, answered or not."""
        rows: dict[str, tuple[str | int, ...]] = {}
        for position, step in enumerate(lesson.steps, 1):
            for index in range(1, len(step.exercises) + 1):
                place = place_of(number, step, index)
                tried = self.attempts.get(place, Attempt(""))
                where = self.dataset, number, position, step.title, index
                rows[place] = *where, tried.question, tried.response, tried.result, tried.tries
        return rows

    def score(self, number: int, lesson: Lesson) -> tuple[int, int]:
        """How many of the lesson's exercises are right, and how many there are."""
        results = [row[-2] for row in self.rows(number, lesson).values()]
        return results.count("right"), len(results)
