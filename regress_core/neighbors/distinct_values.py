"""The distinct values of one sorted variable, which settle ties in O(log n) however large."""

from functools import cached_property

import numpy as np

from regress_core.batches import starts_of_runs
from regress_core.checks import Floats, Rows
from regress_core.neighbors.inverse_sums import Pairs, Runs, inverse_sums

Span = tuple[Rows, Rows]  # values[low:high]


class DistinctValues:
    """Value i stands for the sorted rows from `first[i]` up to `first[i + 1]`."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.y = y
        self.first = np.flatnonzero(np.append(starts_of_runs(x), True))
        self.values = x.take(self.first[:-1])

    def within(self, queries: Floats, limits: Floats) -> Span:
        """The values with |x − query| ≤ limit."""
        low = np.searchsorted(self.values, queries - limits)
        high = np.searchsorted(self.values, queries + limits, side="right")
        # query ± limit may have rounded outwards, onto a value.
        low += queries - self.values.take(low, mode="clip") > limits
        high -= self.values.take(high - 1, mode="clip") - queries > limits
        high = np.maximum(high, 0)
        return np.minimum(low, high), high

    def counts(self, span: Span) -> Rows:
        return self.first.take(span[1]) - self.first.take(span[0])

    def sums(self, span: Span) -> Floats:
        return self.row_sums(self.first.take(span[0]), self.first.take(span[1]))

    def row_sums(self, start: Rows, stop: Rows) -> Floats:
        """Σ y[start:stop]"""
        parts = self._prefix_sums.take(stop) - self._prefix_sums.take(start)
        return parts.real + parts.imag

    def inverse_sums(self, queries: Floats, units: Floats, span: Span, owner: Rows) -> Pairs:
        """Σ w·y + i·Σ w over each span, where w = unit / |x − query|; x = query is skipped."""
        values, terms, size = self.values, self._terms, len(self.values)
        right = Runs(queries, units, np.searchsorted(values, queries, side="right"))
        left = Runs(-queries, units, size - np.searchsorted(values, queries))
        return inverse_sums(values, terms, right, owner, span[1]) + inverse_sums(
            *self._mirrored, left, owner, size - span[0]
        )

    @cached_property
    def _prefix_sums(self) -> Pairs:
        """Running sums of y in two parts, so that a difference of two loses no digits.

        The real part is y rounded to a grid so coarse that every sum is exact; the imaginary
        part is the small remainder.
        """
        sums = np.zeros(len(self.y) + 1, complex)
        large = 4 * np.abs(self.y).sum()
        coarse = self.y + large
        coarse -= large
        sums.real[1:] = coarse
        np.subtract(self.y, coarse, out=sums.imag[1:])
        return np.cumsum(sums, out=sums)

    @cached_property
    def _terms(self) -> Pairs:
        return np.add.reduceat(self.y, self.first[:-1]) + 1j * np.diff(self.first)

    @cached_property
    def _mirrored(self) -> tuple[Floats, Pairs]:
        return -self.values[::-1], self._terms[::-1].copy()
