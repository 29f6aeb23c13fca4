"""Answer records marked afresh, as one table with a row for each student."""

import multiprocessing
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Self
from urllib.parse import parse_qsl

import pandas as pd

from regress_core import InputError
from regress_lab.lessons.content import Exercise, Step
from regress_lab.lessons.own_rows import student_key
from regress_lab.lessons.record import is_right, read_record, upgraded
from regress_lab.lessons.sheet import Attempt, fingerprint
from regress_lab.tables.samples import catalogue
from regress_lab.views.homework import Assignment
from regress_lab.wording import counted, listed, quoted


def settings_in(address: str) -> dict[str, str]:
    query = address.strip().partition("#")[0].partition("?")[2]
    return {key.lower(): text for key, text in parse_qsl(query)}


@dataclass(frozen=True)
class Record:
    file: str
    rows: list[dict[str, str]]
    assignment: Assignment
    student: str  # as typed; practice has none

    @classmethod
    def read(cls, file: str, data: bytes) -> Self:
        rows = read_record(data)
        first = rows[0]
        if first["format"] == "1":
            names = {sample.title: name for name, sample in catalogue().items()}
            data_name = names.get(first["dataset"], first["dataset"])
            return cls(file, rows, Assignment({"lesson": first["lesson"], "data": data_name}), "")
        if not (settings := settings_in(first["link"])):
            raise InputError("Its link, which says what was set and for whom, is missing.")
        assignment = Assignment.of(settings)
        student = settings.get("student", "") if assignment.is_homework else ""
        if assignment.is_homework:
            student_key(student)
        return cls(file, rows, assignment, student)


@dataclass
class Marked:
    record: Record
    points: dict[str, int] | None = None  # by code; None if the record is for something else
    notes: list[str] = field(default_factory=list)

    @property
    def right(self) -> int | None:
        return None if self.points is None else sum(self.points.values())


def most_common(records: Sequence[Record]) -> Assignment:
    """What most of the students were doing. Homework goes before practice."""
    pool = [each for each in records if each.assignment.is_homework] or records
    votes = {(each.assignment.address(), _identity(each)) for each in pool}
    (address, count), *others = Counter(address for address, _ in sorted(votes)).most_common(2)
    if others and others[0][1] == count:
        raise InputError(
            f"As many records are for {address} as for {others[0][0]}. "
            "Say which one you set, with --link."
        )
    return Assignment.of(settings_in(address))


def _identity(record: Record) -> tuple[str, str]:
    return (student_key(record.student), "") if record.student else ("", record.file)


def _exercises(assignment: Assignment) -> dict[str, tuple[str, Step, Exercise]]:
    """By code: each one's number, such as 6.1, and its step."""
    steps = assignment.lesson.steps
    return {
        step.code(exercise): (f"{steps.index(step) + 1}.{index}", step, exercise)
        for step in assignment.steps
        for index, exercise in enumerate(step.exercises, 1)
    }


def mark_all(records: Sequence[Record], assignment: Assignment) -> Iterator[Marked]:
    """A process takes as long to start as a few records take to mark."""
    work = partial(mark, assignment=assignment)
    if (workers := min(os.cpu_count() or 1, len(records) // 20)) < 2:
        yield from map(work, records)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(work, records)


def mark(record: Record, assignment: Assignment) -> Marked:
    """Of the file, only the ID, the responses and their folds can earn a point."""
    first, marked = record.rows[0], Marked(record)
    own = assignment.study(record.student if assignment.is_homework else "")
    # Two practice links may spell the same rows differently, as with and without seed=0.
    is_alike = first["rows"] == fingerprint(own) and first["lesson"] == str(assignment.number)
    if (difference := _difference(record, assignment)) and (assignment.is_homework or not is_alike):
        return Marked(record, None, [f"Not marked: {difference}."])
    if first["format"] == "1":
        marked.notes.append("This older record does not say which seed and split it was made on.")
    elif first["rows"] != fingerprint(own):
        marked.notes.append(
            "It was answered on other rows than it is marked on. Either the record was edited, "
            "or the dataset has changed."
        )
    if _names_another(first["student"], record.student):
        marked.notes.append(f"Its “student” column was changed to {quoted(first['student'])}.")

    exercises, marked.points = _exercises(assignment), {}
    attempts = list(_attempts(record, assignment))
    if strays := sum(each.code not in exercises and bool(each.response) for each in attempts):
        marked.notes.append(f"The lesson no longer asks {counted(strays, 'question')} in it.")
    if first["format"] != "1" and (lacking := exercises.keys() - {each.code for each in attempts}):
        marked.notes.append(f"It lacks {counted(len(lacking), 'question')} of the lesson.")
    for code, (number, step, exercise) in exercises.items():
        given = [each for each in attempts if each.code == code and each.response]
        if not given:
            continue
        tried, marked.points[code] = given[0], 0
        try:
            if len(given) > 1:
                raise InputError("It is answered more than once.")
            right = not tried.shown and is_right(step, exercise, own, tried.folds, tried.response)
        except InputError:
            marked.notes.append(f"Cannot judge the answer to {number}, {quoted(tried.response)}.")
            continue
        marked.points[code] = int(right)
        if tried.right and not right:
            marked.notes.append(f"It calls {number} right, but {quoted(tried.response)} is wrong.")
    return marked


def _difference(record: Record, assignment: Assignment) -> str:
    own, wanted = record.assignment.settings, assignment.settings
    if record.assignment.is_homework != assignment.is_homework:
        return f"it is {'homework, not practice' if record.student else 'practice, not homework'}"
    keys = own.keys() if record.rows[0]["format"] == "1" else own.keys() | wanted.keys()
    differing = [
        f"{key} is {quoted(own.get(key, 'not set'))}, not {quoted(wanted.get(key, 'not set'))}"
        for key in sorted(keys)
        if own.get(key) != wanted.get(key)
    ]
    return f"it was made on another link, where {'; '.join(differing)}" if differing else ""


def _names_another(cell: str, student: str) -> bool:
    """A spreadsheet may rewrite an ID as 1.23E+11, or lose its accents. That changes no name."""
    spellings = {re.sub(r"[^a-z0-9]", "", each.lower()).lstrip("0") for each in (cell, student)}
    return len(spellings) > 1 and "E+" not in cell


def _attempts(record: Record, assignment: Assignment) -> Iterator[Attempt]:
    for row in record.rows:
        # An apostrophe may stand before an answer, to keep a spreadsheet from running it.
        response, result = row["answer"].removeprefix("'"), row["result"].casefold()
        said = {"right": result == "right", "shown": result == "answer shown"}
        tried = Attempt(row["code"], row["question"], row["folds"], response, tries=1, **said)
        if record.rows[0]["format"] == "1":
            steps = sorted(assignment.steps, key=lambda step: step.title != row["title"])
            found = filter(None, (upgraded(step, row["exercise"], tried) for step in steps))
            tried = next((attempt for _, attempt in found), tried)
        yield tried


def gradebook(
    marked: Iterable[Marked], assignment: Assignment, unread: Mapping[str, str]
) -> pd.DataFrame:
    """`unread` gives the reason for each file that is no record. Those come last."""
    by_student: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for each in marked:
        by_student[_identity(each.record)].append(each)
    numbers = {code: f"Q{number}" for code, (number, *_) in _exercises(assignment).items()}
    rows: list[dict[str, object]] = []
    for _, own in sorted(by_student.items()):
        *others, last = sorted(
            own, key=lambda each: (each.points is not None, each.record.rows[0]["saved"])
        )
        also = [
            " ".join([f"{each.record.file} ({each.right or 0} right)", *each.notes]).rstrip(".")
            for each in others
        ]
        repeats = [f"The latest record counts. The same ID is in {listed(also, 20)}."] * bool(also)
        rows.append(
            {
                "student": last.record.student,
                "right": last.right,
                "out of": len(numbers),
                "file": last.record.file,
                "look at": " ".join(last.notes + repeats),
                **{numbers[code]: point for code, point in (last.points or {}).items()},
            }
        )
    rows += [{"file": file, "look at": f"Not read. {why}"} for file, why in unread.items()]
    counts = ["right", "out of", *numbers.values()]
    columns = ["student", *counts[:2], "file", "look at", *counts[2:]]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(counts, "Int64"))
