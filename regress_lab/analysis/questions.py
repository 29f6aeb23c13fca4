"""The three questions that an error can answer, and which of them a new row asks."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_lab.settings import Settings
from regress_lab.tables.calendar import cycles_of
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.names import find_column
from regress_lab.tables.structure.clock import Clock
from regress_lab.tables.structure.find import Structure
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable

Question = Literal["like", "later", "new"]
QUESTIONS: tuple[Question, ...] = get_args(Question)


def question_of(settings: Settings) -> Question:
    return "later" if settings.split == "time" else "new" if settings.split == "group" else "like"


def settings_by_question(structure: Structure, settings: Settings) -> dict[Question, Settings]:
    """The questions that this table can be asked. The settings' own keeps them as they are."""
    found: dict[Question, Settings | None] = {
        "like": structure.at_random(settings),
        "later": structure.in_time(settings),
        "new": structure.by_subject(settings),
    }
    found[question_of(settings)] = settings
    return {question: each for question, each in found.items() if each}


def in_words(structure: Structure, question: Question) -> str:
    """The kind of row that a question's errors are for."""
    if question != "like":
        return "a later row" if question == "later" else "a new subject"
    if structure.subjects:
        return "a known subject" + " within the table's time" * bool(structure.timeline)
    return "a gap within the table's time" if structure.timeline else "a row like these"


def finding(structure: Structure, question: Question) -> str:
    """One sentence on the table's structure, and on the question that the errors answer."""
    timeline, subjects, facts = structure.timeline, structure.subjects, []
    if subjects and question != "later":
        facts.append(f"repeat by subject ({subjects.words})")
    if timeline and question != "new":
        facts.append(f"follow each other in time (by {timeline.clock.words})")
    link, rows = "but" if question == "like" else "so", in_words(structure, question)
    return f"The rows {' and '.join(facts)}, {link} these errors are for {rows}." if facts else ""


def questions_asked(
    structure: Structure, table: Table, rows: pd.DataFrame, usual: Question
) -> NDArray[np.str_]:
    """One for each new row. A row that does not tell asks the `usual` one."""
    timeline, subjects = structure.timeline, structure.subjects
    asked = np.full(len(rows), "like", dtype="U5")
    if timeline:
        clock = timeline.clock
        times = clock.read(rows) if clock.columns else np.full(len(rows), np.nan)
        is_later = times > np.nanmax(clock.read(table.frame))
        asked[is_later | (np.isnan(times) & (usual == "later"))] = "later"
    if subjects and (subjects.column or subjects.traits or usual == "new"):
        asked[~subjects.are_known(table.frame, rows)] = "new"
    return asked


def as_models_see(dataset: Dataset, table: Table, clock: Clock | None) -> Dataset:
    """Dates with their cycles, one date in place of a clock's parts, and gaps that may tell."""
    variables, X = list(dataset.variables), dataset.X
    if clock and _is_respelt(dataset, clock):
        kept = [at for at, name in enumerate(dataset.names) if name not in clock.columns]
        variables = [Variable(clock.columns[0], "date"), *(variables[at] for at in kept)]
        X = np.column_stack([clock.read(table.frame)[dataset.rows], X[:, kept]])
    variables = [
        replace(each, cycles=cycles_of(X[:, at])) if each.kind == "date" else each
        for at, each in enumerate(variables)
    ]
    return replace(dataset, variables=tuple(variables), X=X, marks_gaps=True)


def with_one_date(dataset: Dataset, rows: pd.DataFrame, clock: Clock | None) -> pd.DataFrame:
    """New rows for the dataset that `as_models_see` makes."""
    if not (clock and _is_respelt(dataset, clock)):
        return rows
    name = find_column(clock.columns[0], rows.columns) or clock.columns[0]
    return rows.assign(**{name: Variable(name, "date").to_user(clock.read(rows))})


def _is_respelt(dataset: Dataset, clock: Clock) -> bool:
    return clock.spelling in ("serial", "parts") and set(clock.columns) <= set(dataset.names)
