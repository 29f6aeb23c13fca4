"""Rows merged into a few hundred means, so that a smooth costs the same for any number of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.sorting import run_starts

MOST_BINS = 500


@dataclass(frozen=True, eq=False)
class Bins:
    """Runs of consecutive rows. Up to `MOST_BINS` rows, each is its own bin."""

    starts: Rows
    counts: Floats
    x: Floats
    y: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats) -> Self:
        """`x` rises from 0 to 1. No bin is wide, and none holds a large share of the rows."""
        starts = np.arange(len(x))
        if len(x) > MOST_BINS:
            starts = run_starts(np.floor((x + starts / len(x)) * (MOST_BINS / 2)))
            if len(values := run_starts(x)) < MOST_BINS // 2:  # then no bin need mix two values
                starts = np.union1d(starts, values)
        counts = np.diff(starts, append=len(x))
        # Measured from its first row, the mean of tied rows is exactly their value.
        centres = x[starts] + np.add.reduceat(x - x[starts].repeat(counts), starts) / counts
        return cls(starts, counts.astype(float), centres, np.add.reduceat(y, starts) / counts)

    def means(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts) / self.counts
