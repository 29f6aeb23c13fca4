"""The answer key: every exercise of a lesson, solved on one dataset."""

from collections.abc import Iterator

from regress_lab.lessons.checking import Exact, Pick
from regress_lab.lessons.content import Exercise, Lesson
from regress_lab.lessons.placeholders import fill, fill_paragraphs
from regress_lab.lessons.solver import Solver, Unavailable
from regress_lab.settings import Settings
from regress_lab.studies.study import Source
from regress_lab.wording import listed


def answer_key(lesson: Lesson, source: Source, settings: Settings) -> Iterator[str]:
    """The key's lines."""
    yield f"{lesson.title}: answers on {source.table.name}, seed {settings.seed}"
    for number, step in enumerate(lesson.steps, 1):
        solver = step.solver(source.study(settings))
        used = solver.study.source
        yield ""
        yield f"{number}. {step.title}" + f" (on {used.table.name})" * (used is not source)
        for place, exercise in enumerate(step.exercises, 1):
            question = " ".join(fill_paragraphs(exercise.question, solver).split())
            yield f"   {number}.{place} {question}"
            yield f"       {_solution(exercise, solver)}"


def _solution(exercise: Exercise, solver: Solver) -> str:
    try:
        fill(exercise.question, solver)
        answer = exercise.solve(solver)
    except Unavailable as reason:
        return f"No answer. {reason}"
    tied = answer.tied if isinstance(answer, Exact | Pick) else ()
    others = [each for each in tied if each != answer.value]
    return f"Answer: {answer}" + (f" (tied with {listed(others)})" if others else "")
