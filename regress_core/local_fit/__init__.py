"""The fits behind `LWR`: `one_variable` and `many_variables` each solve a `Problem`."""

from dataclasses import dataclass

from regress_core.checks import Floats
from regress_core.kernels import Kernel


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
    weights: Floats | None = None  # of the rows, which multiply the kernel's; None means 1
