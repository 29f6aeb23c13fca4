"""Answer records, as students of a homework would download them."""

import pandas as pd

from regress_lab.lessons.record import COLUMNS
from regress_lab.lessons.sheet import Attempt, Sheet
from regress_lab.spreadsheet import to_csv
from regress_lab.views.homework import Assignment


def homework(data="concrete", steps=(), lesson="1", shows=False, **settings):
    practice = Assignment.of({"lesson": lesson, "data": data, **settings})
    return practice.as_homework("Week 3", list(steps), shows)


def solved(assignment, student, folds=None):
    """Each exercise, with an attempt that is right."""
    own = assignment.study(student)
    for step in assignment.steps:
        solver = step.solver(own, folds)
        used = str(solver.study.dataset.settings.folds)
        for each in step.exercises:
            answer = str(each.solve(solver))
            yield each, Attempt(step.code(each), each.recorded(solver), used, answer, True, 1)


def record(assignment, student="", folds=None):
    """With every answer right."""
    sheet = Sheet()
    sheet.take(attempt for _, attempt in solved(assignment, student, folds))
    rows = assignment.record(sheet, assignment.study(student), student)
    return pd.DataFrame(rows, columns=COLUMNS)


def hand_in(folder, name, frame):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(to_csv(frame))
