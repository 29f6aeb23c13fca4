"""Local regression in numpy: arrays in, arrays and frozen results out."""

from regress_core.auto import AutoLocal
from regress_core.baselines import LeastSquares, Mean
from regress_core.checks import InputError
from regress_core.curves import (
    ErrorCurve,
    HeldOutError,
    error_curve,
    held_out_error,
    variable_sweep,
)
from regress_core.intervals import Intervals
from regress_core.knn import KNN
from regress_core.lwr import LWR
from regress_core.novelty import FarFromData
from regress_core.smoothing.smoother import Smoother

__version__ = "0.1.0"
__all__ = [
    "KNN",
    "LWR",
    "AutoLocal",
    "ErrorCurve",
    "FarFromData",
    "HeldOutError",
    "InputError",
    "Intervals",
    "LeastSquares",
    "Mean",
    "Smoother",
    "error_curve",
    "held_out_error",
    "variable_sweep",
]
