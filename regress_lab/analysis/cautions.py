"""Columns that give the target away, and the error without them.

Only the user knows whether such a column is at hand before the target is, so it stays in.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from regress_core.engine import Rows, column_scales, standardised
from regress_lab.analysis.errors import Error
from regress_lab.analysis.scores import Score, cross_validate
from regress_lab.settings import Settings
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.promise import glance
from regress_lab.wording import named

NOTABLE = 1.1  # the error without them must be this many times the usual one
NEARLY_THE_TARGET = 0.99
_SLACK = 0.01  # what rounding leaves of an exact sum, in standard deviations of the target
_MOST_PARTS = 50


@dataclass(frozen=True)
class Caution:
    kind: str
    finding: str
    questions: tuple[str, str]  # what the usual error answers, and what the strict one does
    advice: str
    remedy: Settings | None  # the settings that follow the advice
    usual: Score = field(repr=False)
    strict: Score = field(repr=False)

    @property
    def answers(self) -> dict[str, Error]:
        return dict(zip(self.questions, (self.usual.error, self.strict.error), strict=True))


def find_cautions(dataset: Dataset, usual: Score) -> list[Caution]:
    if not (columns := find_giveaways(dataset)):
        return []
    others, settings = [name for name in dataset.names if name not in columns], dataset.settings
    strict = cross_validate(dataset.select(others or columns), usual.name if others else "mean")
    if strict.error.rmse <= NOTABLE * usual.error.rmse:
        return []
    names = named(columns)
    remedy = replace(settings, roles=(*settings.roles, *((name, "ignore") for name in columns)))
    caution = Caution(
        "giveaway",
        f"The target follows almost exactly from {names}.",
        (f"How well does it predict with {names}?", f"How well does it predict without {names}?"),
        "Leave out any column that is not known until the target is.",
        remedy if others else None,
        usual,
        strict,
    )
    return [caution]


def find_giveaways(dataset: Dataset) -> list[str]:
    """The variables that follow the target almost exactly: by value, by rank, or together."""
    rows, names = glance(dataset.train), []
    clock = dataset.timeline.clock.columns if dataset.timeline else ()
    for variable, column in zip(dataset.variables, dataset.X[rows].T, strict=True):
        known = ~np.isnan(column)
        is_number = variable.kind == "number" and variable.name not in clock
        if is_number and known.sum() >= max(10, len(rows) / 2):
            pair = np.column_stack([column[known], dataset.y[rows][known]])
            both = pair, pd.DataFrame(pair).rank().to_numpy()
            if (
                max(abs(standardised(each).prod(axis=1).mean()) for each in both)
                >= NEARLY_THE_TARGET
            ):
                names.append(variable.name)
    # A lone variable that fits so well is a calibration, and no slip.
    return _parts_of_a_sum(dataset, rows) or (names if len(names) < len(dataset.variables) else [])


def _parts_of_a_sum(dataset: Dataset, rows: Rows) -> list[str]:
    """Variables whose sum or mean is the target, as net and tax add up to a total."""
    is_number = np.array([each.kind == "number" for each in dataset.variables])
    full = np.flatnonzero(is_number & ~np.isnan(dataset.X[rows]).any(axis=0))
    if not 2 <= len(full) <= min(_MOST_PARTS, len(rows) / 3):
        return []
    table = np.column_stack([dataset.X[np.ix_(rows, full)], dataset.y[rows]])
    both, scales = standardised(table), column_scales(table)
    slopes = np.linalg.lstsq(both[:, :-1], both[:, -1], rcond=None)[0]
    slack = np.std(both[:, :-1] @ slopes - both[:, -1])
    is_part = np.abs(slopes) > max(2 * _SLACK, slack)
    weights, count = (slopes * scales[-1] / scales[:-1])[is_part], int(is_part.sum())
    # A mean is often rounded, so it need not be as exact as another sum.
    is_plain = any(np.allclose(weights, each, rtol=0.05) for each in (1, 1 / max(count, 1)))
    is_weighted = slack < _SLACK and count <= 3 and count < len(dataset.variables)
    is_found = count > 1 and (is_weighted or (is_plain and slack < 10 * _SLACK))
    return [dataset.variables[at].name for at in full[is_part]] if is_found else []
