"""What `LWR` hands to a fitter, and what it gets back."""

from dataclasses import dataclass

from regress_core.checks import Floats, Rows
from regress_core.kernels import Kernel

# Which queries, their predictions (values, queries) and their slopes (values, queries, columns).
Block = tuple[Rows | slice, Floats, Floats]


@dataclass(frozen=True)
class Problem:
    X: Floats
    y: Floats  # centred, and of order 1
    scales: Floats  # each column's unit in a distance
    deviations: Floats  # each column's unit in the ridge and in the rule for flat directions
    kernel: Kernel
    degree: int
    neighbors: int | None
    ridge: float
