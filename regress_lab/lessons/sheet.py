"""One student's answers on one dataset. An answer belongs to its question and to the data's
contents, so it outlasts a file that is saved again and an exercise that moves."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from regress_lab.lessons.content import Step
from regress_lab.lessons.own_rows import OwnRows
from regress_lab.studies.study import Study, remembered


@dataclass(frozen=True)
class Attempt:
    """At an exercise, or at a step's guess. Once it is right or shown, it stays so."""

    code: str  # see `Step.code`
    question: str  # as it was asked, with its values filled in
    folds: str = ""  # those on screen, which an answer may depend on
    response: str = ""
    right: bool = False
    tries: int = 0
    shown: bool = False  # the student asked to see the answer before finding it

    @property
    def standing(self) -> tuple[bool, bool, int]:
        """Of two attempts, the higher counts. `sheet.js` ranks them alike."""
        return self.right, self.shown, self.tries

    @property
    def result(self) -> str:
        if self.right or self.shown:
            return "right" if self.right else "answer shown"
        return "wrong" if self.tries else "not answered"

    def after(self, response: str, is_right: bool, folds: str) -> "Attempt":
        if self.right or self.shown:
            return self
        # The same response counts again only if other folds have made it right.
        tries = self.tries + (is_right or response != self.response)
        return replace(self, folds=folds, response=response, right=is_right, tries=tries)


@dataclass
class Sheet:
    """An exercise has one attempt for each way it has read, as under other folds."""

    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)

    def attempt(self, code: str, question: str) -> Attempt:
        return self.attempts.get((code, question)) or Attempt(code, question)

    def take(self, attempts: Iterable[Attempt]) -> bool:
        """Keep those that improve on the sheet's own, and say whether any did."""
        before = dict(self.attempts)
        for each in attempts:
            if each.standing > self.attempt(each.code, each.question).standing:
                self.attempts[each.code, each.question] = each
        return self.attempts != before

    def best(self, code: str) -> Attempt:
        tried = [each for each in self.attempts.values() if each.code == code]
        return max(tried, key=lambda each: each.standing, default=Attempt(code, ""))

    def score(self, steps: Iterable[Step]) -> tuple[int, int]:
        """How many of the exercises are right, and how many there are."""
        results = [self.best(step.code(each)).right for step in steps for each in step.exercises]
        return sum(results), len(results)


@remembered("Preparing the rows")
def fingerprint(study: Study) -> str:
    """Of the training and test rows, and of the homework and ID that drew them.

    Browsers and records hold it, so it must not change. It starts with a word, or a spreadsheet
    might take it for a number.
    """
    source = study.source
    dataset = source.study(study.dataset.settings).dataset  # with any hidden test rows
    digest = hashlib.sha256(source.seed if isinstance(source, OwnRows) else b"")
    for rows in dataset.train, dataset.test:
        # Machines can differ in the last digits of a sine or a logarithm.
        figures, powers = np.frexp(np.nan_to_num(np.c_[dataset.X[rows], dataset.y[rows]]))
        digest.update(np.rint(np.c_[figures * 2**30, powers]).astype("<i4").tobytes() + b"|")
    return f"rows-{digest.hexdigest()[:16]}"
