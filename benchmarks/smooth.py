"""The smooth's coverage, error and time, beside statsmodels' `lowess` and R's `loess`.

Run `python -m benchmarks.smooth`. R's columns are left out where `Rscript` is missing.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from regress_core import Smoother
from regress_lab import smooth

CURVES = {
    "straight": lambda x: 2 * x,
    "wavy": lambda x: np.sin(4 * np.pi * x),
    "peaked": lambda x: x + 2 * np.exp(-0.5 * ((x - 0.5) / 0.05) ** 2),
}
NOISES = {"even": lambda x: 0.3 + 0 * x, "uneven": lambda x: 0.1 + 0.5 * x}
SIZES, TYPOS, POINTS = (100, 300, 1000), (0, 0.02), 50
_LOESS = """
for (rows in split(d <- read.csv(commandArgs(TRUE)), d$table)) {
  at <- pmin(seq(min(rows$x), max(rows$x), length.out = %d), max(rows$x))
  p <- predict(loess(y ~ x, rows), data.frame(x = at), se = TRUE)
  cat(p$fit, qt(0.975, p$df) * p$se.fit, "\n")
}"""
_TIMED = """d <- read.csv(commandArgs(TRUE))
cat(system.time(loess(y ~ x, d, statistics = "none"))[3])"""


def draw(rng, curve, noise, size, typos=0.0, rho=0.0):
    """A typo is off by 3 to 10, either way: ten times the usual noise or more."""
    x, errors = np.sort(rng.uniform(size=size)), rng.normal(size=size)
    for row in range(1, size if rho else 0):
        errors[row] = rho * errors[row - 1] + np.sqrt(1 - rho**2) * errors[row]
    y = CURVES[curve](x) + NOISES[noise](x) * errors
    wrong = rng.choice(size, int(typos * size), replace=False)
    y[wrong] += rng.choice([-1, 1], len(wrong)) * rng.uniform(3, 10, len(wrong))
    return x, y


def ours(rng, x, y, curve, noise):
    at, truth = np.linspace(x[0], x[-1], POINTS), CURVES[curve]
    bands = Smoother(x, y).bands(at)
    new = truth(at) + NOISES[noise](at) * rng.normal(size=POINTS)
    slope = (truth(at + 1e-6) - truth(at - 1e-6)) / 2e-6
    drawn = ~np.isnan(bands.fit)

    def held(low, values, high):
        return np.mean(((low <= values) & (values <= high))[drawn])

    return {
        "Band": held(bands.low, truth(at), bands.high),
        "Prediction band": held(bands.prediction_low, new, bands.prediction_high),
        "Slope band": held(bands.slope_low, slope, bands.slope_high),
        "Error": np.nanmean((bands.fit - truth(at)) ** 2),
    }


def in_r(script, frame):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(data := Path(folder, "rows.csv"), index=False)
        Path(folder, "job.R").write_text(script)
        output = subprocess.check_output(["Rscript", Path(folder, "job.R"), data], text=True)
    return np.array(output.split(), float)


def accuracy(cases, repeats):
    from statsmodels.nonparametric.smoothers_lowess import lowess

    rng, results, tables, truths = np.random.default_rng(15), [], [], []
    for case, _ in product(cases, range(repeats)):
        x, y = draw(rng, *case)
        at = np.linspace(x[0], x[-1], POINTS)
        truths.append(CURVES[case[0]](at))
        peer = np.interp(at, *lowess(y, x, delta=0.01).T)
        labels = dict(zip(("Curve", "Noise", "Rows", "Typos", "ρ"), case, strict=True))
        scores = ours(rng, x, y, *case[:2]) | {"lowess error": np.mean((peer - truths[-1]) ** 2)}
        results.append(labels | scores)
        tables.append(pd.DataFrame({"table": len(tables), "x": x, "y": y}))
    frame = pd.DataFrame(results)
    if shutil.which("Rscript"):
        answers = in_r(_LOESS % POINTS, pd.concat(tables)).reshape(len(tables), 2, POINTS)
        misses = np.abs(answers[:, 0] - truths)
        frame["loess band"] = (misses <= answers[:, 1]).mean(axis=1)
        frame["loess error"] = (misses**2).mean(axis=1)
    return frame


def row(label, results):
    means = results.mean(numeric_only=True)
    bands = ("Band", "Prediction band", "Slope band", "loess band")
    cells = [f"{means.get(name, np.nan):.1%}" for name in bands]
    cells += [
        f"{means['Error'] / means.get(f'{p} error', np.nan):.2f}" for p in ("loess", "lowess")
    ]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def speed():
    from statsmodels.nonparametric.smoothers_lowess import lowess

    rng = np.random.default_rng(0)
    x, y = rng.permutation(np.array(draw(rng, "wavy", "uneven", 10**6, 0.02)), axis=1)
    frame = pd.DataFrame({"x": x, "y": y, "tied": x.round(3)})
    for name, work in {
        "smooth, with its band": lambda: smooth(frame, "x", "y").curve,
        "the same, on 1,001 values of x": lambda: smooth(frame, "tied", "y").curve,
        "lowess, delta = 1% of the range, no band": lambda: lowess(y, x, delta=0.01),
    }.items():
        start = time.perf_counter()
        work()
        print(f"A million rows, {name}: {time.perf_counter() - start:.2f} s", flush=True)
    if shutil.which("Rscript"):
        print(f"A million rows, loess, no band: {in_r(_TIMED, frame[['x', 'y']])[0]:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15, help="tables for each case")
    parser.add_argument("--only", choices=["accuracy", "speed"])
    options = parser.parse_args()
    if options.only != "speed":
        print("| Tables | Band | Prediction | Slope | loess band | Error ÷ loess | ÷ lowess |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        results = accuracy(product(CURVES, NOISES, SIZES, TYPOS, [0]), options.repeats)
        row("All", results)
        for (curve, typos), part in results.groupby(["Curve", "Typos"], sort=False):
            row(f"{curve.capitalize()}, {typos:.0%} typos", part)
        for column in "Noise", "Rows":
            for value, part in results.groupby(column, sort=False):
                row(f"{column}: {value}", part)
        serial = accuracy(product(CURVES, ["even"], [300], [0], [0.5, 0.9]), options.repeats)
        for rho, part in serial.groupby("ρ"):
            row(f"Serial noise, ρ = {rho}", part)
    if options.only != "accuracy":
        speed()


if __name__ == "__main__":
    main()
