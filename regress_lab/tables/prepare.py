"""From one float a variable to the finite matrix that models see, learned on training rows."""

from collections.abc import Callable, Sequence

import numpy as np

from regress_core.engine import Floats, Rows, column_scales
from regress_lab.tables.calendar import cycle_columns, cycle_labels
from regress_lab.tables.gap_filler import GapFiller
from regress_lab.tables.promise import by_promise
from regress_lab.tables.rough_fit import RoughFit, tamed
from regress_lab.tables.variable import Variable

TELLING = 3.0  # standard errors by which rows with a gap must differ from the rest
_PARTS = 10


class Preparation:
    """Fills gaps, and turns categories and dates into numbers, as the given rows alone teach.

    A level that is missing or unseen counts as the average one. Output column j comes from
    variable `sources[j]` and has the label `names[j]`. `matrix` is for the given rows themselves.
    With `marks_gaps`, a gap that says something about the target gets a column of its own.
    """

    def __init__(
        self,
        variables: Sequence[Variable],
        X: Floats,
        y: Floats,
        groups: Rows | None = None,
        *,
        marks_gaps: bool = False,
    ) -> None:
        self._variables = variables
        self._numeric = [at for at, each in enumerate(variables) if each.kind != "category"]
        self._filler = GapFiller(X[:, self._numeric])
        self._levels: dict[int, Floats] = {}  # a row for each level, then one for the unknown
        labels = [[variable.name] for variable in variables]
        for at, variable in enumerate(variables):
            if variable.kind == "category" and not variable.is_encoded:
                self._levels[at], shown = _indicators(X[:, at], len(variable.levels) + 1)
                labels[at] = [f"{variable.name} = {variable.levels[code]}" for code in shown]
            labels[at] += [
                f"{variable.name}: {s}" for c in variable.cycles for s in cycle_labels(c)
            ]

        gappy = np.flatnonzero(np.isnan(X).any(axis=0) & marks_gaps)
        own, left = (
            self._encode(X, y, groups)
            if len(gappy) or any(v.is_encoded for v in variables)
            else ({}, y)
        )
        self.marked = [int(at) for at in gappy if _is_telling(np.isnan(X[:, at]), tamed(left))]
        for at in self.marked:
            labels[at].append(f"{variables[at].name} is missing")
        self.names = tuple(name for names in labels for name in names)
        self.sources = np.repeat(np.arange(len(variables)), [len(names) for names in labels])
        self._own = own

    def own_matrix(self, X: Floats) -> Floats:
        """For the rows that taught it, once. No row's own target is in its level's number."""
        matrix = self(X)
        while self._own:
            at, values = self._own.popitem()
            matrix[:, np.argmax(self.sources == at)] = values
        return matrix

    def __call__(self, X: Floats) -> Floats:
        X = np.asarray(X, dtype=float)
        if len(self.sources) == len(self._numeric) == X.shape[1]:
            return self._filler(X)
        numbers, blocks = iter(self._filler(X[:, self._numeric]).T), []
        for at, variable in enumerate(self._variables):
            levels = self._levels.get(at)
            blocks.append(
                next(numbers) if levels is None else levels[_codes(X[:, at], len(levels))]
            )
            blocks += [cycle_columns(X[:, at], cycle) for cycle in variable.cycles]
            blocks += [np.isnan(X[:, at])] * (at in self.marked)
        return np.column_stack(blocks)

    def _encode(
        self, X: Floats, y: Floats, groups: Rows | None
    ) -> tuple[dict[int, Floats], Floats]:
        """Give each of many levels one number: how far its targets lie from the rough fit.

        Returns those numbers for the given rows, from the other rows, and what is left of `y`.
        """
        y = (y - y[0]) / column_scales(y[:, None])
        encoded = [at for at, each in enumerate(self._variables) if each.is_encoded]
        codes = {at: _codes(X[:, at], len(self._variables[at].levels) + 1) for at in encoded}
        parts = np.random.default_rng(0).permutation(len(y)) if groups is None else groups
        effects, own = {at: np.zeros(len(y)) for at in encoded}, {}
        for _ in range(1 + bool(encoded)):  # the second fit is free of the levels' effects
            without = y - sum(effects.values())
            left = without - RoughFit(self._variables, X, without).predict(X)
            for at in encoded:
                left += effects[at]
                size = len(self._variables[at].levels) + 1
                table, own[at] = _level_effects(codes[at], size, left - left.mean(), parts % _PARTS)
                self._levels[at], effects[at] = table[:, None], table[codes[at]]
                left -= effects[at]
        return own, left


def _level_effects(codes: Rows, size: int, values: Floats, parts: Rows) -> tuple[Floats, Floats]:
    """Each level's mean, shrunk if its rows are few; and for each row, that without its part."""
    known = codes < size - 1
    sums, counts = (
        np.bincount(codes * _PARTS + parts, weights * known, size * _PARTS).reshape(size, _PARTS)
        for weights in (values, 1.0)
    )
    total, count = sums.sum(axis=1), counts.sum(axis=1)
    # The mean product of two values of one level is the variance between the levels.
    between = max((total @ total - np.sum(values**2 * known)) / max(count @ (count - 1), 1), 1e-9)
    prior = max(values.var() / between - 1, 0.1)
    others = (total[:, None] - sums) / (count[:, None] - counts + prior)
    return total / (count + prior), others[codes, parts]


def _indicators(column: Floats, size: int) -> tuple[Floats, Rows]:
    counts = np.bincount(_codes(column, size), minlength=size)
    counts[-1] = 0
    seen = np.flatnonzero(counts) if counts.any() else np.array([0])
    # A second indicator for two levels would only count the same fact twice.
    shown = seen[1:] if len(seen) == 2 else seen
    indicators = np.eye(size)[:, shown]
    indicators[counts == 0] = counts[shown] / (counts.sum() or 1)
    return indicators, shown


def _is_telling(gaps: np.ndarray, left: Floats) -> bool:
    missing, known = left[gaps], left[~gaps]
    if min(len(missing), len(known)) < 3:
        return False
    variance = max(missing.var(), known.var()) / len(missing) + known.var() / len(known)
    return bool((missing.mean() - known.mean()) ** 2 > TELLING**2 * variance)


def _codes(column: Floats, size: int) -> Rows:
    return np.rint(np.nan_to_num(column, nan=size - 1)).astype(np.intp)


class Screened:
    """Another transform's `most` columns along which the target's mean changes most."""

    def __init__(
        self,
        transform: Callable[[Floats], Floats],
        names: Sequence[str],
        matrix: Floats,
        y: Floats,
        most: int,
    ) -> None:
        self._transform = transform
        self.kept = np.sort(by_promise(matrix, y)[:most])
        self.names = tuple(names[at] for at in self.kept)
        self.marked = getattr(transform, "marked", [])

    def __call__(self, X: Floats) -> Floats:
        return self._transform(X)[:, self.kept]
