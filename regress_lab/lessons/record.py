"""The answer record that a student hands in: written, read back, and checked again.

Format 1, in a file or in a browser, named an exercise by its position and the data by its title.
"""

import contextlib
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pydantic import TypeAdapter

from regress_core import InputError
from regress_lab.lessons.checking import Pick
from regress_lab.lessons.content import Exercise, Lesson, Step
from regress_lab.lessons.placeholders import pattern
from regress_lab.lessons.sheet import Attempt, Sheet, fingerprint
from regress_lab.lessons.solver import Unavailable
from regress_lab.studies.study import Study
from regress_lab.tables.read import read_table
from regress_lab.wording import named

FORMAT = 2
_FIRST_COLUMNS = (
    *("dataset", "lesson", "step", "title", "exercise", "question", "answer", "result", "tries"),
)
COLUMNS = (*_FIRST_COLUMNS, "guess", "student", "link", "rows", "code", "folds", "saved", "format")
Row = dict[str, str | int]


def record_rows(
    sheet: Sheet, own: Study, number: int, lesson: Lesson, steps: Sequence[Step]
) -> Iterator[Row]:
    """A row for each exercise, answered or not. The student and the link are left to the caller."""
    saved = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"  # a spreadsheet leaves this form alone
    for step in steps:
        for index, exercise in enumerate(step.exercises, 1):
            tried = sheet.best(step.code(exercise))
            yield {
                "dataset": own.source.table.name,
                "lesson": number,
                "step": lesson.steps.index(step) + 1,
                "title": step.title,
                "exercise": index,
                "question": tried.question or _as_asked(step, exercise, own),
                "answer": tried.response,
                "result": tried.result,
                "tries": tried.tries,
                "guess": sheet.best(step.code()).response,
                "rows": fingerprint(own),
                "code": tried.code,
                "folds": tried.folds,
                "saved": saved,
                "format": FORMAT,
            }


def _as_asked(step: Step, exercise: Exercise, own: Study) -> str:
    try:
        return exercise.recorded(step.solver(own))
    except (Unavailable, InputError):
        return " ".join(exercise.question.split())


def read_record(data: bytes) -> list[dict[str, str]]:
    """The rows as text, also after a spreadsheet has saved the file in its own way."""
    try:
        # A spreadsheet that expects semicolons takes a whole line for one cell.
        lines = [line if any(line[1:]) else next(csv.reader(line[:1]), []) for line in _cells(data)]
    except csv.Error as error:
        raise InputError("It is damaged: a quotation mark is not closed.") from error
    header, *rows = ([cell.strip() for cell in line] for line in lines)
    header = [name.casefold() for name in header]
    is_first = {*header}.isdisjoint({"link", "code", "format"})
    needed = _FIRST_COLUMNS if is_first else COLUMNS
    if lacking := [name for name in needed if name not in header]:
        raise InputError(f"It is not an answer record: it lacks the columns {named(lacking, 3)}.")
    blank = dict.fromkeys(COLUMNS, "") | {"format": "1" * is_first}
    found = [blank | dict(zip(header, row, strict=False)) for row in rows if any(row)]
    if not found:
        raise InputError("It has a header, but no answers.")
    if found[0]["format"] not in ("1", str(FORMAT)):
        raise InputError("It is damaged, or from a later release of Regress Lab.")
    return found


def _cells(data: bytes) -> Iterable[list[str]]:
    """The table reader takes anything, but is too slow for a class's ordinary CSV files."""
    text = data.decode("utf-8-sig", errors="replace")
    if start := re.match(r"dataset([,;\t])lesson", text):
        return csv.reader(io.StringIO(text, newline=""), delimiter=start[1])
    written = read_table(data, keep_all=True).written
    if written is None:
        raise InputError("It is neither CSV nor a workbook.")
    cells = written.astype(object).fillna("").map(lambda cell: str(cell).removesuffix(".0"))
    return [list(map(str, written.columns)), *cells.to_numpy().tolist()]


def is_right(step: Step, exercise: Exercise, own: Study, folds: str, response: str) -> bool:
    """Work the answer out afresh. Raises InputError where the response cannot be judged."""
    if not re.fullmatch(r"loo|\d{0,2}|100", folds):
        raise InputError("The folds are neither a number nor “loo”.")
    try:
        answer = exercise.solve(step.solver(own, int(folds) if folds.isdecimal() else folds))
    except Unavailable:
        return False
    if isinstance(answer, Pick):
        response = answer.meant_by(response)
    return answer.accepts(response)


def upgraded(step: Step, position: str, tried: Attempt) -> tuple[Exercise, Attempt] | None:
    """An attempt of format 1, at the step's exercise that reads as its question does."""
    placed = [each for at, each in enumerate(step.exercises, 1) if str(at) == position]
    for exercise in *placed, *step.exercises:
        if re.fullmatch(pattern(exercise.question), tried.question):
            named = re.search(r"(\d+) (?:forward )?folds|leave-one-out", tried.question)
            folds = (named[1] or "loo") if named and "folds" in exercise.question else ""
            right = tried.right and not tried.shown
            return exercise, replace(tried, code=step.code(exercise), folds=folds, right=right)
    return None


@dataclass
class _FirstAttempt:
    question: str
    response: str
    right: bool
    tries: int
    shown: bool


@dataclass
class _FirstSheet:
    dataset: str
    attempts: dict[str, _FirstAttempt]  # by lesson, step and position, as in 1/ties/2


_FIRST_SHEETS = TypeAdapter(dict[str, _FirstSheet])


def from_first_format(text: str, own: Study, lessons: Mapping[int, Lesson]) -> Iterator[Attempt]:
    """What a tab held in format 1. That did not say which split a right answer was given on, so
    each one is checked on `own`. Raises ValidationError."""
    steps = {f"{n}/{step.id}": step for n, lesson in lessons.items() for step in lesson.steps}
    sheets = _FIRST_SHEETS.validate_json(text).values()
    for sheet in (each for each in sheets if each.dataset == own.source.table.name):
        for place, old in sheet.attempts.items():
            where, _, position = place.rpartition("/")
            step = steps.get(where)
            if step and (found := upgraded(step, position, Attempt("", **vars(old)))):
                exercise, tried = found
                with contextlib.suppress(InputError):
                    if not tried.right or is_right(step, exercise, own, tried.folds, old.response):
                        yield tried
