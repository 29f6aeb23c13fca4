"""Find two columns along which a smooth fit has missed steps."""

import numpy as np

from regress_core.checks import Floats, Rows

MOST_COLUMNS = 20
SLICES = 16
EVIDENCE = 5.0  # standard errors; the best of 200 pairs seldom passes 4 by chance


def stepping_pair(lines: Floats, residuals: Floats) -> Rows:
    """The pair whose cells hold the most alike residuals, or no columns if none stands out."""
    slices = [_slices(line) for line in lines.T[:MOST_COLUMNS]]
    pairs = np.transpose(np.triu_indices(len(slices)))
    scores = [_alikeness(SLICES * slices[i] + slices[j], residuals) for i, j in pairs]
    return pairs[np.argmax(scores)] if max(scores) > EVIDENCE else np.arange(0)


def _slices(line: Floats) -> Rows:
    values, ranks = np.unique(line, return_inverse=True)
    return ranks * min(SLICES, len(values)) // len(values)


def _alikeness(cells: Rows, residuals: Floats) -> float:
    """The sum of the products of residuals that share a cell, in standard errors."""
    sums, squares, fourths = (np.bincount(cells, residuals**power) for power in (1, 2, 4))
    variance = 2 * np.abs(squares**2 - fourths).sum() + np.finfo(float).tiny
    return float(np.sum(sums**2 - squares) / np.sqrt(variance))
