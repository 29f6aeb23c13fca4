"""Send each new row to the model that was validated for its kind, and gather the answers."""

from typing import TYPE_CHECKING

import numpy as np

from regress_core.engine import Floats
from regress_lab.analysis.new_rows import check_columns, encode
from regress_lab.analysis.predictions import Predictions, added_columns, against_the_target
from regress_lab.analysis.questions import QUESTIONS, questions_asked, with_one_date
from regress_lab.tables.table import Table

if TYPE_CHECKING:
    from regress_lab.analysis.job import Analysis


def predict_rows(analysis: "Analysis", rows: Table) -> Predictions:
    frame, count = check_columns(analysis.dataset, rows.frame), len(rows.frame)
    asked = questions_asked(analysis.structure, analysis.table, frame, analysis.question)
    asked[~np.isin(asked, list(analysis.choices))] = leading = analysis.question
    if count and not analysis.dataset.is_split_stated:
        leading = max(sorted(QUESTIONS), key=lambda question: np.sum(asked == question))
    (predicted, low, high), far = np.full((3, count), np.nan), np.zeros(count, bool)
    queries, row_notes, outlook = np.empty(count, object), dict[str, np.ndarray](), None
    for question in filter(asked.__contains__, QUESTIONS):
        own, at = analysis.asking(question), np.flatnonzero(asked == question)
        new = encode(own.seen, with_one_date(own.dataset, frame.iloc[at], own.clock))
        answers = own.predictor.answer(new.X, _horizons(own, rows, at))
        for whole, part in (predicted, answers.predicted), (low, answers.low), (high, answers.high):
            whole[at] = np.where(new.blank, np.nan, part)
        warnings = {text: about & ~new.blank for text, about in answers.far.items()}
        far[at], outlook = np.any([*warnings.values()], axis=0), answers.outlook or outlook
        queries[at] = np.fromiter(answers.queries, object, len(at))

        said = {} if question == leading else {own.summary: ~new.blank}
        for text, about in (said | new.faults | warnings).items():
            if about.any():
                row_notes.setdefault(text, np.zeros(count, bool))[at[about]] = True
    added = added_columns(rows, predicted, low, high, far)
    check = against_the_target(analysis.dataset, frame, predicted, low, high)
    return Predictions(rows, added, asked, list(queries), leading, outlook, row_notes, check)


def _horizons(analysis: "Analysis", rows: Table, at: np.ndarray) -> Floats | None:
    """How far beyond the table's end some rows lie. With no column of times, they follow on."""
    times, clock = analysis.dataset.times, analysis.clock
    if times is None or clock is None:
        return None
    return clock.read(rows.frame)[at] - times.max() if clock.columns else at + 1.0
