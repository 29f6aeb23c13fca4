"""The answer key: every exercise of a lesson, solved on one dataset."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from regress_lab.lessons.checking import Exact, Pick
from regress_lab.lessons.content import Exercise, Lesson, Step, fill, fill_paragraphs
from regress_lab.lessons.quantities import Subject, Unavailable
from regress_lab.settings import Settings
from regress_lab.studies.tuning import opening_variable
from regress_lab.tables.build import build_dataset
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.samples import Sample, catalogue
from regress_lab.tables.table import Table
from regress_lab.wording import listed

T = TypeVar("T")


@dataclass(frozen=True)
class _Study:
    """What the dashboard's study is to a lesson, without a browser."""

    dataset: Dataset
    results: dict[str, Any] = field(default_factory=dict)
    hidden_test_rows: int = 0

    def select(self, names: Sequence[str]) -> "_Study":
        return replace(self, dataset=self.dataset.select(names))

    def compute(self, function: Callable[..., T], *args: Any) -> T:
        key = repr((self.dataset.variables, function, args))
        if key not in self.results:
            self.results[key] = function(self.dataset, *args)
        return self.results[key]


def subject_of(table: Table, settings: Settings, sample: Sample | None) -> Subject:
    """With the defaults that the pages give to a sample, or else to an upload."""
    dataset = build_dataset(table, settings)
    variable = opening_variable(dataset, sample is not None)
    about, scale = (sample.about, sample.standardise) if sample else ("", True)
    return Subject(_Study(dataset), table.name, about, variable, scale)


def answer_key(
    lesson: Lesson, table: Table, settings: Settings, sample: Sample | None
) -> Iterator[str]:
    """The key's lines."""
    own = subject_of(table, settings, sample)

    def subject_for(step: Step) -> Subject:
        data = table, settings, sample
        name = step.other_data(len(own.names))
        if name and (other := catalogue()[name]) != sample:
            data = other.load(), other.settings, other
        elif not step.start.folds:
            return own
        return subject_of(
            data[0], replace(data[1], folds=step.start.folds or data[1].folds), data[2]
        )

    yield f"{lesson.title}: answers on {table.name}, seed {settings.seed}"
    for number, step in enumerate(lesson.steps, 1):
        subject = subject_for(step)
        yield ""
        yield f"{number}. {step.title}" + (f" (on {subject.name})" * (subject.name != own.name))
        for place, exercise in enumerate(step.exercises, 1):
            question = " ".join(fill_paragraphs(exercise.question, subject).split())
            yield f"   {number}.{place} {question}"
            yield f"       {_solution(exercise, subject)}"


def _solution(exercise: Exercise, subject: Subject) -> str:
    try:
        fill(exercise.question, subject)
        answer = exercise.solve(subject)
    except Unavailable as reason:
        return f"No answer. {reason}"
    tied = answer.tied if isinstance(answer, Exact | Pick) else ()
    others = [each for each in tied if each != answer.value]
    return f"Answer: {answer}" + (f" (tied with {listed(others)})" if others else "")
