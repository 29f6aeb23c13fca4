"""Rows that repeat by subject: a patient's visits, a firm's years, one mix at several ages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regress_core.checks import Floats, Rows
from regress_lab.tables.names import find_column
from regress_lab.tables.promise import glance
from regress_lab.tables.rough_fit import PIECES, tamed
from regress_lab.tables.structure.clock import bare_name
from regress_lab.tables.structure.huddles import find_huddles, in_huddles
from regress_lab.tables.structure.rows import Examined, likeness
from regress_lab.tables.variable import Variable, level_codes
from regress_lab.wording import named, quoted

LEAST_NAMED, LEAST_UNNAMED = 5, 10  # subjects, in a column with and without a subject's name
LEAST_SURE = 20
LEAST_UNMARKED = 15  # and where no column marks them
LEAST_LIKENESS, CLEAR_LIKENESS = 0.1, 0.25  # with and without a name or codes to go by
MOST_COLUMNS = 50
_SUBJECT = re.compile(
    r"(.* )?(id|subject|subj|patient|person|participant|respondent|individual|child|student|user"
    r"|customer|athlete|player|animal|firm|company|batch|specimen)( (no|nr|number|code|name))?"
)
# New rows never bring another of these.
_CLOSED = re.compile(
    r"\b(sex|gender|region|category|type|kind|class|colou?r|grade|level|status|treatment"
    r"|season|quarter|month|week|weekday|day|hour|year|time|date|age|dose)s?\b"
)


@dataclass(frozen=True, eq=False)
class Subjects:
    """`labels` numbers the subject of each examined row."""

    labels: Rows
    column: str | None = None  # that names them
    traits: tuple[str, ...] = ()  # or else those in which a subject's rows agree
    reach: float = 0.0  # how far apart they may then be, in standard deviations
    is_sure: bool = True  # a dozen names may as well be all the kinds that there are

    @property
    def words(self) -> str:
        count = f"{self.labels.max() + 1:,}"
        if self.column:
            return f"{count} values of {quoted(self.column)}"
        if not self.traits:
            return f"{count} runs of rows"
        agree = "nearly agree" if self.reach else "agree"
        return f"{count} groups that {agree} in {named(self.traits, 3)}"

    def are_known(self, table: pd.DataFrame, new: pd.DataFrame) -> NDArray[np.bool_]:
        """Which new rows belong to a subject of the table."""
        names = [self.column] if self.column else self.traits
        found = [find_column(name, new.columns) for name in names]
        if not found or None in found:
            return np.zeros(len(new), bool)
        pairs = [(table[name], new[given]) for name, given in zip(names, found, strict=True)]
        if self.reach:
            old, asked = (
                np.column_stack([Variable("").from_user(each) for each in side])
                for side in zip(*pairs, strict=True)
            )
            return in_huddles(old, asked, self.reach)
        codes = np.column_stack([level_codes(pd.concat(pair)) for pair in pairs])
        labels = _combined(codes)
        return (
            np.isin(labels[len(table) :], labels[: len(table)])
            & new[found].notna().any(axis=1).to_numpy()
        )


def find_subjects(examined: Examined) -> Subjects | None:
    """A column that names the subjects is the most useful find, so those are tried first."""
    for search in _in_a_column, _by_traits, _in_huddles, _in_runs:
        # Of classes within schools, the wider grouping is the stricter test.
        if found := min(search(examined), key=lambda each: each.labels.max(), default=None):
            return found
    return None


def _repeats(labels: Rows, least: int, most_share: float = 0.6) -> bool:
    """Enough subjects, a good part of the rows with company, and no subject that holds most."""
    sizes = np.bincount(labels)
    return least <= len(sizes) <= most_share * len(labels) and sizes.max() <= len(labels) / 3


def _in_a_column(examined: Examined) -> Iterator[Subjects]:
    frame, found = examined.table.frame, []
    names = [name for name in frame if name != examined.target and _may_name(frame[name])]
    for name in sorted(names, key=lambda name: not _is_named(name))[:MOST_COLUMNS]:
        column = examined.column(name)
        codes = level_codes(column)
        # A gap says nothing of a row's subject.
        labels = pd.factorize(np.where(column.isna(), -1 - np.arange(len(codes)), codes))[0]
        if _repeats(labels, LEAST_NAMED) and _is_followed_up(examined, name, labels):
            found.append(Subjects(labels, name))
            continue
        is_named = _is_named(name)
        is_code = is_named or (column.dtype.kind not in "iuf" and _looks_coded(column))
        least = LEAST_NAMED if is_named else LEAST_UNNAMED
        if codes.max() + 1 < least or not _repeats(labels, least, 0.85 if is_code else 0.6):
            continue
        left = examined.unexplained(name)
        # A subject's own traits can explain its rows away, and still tell little of a new one.
        alike = max(likeness(labels, each) for each in (left, tamed(examined.y))[: 1 + is_code])
        if alike <= (LEAST_LIKENESS if is_code else CLEAR_LIKENESS):
            continue
        if is_named or column.dtype.kind not in "iuf" or _is_arbitrary(column, left):
            found.append(Subjects(labels, name, is_sure=is_code or codes.max() >= LEAST_SURE))
    yield from [each for each in found if _is_named(str(each.column))] or found


def _is_followed_up(examined: Examined, name: str, labels: Rows) -> bool:
    """Whether each group keeps some trait, and is measured once at each of the same few steps."""
    labels, X = labels[:5000], examined.X[:5000, :MOST_COLUMNS]
    sizes, has_trait, has_steps = np.bincount(labels), False, False
    for variable, column in zip(examined.variables, X.T, strict=False):
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if variable.name != name and 1 < len(values) <= max(len(sizes), 2 * sizes.max()):
            pairs = len(pd.unique(labels * len(values) + codes))
            has_trait |= pairs == len(sizes)
            has_steps |= pairs == len(labels)
    return has_trait and has_steps


def _is_named(name: str) -> bool:
    words = bare_name(name)
    return bool(_SUBJECT.fullmatch(words) and (words.endswith("id") or not _CLOSED.search(words)))


def _may_name(column: pd.Series) -> bool:
    name = str(column.name)
    if column.dtype.kind in "bM" or (_CLOSED.search(bare_name(name)) and not _is_named(name)):
        return False
    return column.dtype.kind != "f" or bool((column.iloc[:1000].dropna() % 1 == 0).all())


def _looks_coded(column: pd.Series) -> bool:
    return bool(column.iloc[:1000].dropna().astype("str").str.fullmatch(r"\D{0,9}\d+").all())


def _is_arbitrary(column: pd.Series, values: Floats) -> bool:
    """Whether neighbouring numbers have unrelated targets, as IDs do and measurements do not."""
    by_number = pd.Series(values).groupby(column.to_numpy()).agg(["mean", "size"])
    means, sizes = by_number["mean"].to_numpy(), by_number["size"].to_numpy()
    is_even = np.median(sizes) >= max(2, sizes.max() / 3)
    jumps = np.average(np.diff(means) ** 2, weights=np.minimum(sizes[1:], sizes[:-1]))
    return bool(is_even and jumps > 1.2 * np.cov(means, aweights=sizes))


def _by_traits(examined: Examined) -> Iterator[Subjects]:
    """Rows that agree in one many-valued variable, and then in others far beyond chance."""
    X, variables = examined.X[:, :MOST_COLUMNS], examined.variables
    known = np.sum(~np.isnan(X[:5000]), axis=0)
    distinct = pd.DataFrame(X[:5000]).nunique().to_numpy()
    seeds = [
        at
        for at in np.argsort(distinct)[::-1]
        if LEAST_UNNAMED <= distinct[at] <= 0.85 * known[at] and variables[at].kind == "number"
    ]
    for seed in seeds[:5]:
        order = np.lexsort((np.random.default_rng(0).random(len(X[:5000])), X[:5000, seed]))
        twins = X[order[1:], seed] == X[order[:-1], seed]
        agree = X[order[1:]] == X[order[:-1]]
        # Rows one value apart show how often a variable that merely follows the seed agrees.
        by_chance = np.maximum(
            agree[~twins].mean(axis=0), [_collisions(each) for each in X[:5000].T]
        )
        excess = agree[twins].mean(axis=0) - by_chance
        noise = 5 * np.sqrt(by_chance * (1 - by_chance) / twins.sum())
        traits = np.flatnonzero(excess > np.maximum(noise, np.maximum(0.4 * (1 - by_chance), 0.2)))
        is_measured = distinct[seed] >= 2 * LEAST_UNNAMED and _is_uneven(X[:5000, seed])
        if not (1 < len(traits) < len(variables) or (len(traits) == 1 and is_measured)):
            continue
        labels = _combined(X[:, traits])
        pieces = int(np.clip(labels.max() // (4 * len(traits)), 1, PIECES))
        left = examined.unexplained(pieces=pieces)
        is_label = len(traits) > 1 or _is_arbitrary(pd.Series(X[:, seed]), left)
        if (
            is_label
            and _repeats(labels, LEAST_UNMARKED)
            and likeness(labels, left) > CLEAR_LIKENESS
        ):
            yield Subjects(labels, traits=tuple(variables[at].name for at in traits))
            return


def _collisions(column: Floats) -> float:
    shares = pd.Series(column).value_counts(normalize=True).to_numpy()
    return float(shares @ shares)


def _is_uneven(column: Floats) -> bool:
    """Whether the values leave room between them, so that rounding cannot be why they repeat."""
    steps = np.diff(np.unique(column[~np.isnan(column)]))
    return bool(np.mean(steps < 1.5 * steps.min()) < 0.7)


def _combined(columns: np.ndarray) -> Rows:
    labels = np.zeros(len(columns), np.intp)
    for column in columns.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        labels = pd.factorize(labels * len(values) + codes)[0]
    return labels


def _in_huddles(examined: Examined) -> Iterator[Subjects]:
    """Rows that are nearly the same in all their measurements."""
    measured = [
        at
        for at, each in enumerate(examined.variables[:MOST_COLUMNS])
        if each.kind == "number" and not each.log and len(pd.unique(glance(examined.X[:, at]))) > 20
    ]
    if len(measured) > 1 and (found := find_huddles(examined.X[:, measured])):
        labels, reach = found
        if (
            _repeats(labels, LEAST_UNMARKED)
            and likeness(labels, examined.unexplained(pieces=1)) > CLEAR_LIKENESS
        ):
            yield Subjects(
                labels, None, tuple(examined.variables[at].name for at in measured), reach
            )


def _in_runs(examined: Examined) -> Iterator[Subjects]:
    """A variable that starts again for each subject, as the day of a trial does."""
    X = examined.X[:, :MOST_COLUMNS]
    for at, column in enumerate(X.T):
        if not 0 < np.mean(np.diff(column[:5000] / 2) <= 0) < 0.34:
            continue
        starts = np.r_[True, column[1:] <= column[:-1]]
        labels = np.cumsum(starts) - 1
        is_same_start = np.mean(column[starts] == column[0]) > 0.8
        # In a designed grid, the other variables tell the runs apart.
        is_grid = _combined(np.delete(X[starts], at, axis=1)).max() > labels.max() / 2
        is_cycle = re.search("month|quarter|weekday|hour", bare_name(examined.variables[at].name))
        is_run = is_same_start and not (is_grid or is_cycle) and _repeats(labels, LEAST_NAMED)
        if is_run and likeness(labels, examined.unexplained()) > CLEAR_LIKENESS:
            yield Subjects(labels)
