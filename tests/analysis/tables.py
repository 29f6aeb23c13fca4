"""Small tables for the tests of the analysis, the page and the browser."""

import numpy as np
import pandas as pd

from regress_lab.analysis.job import analyse
from regress_lab.locations import APP_FOLDER
from regress_lab.settings import Settings
from regress_lab.tables.table import Table

CONCRETE = APP_FOLDER / "sample_data" / "concrete.csv"
MARKUP = ["![x](http://127.0.0.1:9/x)", "<a href=x>", "$a$", ":red[x]", "%{y}", "</script>"]


def analysis_of(frame, **settings):
    return analyse(Table(frame), Settings(**settings))


def csv_of(frame):
    return frame.to_csv(index=False).encode()


def bowl(rows=80, seed=0):
    """Independent rows that no straight line fits."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows)).round(3)
    return pd.DataFrame({"a": a, "b": b, "y": (a**2 + b + rng.normal(0, 0.3, rows)).round(3)})


def full_of_markup(target):
    """One variable gives the target away, so that a caution quotes it too."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, len(MARKUP))).round(3), columns=MARKUP)
    frame[target] = frame[MARKUP[MARKUP.index(target) - 1]] + rng.normal(0, 0.01, 60)
    frame["=kind"] = rng.choice(["=1+1", MARKUP[0]], 60)
    return frame[[*frame.columns.drop(target), target]]


def messy_concrete():
    """Training rows and new rows, with an ID, text, 3% gaps and cement in grams; and the truth."""
    rng = np.random.default_rng(0)
    frame = pd.read_csv(CONCRETE).sample(frac=1, random_state=0, ignore_index=True)
    target = frame.pop("strength (MPa)")
    frame = frame.mask(rng.random(frame.shape) < 0.03)
    frame["cement (g/m³)"] = (1000 * frame.pop("cement (kg/m³)")).round()
    frame.insert(0, "ID", frame.index + 1001)
    frame.insert(1, "lab", rng.choice(["north", "south", "east"], len(frame)))
    return frame[:824].assign(**{target.name: target}), frame[824:], target[824:].to_numpy()
