"""What a lesson's step says and asks, with its values filled in. All text is Markdown."""

from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from regress_lab.lessons.checking import Answer, Measure, Pick
from regress_lab.lessons.content import Exercise, Step
from regress_lab.lessons.placeholders import fill_paragraphs
from regress_lab.lessons.solver import Solver, Unavailable
from regress_lab.player.markup import plain
from regress_lab.studies.study import Source, Study, remembered
from regress_lab.wording import quoted

STYLE = files("regress_lab.lessons").joinpath("step.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Question:
    code: str
    text: str
    recorded: str  # as the answer record has it
    folds: str
    answer: Answer
    hint: str
    explanation: str
    sliders: dict[str, str]  # the link's settings that bring the answer into view

    @property
    def options(self) -> tuple[str, ...]:
        return self.answer.options if isinstance(self.answer, Pick) else ()

    @property
    def in_a_row(self) -> bool:
        return sum(map(len, self.options)) < 24 or len(self.options) > 4

    @property
    def placeholder(self) -> str:
        return "A number" + ", to 3 significant figures" * isinstance(self.answer, Measure)

    @property
    def replies(self) -> dict[str, str]:
        return {
            "right": f"**Right.** {self.explanation}",
            "shown": f"**The answer: {plain(self.answer)}**\n\n{self.explanation}",
            "wrong": f"**Not yet.** {self.hint}",
            # The page puts the student's own answer in place of the dots.
            "stays": "That one is wrong. Your right answer, **…**, still counts.",
            "elsewhere": "You got this right with other settings, and that still counts.",
        }


@dataclass(frozen=True)
class Postponed:
    """A question that this data cannot answer."""

    text: str
    reason: str


@dataclass(frozen=True)
class StepText:
    idea: str
    guess: str
    swap: str  # says so if the step uses other data than the student's
    shows: str
    questions: list[Question | Postponed]


def step_text(step: Step, used: Study, chosen: Source) -> StepText:
    """A step may have `used` other data than the student has `chosen`."""
    return _text(used, step, None if used.source is chosen else chosen.table.name)


@remembered("Working out the answers")
def _text(study: Study, step: Step, in_place_of: str | None) -> StepText:
    solver = Solver(study)
    filled = partial(fill_paragraphs, solver=solver, escape=plain)
    swap = f"This step uses {quoted(study.source.table.name)} in place of {quoted(in_place_of)}."
    return StepText(
        filled(step.idea),
        filled(step.guess),
        "" if in_place_of is None else plain(swap),
        filled(step.shows),
        [_question(step, exercise, solver) for exercise in step.exercises],
    )


def _question(step: Step, exercise: Exercise, solver: Solver) -> Question | Postponed:
    filled = partial(fill_paragraphs, solver=solver, escape=plain)
    try:
        return Question(
            step.code(exercise),
            filled(exercise.question),
            exercise.recorded(solver),
            str(solver.study.dataset.settings.folds),
            exercise.solve(solver),
            filled(exercise.hint),
            filled(exercise.explanation),
            exercise.sliders(solver),
        )
    except Unavailable as reason:
        return Postponed(filled(exercise.question), plain(reason))
