"""`regress-lab fit` against five-fold validation of default CatBoost, each as a process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Job

OURS = "import sys; from regress_lab.cli import main; main(['fit', sys.argv[1]])"
CATBOOST = """
import sys, numpy, pandas, catboost
X = pandas.read_csv(sys.argv[1])
y, fold = X.pop("y"), numpy.arange(len(X)) % 5
for held in range(5):
    model = catboost.CatBoostRegressor(verbose=0, allow_writing_files=False)
    model.fit(X[fold != held], y[fold != held]).predict(X[fold == held])
"""


def _run(program: str, path: Path) -> None:
    subprocess.run([sys.executable, "-c", program, path], check=True, capture_output=True)


def jobs() -> Iterator[Job]:
    for rows, columns in (1_000, 8), (10_000, 8), (100_000, 8), (2_000, 60):
        rng = np.random.default_rng(rows + 1)
        X = rng.random((rows, columns))
        # Friedman's first problem; the other columns are noise.
        y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
        frame = pd.DataFrame(X).add_prefix("x").assign(y=y + rng.normal(size=rows))
        with tempfile.TemporaryDirectory() as folder:
            frame.round(5).to_csv(path := Path(folder, "table.csv"), index=False)
            yield Job(
                f"regress-lab fit, {rows:,} × {columns}",
                partial(_run, OURS, path),
                "CatBoost, five folds",
                partial(_run, CATBOOST, path),
                floor=2,
                agree=None,
                is_process=True,
            )
