"""Sums of term / distance over long runs of sorted values, without visiting every value.

Cut the values into blocks with centre c and half-width h, and write x = c + h·u. For a query q
well before a block, with ρ = h / (c − q),

    Σ term / (x − q) = 1 / (c − q) · Σₚ (−ρ)ᵖ Σ term · uᵖ,

and the inner sums serve every query: a multipole expansion with one level. Blocks near the query
are summed directly.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regress_core.checks import Floats, Rows

Pairs = NDArray[np.complex128]  # two sums for the price of one

LARGEST_RATIO = 1 / 8
ORDER = 14  # the series' error is LARGEST_RATIO ** ORDER, 2e-13
DIRECT_REACH = 4096
TABLE_CELLS = 2**15


class Runs(NamedTuple):
    """Where each run's distances are measured from, their unit, and its first position."""

    origin: Floats
    unit: Floats
    first: Rows

    def take(self, runs: Rows | slice) -> "Runs":
        return Runs(self.origin[runs], self.unit[runs], self.first[runs])


def inverse_sums(x: Floats, terms: Pairs, runs: Runs, run: Rows, stop: Rows) -> Pairs:
    """Σ terms[j] · unit / (x[j] − origin) over first ≤ j < stop[i], for the run `run[i]`."""
    if (stop - runs.first[run]).max() <= DIRECT_REACH:
        return _direct(x, terms, runs, run, stop)
    low, high = runs.first.min(), stop.max()
    runs = runs._replace(first=runs.first - low)
    return _by_blocks(x[low:high], terms[low:high], runs, run, stop - low)


def _direct(x: Floats, terms: Pairs, runs: Runs, run: Rows, stop: Rows) -> Pairs:
    lengths = stop - runs.first[run]
    sums = np.zeros(len(run), complex)
    asked = np.flatnonzero(lengths > 0)
    asked = asked[np.argsort(run[asked], kind="stable")]
    step = max(TABLE_CELLS // int(lengths.max(initial=1)), 1)
    tables = run[asked] // step
    for cells in np.split(asked, np.flatnonzero(np.diff(tables)) + 1) if asked.size else ():
        start = run[cells[0]]
        origin, unit, first = runs.take(slice(start, run[cells[-1]] + 1))
        places = first[:, None] + np.arange(lengths[cells].max())
        # Past the end of x, the table holds sums that no one reads.
        distances = np.maximum(x.take(places, mode="clip") - origin[:, None], unit[:, None])
        table = terms.take(places, mode="clip") * (unit[:, None] / distances)
        sums[cells] = np.cumsum(table, axis=1, out=table)[run[cells] - start, lengths[cells] - 1]
    return sums


def _by_blocks(x: Floats, terms: Pairs, runs: Runs, run: Rows, stop: Rows) -> Pairs:
    size = isqrt(len(x))
    padding = (0, size - len(x) % size)
    blocks = np.pad(x, padding, mode="edge").reshape(-1, size)
    half_widths = (blocks[:, -1] - blocks[:, 0]) / 2
    offsets = (blocks - blocks[:, :1]) / np.where(half_widths > 0, half_widths, 1)[:, None] - 1

    starts = size * np.arange(len(blocks))
    gaps = (blocks[:, 0] - runs.origin[:, None]) + half_widths
    far = (starts >= runs.first[:, None]) & (half_widths <= LARGEST_RATIO * gaps)
    gaps[~far] = np.inf
    ratios, factors = -half_widths / gaps, runs.unit[:, None] / gaps

    # Each sum is the whole blocks before its stop, and a part of the block that holds the stop.
    block, inside = np.divmod(stop, size)
    wholes, parts = np.zeros(far.shape, complex), np.zeros(len(run), complex)
    powers = np.pad(terms, padding).reshape(blocks.shape)
    moments = np.zeros((len(blocks), size + 1), complex)
    pair, place = run * len(blocks) + block, block * (size + 1) + inside
    for _ in range(ORDER):
        np.cumsum(powers, axis=1, out=moments[:, 1:])
        wholes += factors * moments[:, -1].copy()
        parts += factors.take(pair) * moments.take(place)
        powers *= offsets
        factors *= ratios

    near = ~far & (starts + size > runs.first[:, None])
    near_run, near_block = np.nonzero(near)
    pieces = runs.take(near_run)
    pieces = pieces._replace(first=np.maximum(pieces.first, starts[near_block]))
    cells = np.flatnonzero(near.take(pair))
    piece = np.concatenate(
        [np.arange(len(near_run)), np.searchsorted(np.flatnonzero(near), pair[cells])]
    )
    ends = np.concatenate([np.minimum(starts[near_block] + size, len(x)), stop[cells]])
    wholes[near], parts[cells] = np.split(_direct(x, terms, pieces, piece, ends), [len(near_run)])
    earlier = np.cumsum(wholes, axis=1, out=wholes).take(pair - 1)
    return np.where(block > 0, earlier, 0) + parts
