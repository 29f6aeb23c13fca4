"""Locally weighted regression against statsmodels, and its options against our plain fit."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from statsmodels.nonparametric.kernel_regression import KernelReg

from benchmarks.harness import Job, close
from regress_core import LWR, error_curve
from regress_core.checks import Floats

SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "normal": lambda z: z,
    "skewed": lambda z: np.exp(1.5 * z),
    "heavy ties": lambda z: np.round(2 * z) / 2,
    "gapped": lambda z: np.tanh(z) + 4 * np.sign(z),
    "even": lambda z: 100 * z % 12**0.5,  # uniform, with a standard deviation of 1
}
OPTIONS: list[dict[str, Any]] = [
    {"degree": 0},
    {"degree": 2},
    {"kernel": "tricube"},
    {"kernel": "epanechnikov"},
    {"neighbors": 40},
    {"neighbors": 40, "kernel": "tricube", "degree": 2},
]


@cache
def examples(n: int, d: int, shape: str = "normal") -> tuple[Floats, Floats]:
    rng = np.random.default_rng(n + d)
    X = SHAPES[shape](rng.normal(size=(n, d)))
    return X, np.sin(2 * X[:, 0]) + X[:, -1] + rng.normal(0, 0.3, n)


def kernel_reg(X: Floats, y: Floats, tau: float, queries: Floats) -> Floats:
    return KernelReg(y, X, "c" * X.shape[1], bw=[tau] * X.shape[1], rng=0).fit(queries)[0]


def prediction(
    n: int, d: int, m: int, tau: float, floor: float | None, every: int, shape: str = "normal"
) -> Job:
    """statsmodels loops over the queries, so it is given one in `every`."""
    X, y = examples(n, d, shape)
    if d == 1:
        queries = np.linspace(np.quantile(X, 0.001), np.quantile(X, 0.999), m)[:, None]
    else:
        queries = examples(m, d, shape)[0]
    return Job(
        f"LWR, n = {n:,}, d = {d}, {m:,} queries, {shape}",
        lambda: LWR(tau).fit(X, y).predict(queries),
        "statsmodels",
        lambda: kernel_reg(X, y, tau, queries[::every]),
        floor,
        lambda ours, theirs: close(ours[::every], theirs),
        len(queries[::every]) / m,
    )


def leave_one_out(n: int, d: int, taus: Floats, floor: float | None) -> Job:
    X, y = examples(n, d)
    rows = np.argsort(np.linalg.norm(X, axis=1))[: n // 2 : n // 40]  # its pinv fails in the tails

    def peer() -> Floats:
        predictions = np.empty((len(taus), len(rows)))
        for place, row in enumerate(rows):
            X_rest, y_rest = np.delete(X, row, axis=0), np.delete(y, row)[:, None]
            model = KernelReg(y_rest, X_rest, "c" * d, bw=[1] * d, rng=0)
            for value, tau in enumerate(taus):
                # As its own cv_loo does, without a new model for each bandwidth.
                fit = model.est["ll"](np.full(d, tau), y_rest, X_rest, X[row])
                predictions[value, place] = fit[0].item()
        return predictions

    return Job(
        f"LWR leave-one-out, n = {n:,}, d = {d}, {len(taus)} τ",
        lambda: LWR().fit(X, y).loo_path(taus),
        "statsmodels",
        peer,
        floor,
        lambda ours, theirs: close(ours[:, rows], theirs),
        len(rows) / n,
    )


def slider(n: int, shape: str = "normal", **options: Any) -> None:
    """What the page computes for its slider on one variable."""
    X, y = examples(n, 1, shape)
    model, taus = LWR(scale=True, **options).fit(X, y), np.geomspace(0.003, 20, 67)
    model.predict_path(np.linspace(X.min(), X.max(), 1000), taus)
    model.line_path(np.linspace(X.min(), X.max(), 150), taus)
    model.predict_path(X[:5000], taus)
    if n <= 5000:
        model.loo_path(taus)


def curve(n: int, shape: str = "normal", cv: Any = "loo", **options: Any) -> None:
    error_curve(LWR(**options), *examples(n, 8, shape), np.geomspace(0.05, 20, 25), cv=cv)


def sampled_curve(n: int) -> None:
    X, y = examples(n, 8)
    LWR(scale=True).fit(X, y).loo_path(np.geomspace(0.05, 20, 25), np.arange(30))


def variant(title: str, work: Callable[..., None], n: int, **changes: Any) -> Job:
    """No exact peer has these options, so they are set beside our own plain fit."""
    name = ", ".join(f"{key} = {value}" for key, value in changes.items())
    return Job(
        f"LWR {title}, n = {n:,}, {name}",
        lambda: work(n, **changes),
        "our plain fit",
        lambda: work(n),
        agree=None,
    )


def growth(title: str, work: Callable[[int], None]) -> Job:
    return Job(
        f"LWR {title}, n = 1,000,000",
        lambda: work(1_000_000),
        "ours at n = 100,000",
        lambda: work(100_000),
        agree=None,
    )


def jobs() -> Iterator[Job]:
    yield prediction(10_000, 1, 500, 0.1, floor=20, every=1)
    yield prediction(100_000, 1, 500, 0.1, floor=None, every=10)
    yield prediction(1_000_000, 1, 500, 0.1, floor=100, every=50)
    yield prediction(1_000_000, 1, 500, 0.3, floor=100, every=50, shape="heavy ties")
    yield leave_one_out(10_000, 1, np.geomspace(0.01, 20, 30), floor=1000)
    yield prediction(10_000, 8, 2000, 1.0, floor=15, every=10)
    yield prediction(20_000, 2, 20_000, 0.1, floor=None, every=200, shape="even")
    yield prediction(1_000_000, 8, 100, 1.0, floor=None, every=50)
    yield leave_one_out(824, 8, np.geomspace(0.5, 20, 25), floor=None)
    for n in (1030, 800_000):
        for changes in [*OPTIONS, *({"shape": shape} for shape in list(SHAPES)[1:-1])]:
            if "neighbors" in changes:
                changes = changes | {"neighbors": n // 20}
            yield variant("slider, d = 1, 67 τ", slider, n, **changes)
    for changes in [*OPTIONS[1:5], {"shape": "heavy ties"}, {"cv": 10, "scale": True}]:
        yield variant("error curve, d = 8, 25 τ", curve, 824, **changes)
    yield growth("slider, d = 1, 67 τ", slider)
    yield growth("leave-one-out of 30 rows, d = 8, 25 τ", sampled_curve)
