"""AutoLocal's test error against default CatBoost, and its intervals' coverage, on real tables.

python -m benchmarks.accuracy [TABLE ...]

The UCI tables are measured if REGRESS_LAB_DATA has a folder `uci` with NAME.csv.gz, the target
last, and NAME.test-rows.txt, a line of row numbers for each split.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor

from benchmarks.real_tables import NAMES, SET_ASIDE, load
from regress_core import AutoLocal
from regress_core.checks import Floats, Rows

UCI = Path(os.environ.get("REGRESS_LAB_DATA", "")) / "uci"
# The lower of two test RMSEs that Gal and Ghahramani's repository publishes for each table.
PUBLISHED = {
    "boston": 2.83,
    "concrete": 4.82,
    "energy": 0.54,
    "kin8nm": 0.08,
    "naval": 0.00,
    "power": 4.00,
    "protein": 4.27,
    "wine": 0.61,
    "yacht": 0.67,
}


def predictions(model: AutoLocal | CatBoostRegressor, X: Floats, y: Floats, test: Rows) -> Floats:
    return model.fit(np.delete(X, test, axis=0), np.delete(y, test)).predict(X[test])


def measure(name: str) -> tuple[str, float, float]:
    """The table's shape, AutoLocal's MSE over CatBoost's, and the share that its intervals hold."""
    X, y = load(name)
    ours, peer, held = [], [], []
    # Five folds; on a large table, the first two give test rows enough.
    for test in np.array_split(np.arange(len(y)), 5)[: 5 if len(y) < 2_000 else 2]:
        model, catboost = AutoLocal(), CatBoostRegressor(verbose=0, allow_writing_files=False)
        ours += list(predictions(model, X, y, test) - y[test])
        peer += list(predictions(catboost, X, y, test) - y[test])
        low, high = model.predict_interval(X[test])
        held += list((low <= y[test]) & (y[test] <= high))
    ratio = np.sum(np.square(ours)) / np.sum(np.square(peer))
    return f"{len(y):,} × {X.shape[1]}", float(ratio), float(np.mean(held))


def published_rows(wanted: list[str]) -> Iterator[str]:
    for name, published in PUBLISHED.items():
        if (UCI / f"{name}.csv.gz").exists() and (not wanted or "uci" in wanted):
            table = pd.read_csv(UCI / f"{name}.csv.gz").to_numpy(float)
            X, y = table[:, :-1], table[:, -1]
            lines = (UCI / f"{name}.test-rows.txt").read_text().splitlines()
            splits = [np.array(line.split(), int) for line in lines]
            misses = (predictions(AutoLocal(), X, y, test) - y[test] for test in splits)
            rmse = np.mean([np.sqrt(np.mean(each**2)) for each in misses])
            yield f"| {name} | {len(splits)} | {published:.2f} | {rmse:.3g} |"


def main(wanted: list[str]) -> None:
    print("| Table | Rows × columns | ÷ CatBoost | Held |\n|---|--:|--:|--:|")
    ratios = {}
    for name in (name for name in NAMES if not wanted or name in wanted):
        shape, ratios[name], held = measure(name)
        label = name + "*" * (name in SET_ASIDE)
        print(f"| {label} | {shape} | {ratios[name]:.2f} | {held:.1%} |", flush=True)
    for label, names in ("Set aside (*)", SET_ASIDE), ("All", NAMES):
        if found := {name: ratios[name] for name in names if name in ratios}:
            median, worst = np.median(list(found.values())), max(found, key=found.__getitem__)
            print(f"| **{label}** | | median {median:.2f}; worst {found[worst]:.2f} ({worst}) | |")
    print("\n| UCI table | Splits | Published RMSE | AutoLocal |\n|---|--:|--:|--:|")
    for row in published_rows(wanted):
        print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
