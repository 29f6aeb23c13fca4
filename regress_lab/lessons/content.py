"""A lesson's file, read and checked. docs/writing-lessons.md describes the format."""

import hashlib
import re
import tomllib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from regress_core import InputError
from regress_lab.lessons.checking import Answer, Pick
from regress_lab.lessons.own_rows import OwnRows, own_rows
from regress_lab.lessons.placeholders import checked_answer, checked_text, compute, fill, parse
from regress_lab.lessons.solver import Loss, Solver, Weights
from regress_lab.locations import course_folder
from regress_lab.studies.layers import Layer
from regress_lab.studies.study import Source, Study
from regress_lab.tables.samples import catalogue
from regress_lab.wording import named, quoted

ViewName = Literal[
    "scatter", "baseline", "knn", "scikit-learn", "folds", "variables", "weights",
    "costs", "time-order", "bias-variance", "dimensions", "lwr", "gallery", "methods",
]  # fmt: skip
_SHARING_CONTROLS = [
    ["knn", "scikit-learn", "lwr", "methods", "folds", "variables"],
    ["scatter", "baseline"],
]


def _checked_dataset(name: str) -> str:
    if name not in (known := catalogue()):
        raise ValueError(f"there is no dataset {quoted(name)}. Choose from {', '.join(known)}")
    return name


Text = Annotated[str, AfterValidator(checked_text)]
DatasetName = Annotated[str, AfterValidator(_checked_dataset)]


class _Part(BaseModel):
    # A mistyped name must not silently fall back to a default.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Exercise(_Part):
    question: Text
    answer: Annotated[str, AfterValidator(checked_answer)] | None = None
    right: str | None = None
    wrong: tuple[str, ...] = ()
    hint: Text
    explanation: Text

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if bool(self.answer) == bool(self.right) or bool(self.right) != bool(self.wrong):
            raise ValueError("give either `answer`, or both `right` and `wrong`")
        return self

    def recorded(self, solver: Solver) -> str:
        """The question as the answer record has it. Raises Unavailable."""
        return " ".join(fill(self.question, solver).split())

    def solve(self, solver: Solver) -> Answer:
        """Raises Unavailable."""
        if self.answer:
            return compute(self.answer, solver)
        # Sorting hides which option is right. Shortest first also puts numbers in order.
        options = sorted({str(self.right), *self.wrong}, key=lambda text: (len(text), text))
        return Pick(str(self.right), tuple(options))

    def sliders(self, solver: Solver) -> dict[str, str]:
        """For a question about one query, which is hard to hit by hand: a link's settings."""
        if not self.answer:
            return {}
        name, case = parse(self.answer)
        if name not in ("prediction", "slope", "intercept") or not (case.k or case.tau):
            return {}
        knob = {"k": str(case.k), "weights": case.weights} if case.k else {"tau": str(case.tau)}
        knob |= {"method": "knn" if case.k else "lwr"} | ({"robust": "1"} if case.robust else {})
        return knob | {"query": repr(solver.at_query(case).stop)}


class Start(_Part):
    """Where a step's controls start, under the names that links use."""

    variable: Literal["first", "two", "all"] = "first"
    method: Literal["knn", "lwr"] | None = None
    k: PositiveInt | None = None
    tau: PositiveFloat | None = None
    query: float | None = None
    every: bool | None = None
    weights: Weights | None = None
    robust: bool | None = None
    loss: Loss | None = None
    folds: Annotated[int, Field(ge=2, le=100)] | Literal["loo"] | None = None
    choose: Literal["validation", "train"] | None = None


class Step(_Part):
    id: Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]
    title: str
    views: tuple[ViewName, ...] = ()
    layers: frozenset[Layer] = frozenset(get_args(Layer))
    start: Start = Start()
    data: DatasetName | None = None
    data_if_one_variable: DatasetName | None = None
    same_rows: bool = False  # in a homework too, where own rows would change no answer
    idea: Text
    guess: Text = ""
    guesses: tuple[str, ...] = ()  # to choose from; without them, the student types one
    covered: bool = False  # until the guess, since the charts would give it away
    shows: Text = ""
    exercises: tuple[Exercise, ...] = Field((), alias="exercise")

    @model_validator(mode="after")
    def _views_fit_together(self) -> Self:
        for group in _SHARING_CONTROLS + [[view] for view in self.views]:
            if len(clash := [view for view in self.views if view in group]) > 1:
                raise ValueError(f"the views {named(clash)} need a step each")
        return self

    def code(self, exercise: Exercise | None = None) -> str:
        """What names an exercise, or else the guess, wherever it stands. Records hold it."""
        asked = (
            f"{exercise.question} {exercise.answer or exercise.right}" if exercise else self.guess
        )
        return f"{self.id}/{hashlib.sha256(' '.join(asked.split()).encode()).hexdigest()[:8]}"

    def solver(self, own: Study, folds: Any = None) -> Solver:
        """On the `folds` that a student chose, or else on those that the step starts with."""
        settings = own.dataset.settings
        settings = replace(settings, folds=folds or self.start.folds or settings.folds)
        return Solver(self.study(own.source.study(settings)))

    def study(self, own: Study) -> Study:
        """The student's `own` study, or the dataset that takes its place, on the step's folds."""
        name = self.data or (self.data_if_one_variable if len(own.names) == 1 else None)
        source, folds = own.source, own.dataset.settings.folds
        if name and (sample := catalogue()[name]) != source.sample:
            source = Source.of_sample(sample, source.watcher)
            folds = folds if self.start.folds else sample.settings.folds
            if isinstance(own.source, OwnRows):
                source = own_rows(source, own.source.seed)
        if self.same_rows and isinstance(source, OwnRows):
            source = source.whole
        return own if source is own.source else source.study(replace(source.defaults, folds=folds))


class Lesson(_Part):
    title: str
    data: DatasetName
    credit: str = ""
    steps: tuple[Step, ...] = Field(alias="step", min_length=1)

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        ids = [step.id for step in self.steps]
        for number, name in enumerate(ids, 1):
            if (first := ids.index(name) + 1) != number:
                raise ValueError(f"steps {first} and {number} have the same id, {quoted(name)}")
        return self


def lesson_files() -> dict[int, Path]:
    """Each lesson's file, by number. One in the course's folder replaces the built-in one."""
    folders = filter(None, [Path(__file__).parent, course_folder()])
    found = {
        int(match[1]): path
        for folder in folders
        for path in folder.glob("*.toml")
        if (match := re.fullmatch(r"lesson(\d+)", path.stem, re.IGNORECASE))
    }
    return dict(sorted(found.items()))


def read_lesson(path: Path) -> Lesson:
    return _read(path.name, path.read_bytes())


@lru_cache(maxsize=16)
def _read(name: str, data: bytes) -> Lesson:
    try:
        tree = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}. Correct that line.") from error
    try:
        return Lesson.model_validate(tree)
    except ValidationError as error:
        # A mistyped name is also a missing one; the first is the more useful to hear of.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        fault = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{_place(name, tree, first['loc'])}: {fault}.") from error


def _place(name: str, tree: Any, location: tuple[int | str, ...]) -> str:
    """
    >>> _place("a.toml", {"step": [{"id": "ties"}]}, ("step", 0, "exercise", 1, "hint"))
    'a.toml, step 1 (ties), exercise 2, hint'
    """
    words = [f" {part + 1}" if isinstance(part, int) else f", {part}" for part in location]
    if len(location) > 1 and isinstance(step := tree["step"][location[1]], dict) and "id" in step:
        words[1] += f" ({step['id']})"
    return name + "".join(words)
