"""One student's answers on one dataset."""

from dataclasses import dataclass, field

import pandas as pd

from regress_lab.lessons.content import Lesson

Place = tuple[int, str, int]  # the lesson, the step's id and the exercise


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
    attempts: dict[Place, Attempt] = field(default_factory=dict)

    def attempt(self, place: Place, question: str) -> Attempt:
        """The attempt so far, or a fresh one if the question now reads differently."""
        before = self.attempts.get(place)
        return before if before and before.question == question else Attempt(question)

    def frame(self, number: int, lesson: Lesson) -> pd.DataFrame:
        """One row for each exercise of the lesson, answered or not."""
        rows = []
        for position, step in enumerate(lesson.steps, 1):
            for index in range(1, len(step.exercises) + 1):
                attempt = self.attempts.get((number, step.id, index), Attempt(""))
                where = self.dataset, number, position, step.title, index
                rows.append(
                    (*where, attempt.question, attempt.response, attempt.result, attempt.tries)
                )
        columns = "dataset lesson step title exercise question answer result tries"
        return pd.DataFrame(rows, columns=columns.split())

    def score(self, number: int, lesson: Lesson) -> tuple[int, int]:
        """How many of the lesson's exercises are right, and how many there are."""
        right = sum(
            at[0] == number and each.result == "right" for at, each in self.attempts.items()
        )
        return right, sum(len(step.exercises) for step in lesson.steps)
