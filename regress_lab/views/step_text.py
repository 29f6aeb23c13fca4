"""What a lesson's step says and asks, with its values filled in. All text is Markdown."""

from dataclasses import dataclass
from functools import partial

from regress_lab.lessons.checking import Answer, Measure, Pick
from regress_lab.lessons.content import Exercise, Step
from regress_lab.lessons.placeholders import fill, fill_paragraphs
from regress_lab.lessons.solver import Solver, Unavailable
from regress_lab.player.figure import Columns, LiveFigure, Note
from regress_lab.player.markup import plain
from regress_lab.studies.study import Source, Study, remembered
from regress_lab.wording import quoted


@dataclass(frozen=True)
class Question:
    text: str
    recorded: str  # as the answer record has it
    answer: Answer
    hint: str
    explanation: str
    sliders: dict[str, str]  # the link's settings that bring the answer into view

    @property
    def options(self) -> tuple[str, ...]:
        return self.answer.options if isinstance(self.answer, Pick) else ()

    @property
    def in_a_row(self) -> bool:
        return sum(map(len, self.options)) < 40 or len(self.options) > 4

    @property
    def placeholder(self) -> str:
        return "A number" + ", to 3 significant figures" * isinstance(self.answer, Measure)

    @property
    def replies(self) -> dict[str, str]:
        return {
            "right": f"**Right.** {self.explanation}",
            "shown": f"**The answer: {plain(self.answer)}**\n\n{self.explanation}",
            "wrong": f"**Not yet.** {self.hint}",
        }


@dataclass(frozen=True)
class Postponed:
    """A question that this data cannot answer."""

    text: str
    reason: str


@dataclass(frozen=True)
class StepText:
    opening: LiveFigure
    shows: str
    questions: list[Question | Postponed]


def step_text(step: Step, used: Study, chosen: Source) -> StepText:
    """A step may have `used` other data than the student has `chosen`."""
    return _text(used, step, None if used.source is chosen else chosen.table.name)


@remembered("Working out the answers")
def _text(study: Study, step: Step, in_place_of: str | None) -> StepText:
    solver, aside = Solver(study), []
    filled = partial(fill_paragraphs, solver=solver, escape=plain)
    if guess := filled(step.guess):
        aside.append(Note(f"**Guess first.** {guess}", "info"))
    if in_place_of is not None:
        swap = (
            f"This step uses {quoted(study.source.table.name)} in place of {quoted(in_place_of)}."
        )
        aside.append(Note(plain(swap), "caption"))
    return StepText(
        LiveFigure([Columns([[Note(filled(step.idea))], aside], [5, 3])]),
        filled(step.shows),
        [_question(exercise, solver) for exercise in step.exercises],
    )


def _question(exercise: Exercise, solver: Solver) -> Question | Postponed:
    filled = partial(fill_paragraphs, solver=solver, escape=plain)
    try:
        return Question(
            filled(exercise.question),
            " ".join(fill(exercise.question, solver).split()),
            exercise.solve(solver),
            filled(exercise.hint),
            filled(exercise.explanation),
            exercise.sliders(solver),
        )
    except Unavailable as reason:
        return Postponed(filled(exercise.question), plain(reason))
