"""The parts of the explorer, by the names that a lesson's step uses to ask for them."""

from typing import Literal, get_args

Layer = Literal[
    # The fit chart, and what it holds beside the curve.
    "fit-chart", "train-rows", "test-rows", "straight-line", "query", "local-line",
    # Each error is a number and, if there is an error chart, a curve in it.
    "train-error", "validation-error", "test-error",
    "error-chart", "levels", "best", "test-minimum",
    # Controls. An option that is named alone stands in the row, and not behind "Options".
    "variable", "second", "every", "compare", "rows", "options",
    "weights", "scale", "degree", "kernel", "neighbors", "ridge", "robust", "loss",
]  # fmt: skip
Layers = frozenset[str]
ALL_LAYERS: Layers = frozenset(get_args(Layer))
