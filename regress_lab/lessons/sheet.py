"""One student's answers on one dataset."""

from dataclasses import dataclass, field

import pandas as pd

from regress_lab.lessons.content import Lesson, Step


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
        columns = "dataset lesson step title exercise question answer result tries"
        return pd.DataFrame(self.rows(number, lesson), columns=columns.split())

    def rows(self, number: int, lesson: Lesson) -> list[tuple[str | int, ...]]:
        """One row for each exercise of the lesson, answered or not."""
        rows: list[tuple[str | int, ...]] = []
        for position, step in enumerate(lesson.steps, 1):
            for index in range(1, len(step.exercises) + 1):
                attempt = self.attempts.get(place_of(number, step, index), Attempt(""))
                where = self.dataset, number, position, step.title, index
                rows.append(
                    (*where, attempt.question, attempt.response, attempt.result, attempt.tries)
                )
        return rows

    def score(self, number: int, lesson: Lesson) -> tuple[int, int]:
        """How many of the lesson's exercises are right, and how many there are."""
        results = [row[-2] for row in self.rows(number, lesson)]
        return results.count("right"), len(results)
