"""How many answers differ between students, and how long a class of 200 takes to mark.

Run `python -m benchmarks.homework LESSON DATA`.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from regress_core import InputError
from tests.lessons.handing_in import hand_in, homework, record

STUDENTS, COMPARED = 200, 40


def share_wrong_if_copied(assignment, students):
    """For each computed exercise, over all pairs of students."""
    studies = [assignment.study(student) for student in students]
    for step in assignment.steps:
        for index, exercise in enumerate(step.exercises, 1):
            if exercise.answer:
                answers = [exercise.solve(step.solver(own)) for own in studies]
                pairs = itertools.permutations(answers, 2)
                yield f"{step.id} {index}", np.mean([not _passes(*pair) for pair in pairs])


def _passes(own, copied):
    try:
        return own.accepts(str(copied))
    except InputError:
        return False


def main(lesson, data):
    assignment = homework(data, lesson=lesson)
    students = [f"s{number:05}" for number in range(STUDENTS)]
    shares = pd.Series(dict(share_wrong_if_copied(assignment, students[:COMPARED])))
    print(shares.round(2).to_string())
    print(f"Of {len(shares)} computed answers, {shares.sum():.1f} are wrong if copied.")
    with tempfile.TemporaryDirectory() as folder:
        for student in students:
            hand_in(Path(folder), f"{student}.csv", record(assignment, student))
        start, command = time.perf_counter(), "from regress_lab.cli import main; main()"
        arguments = ["mark", folder, "--output", f"{folder}/gradebook.csv"]
        subprocess.run([sys.executable, "-c", command, *arguments], check=True)
        print(f"Marking took {time.perf_counter() - start:.1f} s.")
        book = pd.read_csv(f"{folder}/gradebook.csv")
        assert len(book) == STUDENTS and (book["right"] == book["out of"]).all()


if __name__ == "__main__":
    main(*sys.argv[1:])
