"""Tables that need no file: seeded data whose truth is known, and drawings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regress_core.engine import Floats
from regress_lab.tables.drawing import read_drawing


@dataclass(frozen=True)
class Recipe:
    """The size, noise and seed of one generated table, or the points of a drawn one."""

    rows: int = 200
    noise: float = 0.3
    seed: int = 0
    points: str = ""


@dataclass(frozen=True)
class Curve:
    """y = truth(x) + noise, with x uniform on [0, 5]."""

    truth: Callable[[Floats], Floats]
    disturb_every: int = 1

    def __call__(self, recipe: Recipe) -> pd.DataFrame:
        rng = np.random.default_rng(recipe.seed)
        x = np.sort(rng.uniform(0, 5, recipe.rows))
        y = self.truth(x)
        disturbed = y[:: self.disturb_every]
        disturbed += rng.normal(0, recipe.noise, len(disturbed))
        return pd.DataFrame({"x": x, "y": y})


def drawn(recipe: Recipe) -> pd.DataFrame:
    return pd.DataFrame(read_drawing(recipe.points)[0].points, columns=["x", "y"])


def random_walk(recipe: Recipe) -> pd.DataFrame:
    """Six unrelated walks in time order, so nothing here can forecast the target."""
    steps = np.random.default_rng(recipe.seed).normal(0, recipe.noise, (recipe.rows, 6))
    return pd.DataFrame(steps.cumsum(axis=0), columns=[f"walk {letter}" for letter in "ABCDEF"])
