"""The terms of a local polynomial in several variables."""

import numpy as np

from regress_core.batches import MEMORY
from regress_core.checks import Floats, Rows
from regress_core.local_fit import Problem
from regress_core.local_fit.planes import Planes


class Terms:
    """The standardised columns and, for degree 2, their squares and products."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        X = problem.X
        self.columns = np.flatnonzero((X[0] != X).any(axis=0) & (problem.degree > 0))
        self.first, self.second = np.triu_indices(len(self.columns) * (problem.degree == 2))
        self.size = len(self.columns) + len(self.first)
        # Subtracting a row before the mean keeps the digits of a column with a large offset.
        self.origin = X[0, self.columns]
        self.units = problem.deviations[self.columns]
        self.mean = np.zeros(len(self.columns))
        standard = self._standardise(X)
        self.mean = standard.mean(axis=0)
        standard -= self.mean
        self.table = np.c_[np.ones(len(X)), standard, problem.y]
        if len(X) * self.size <= MEMORY:
            self.table = self.rows(slice(None))

    def of(self, queries: Floats) -> Floats:
        standard = self._standardise(queries)
        return np.c_[standard, self._products(standard)]

    def rows(self, index: Rows | slice) -> Floats:
        """[1, terms…, y] of these training rows; for an array of rows, a copy."""
        rows = self.table[index] if isinstance(index, slice) else self.table.take(index, axis=0)
        if rows.shape[-1] == self.size + 2:
            return rows
        products = self._products(rows[..., 1:-1])
        return np.concatenate([rows[..., :-1], products, rows[..., -1:]], axis=-1)

    def distinct_products(self) -> tuple[Rows, Rows, Rows]:
        """Pairs of a row's entries, and which pair gives each entry of row·rowᵀ.

        At degree 2, half of them repeat another, as ab·cd repeats ac·bd.
        """
        one, target = -1, len(self.columns)
        products = np.c_[self.first, self.second].tolist()
        factors = [[one, one], *([one, j] for j in range(target)), *products, [one, target]]
        monomials = np.sort([a + b for a in factors for b in factors])
        _, pairs, places = np.unique(monomials, axis=0, return_index=True, return_inverse=True)
        return *np.divmod(pairs, len(factors)), places.reshape(len(factors), -1)

    def tangents(self, planes: Planes, queries: Floats) -> tuple[Floats, Floats]:
        """Predictions and slopes in the columns' own units, from planes for (values, queries)."""
        terms, linear = self.of(queries), len(self.columns)
        gradients = planes.slopes[..., :linear].copy()
        for term, (i, j) in enumerate(zip(self.first, self.second, strict=True), start=linear):
            gradients[..., i] += planes.slopes[..., term] * terms[:, j]
            gradients[..., j] += planes.slopes[..., term] * terms[:, i]
        slopes = np.zeros((*planes.levels.shape, queries.shape[1]))
        slopes[..., self.columns] = gradients / self.units
        return planes.at(terms), slopes

    def _standardise(self, X: Floats) -> Floats:
        standard = X.take(self.columns, axis=1)
        standard -= self.origin
        standard /= self.units
        standard -= self.mean
        return standard

    def _products(self, standard: Floats) -> Floats:
        return standard[..., self.first] * standard[..., self.second]
