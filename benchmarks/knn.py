"""k-NN against pykdtree, faiss and scikit-learn. Every time includes fitting."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

from benchmarks.harness import Job, close
from regress_core import KNN, error_curve, variable_sweep
from regress_core.checks import Floats
from regress_core.splits import Fold, random_folds

K = 10
EVERY_K = np.arange(1, 51)


@cache
def examples(n: int, d: int, kind: str = "plain") -> tuple[Floats, Floats]:
    rng = np.random.default_rng(n + d)
    X = rng.normal(size=(n, d))
    y = np.sin(2 * X[:, 0]) + 0.3 * rng.normal(size=n)
    if kind == "heavy ties":
        X = np.round(2 * X if d == 1 else X / 2)
    elif kind == "even steps":
        X = np.floor(n ** (1 / d) * np.argsort(np.argsort(X, axis=0), axis=0) / n + 1e-6)
    elif kind == "skewed":
        X = np.exp(2 * X)
    return X, y


def tree_means(X: Floats, y: Floats, queries: Floats, k: int, weights: str = "uniform") -> Floats:
    order, means = np.argsort(queries[:, 0]), np.empty(len(queries))  # a tree likes them in order
    distances, rows = KDTree(X).query(queries[order], k, sqr_dists=weights == "uniform")
    if weights == "uniform":
        means[order] = np.einsum("ij->i", y.take(rows)) / k
    else:
        inverse = 1 / np.maximum(distances, 1e-300)
        means[order] = np.einsum("ij,ij->i", y.take(rows), inverse) / inverse.sum(axis=1)
    return means


def tree_curve(
    X: Floats,
    y: Floats,
    k_max: int,
    folds: Sequence[Fold] | None,
    *,
    weights: str = "uniform",
    scale: bool = False,
    train: bool = True,
) -> Floats:
    """The validation curve by one search a fold; `train` adds the training curve that we draw."""

    def search(rows: Any, queries: Any, k: int) -> tuple[Floats, Floats, Floats]:
        points, asked = X[rows], X[queries]
        if scale:
            deviations = points.std(axis=0)
            points, asked = points / deviations, asked / deviations
        distances, found = KDTree(points).query(asked, k, sqr_dists=weights == "uniform")
        return distances, y[rows].take(found), y[queries]

    def squared_errors(distances: Floats, targets: Floats, actual: Floats) -> Floats:
        if weights == "uniform":
            residuals = np.cumsum(targets, axis=1) / np.arange(1, k_max + 1)
        else:
            residuals = np.cumsum(targets / distances, axis=1) / np.cumsum(1 / distances, axis=1)
        residuals -= actual[:, None]
        return np.einsum("ij,ij->j", residuals, residuals)

    everything = np.argsort(X[:, 0])  # a tree likes its rows and queries in order
    if folds is None:
        distances, targets, actual = search(everything, everything, k_max + 1)
        if train and weights == "uniform":  # with distance weights, it is zero
            squared_errors(distances[:, :-1], targets[:, :-1], actual)
        return squared_errors(distances[:, 1:], targets[:, 1:], actual) / len(y)
    if train and weights == "uniform":
        squared_errors(*search(everything, everything, k_max))
    searches = (search(rows, held[np.argsort(X[held, 0])], k_max) for rows, held in folds)
    return np.sum([squared_errors(*found) for found in searches], axis=0) / len(y)


def nearly_all_agree(ours: Floats, theirs: Floats) -> bool:
    """faiss ranks in float32, so it misorders a few near ties."""
    return bool(np.isclose(ours, theirs, rtol=0, atol=1e-9).mean() > 0.99)


def title(job: str, n: int, d: int, *details: str) -> str:
    shown = [detail for detail in details if detail not in ("", "plain", "uniform")]
    return ", ".join([f"k-NN {job}", f"d = {d}", f"n = {n:,}", *shown])


def prediction(
    n: int,
    d: int,
    peer: str,
    floor: float | None = None,
    *,
    n_queries: int = 1000,
    kind: str = "plain",
    weights: str = "uniform",
) -> Job:
    X, y = examples(n, d, kind)
    queries = examples(n_queries + 1, d, kind)[0][1:]
    if d == 1 and n_queries < n:
        queries = np.linspace(X.min(), X.max(), n_queries)[:, None]
    peers = {
        "pykdtree": lambda: tree_means(X, y, queries, K, weights),
        "faiss": lambda: y[faiss.knn(queries.astype("f"), X.astype("f"), K)[1]].mean(axis=1),
        "scikit-learn": lambda: (
            KNeighborsRegressor(K, weights=weights, algorithm="brute").fit(X, y).predict(queries)
        ),
    }
    return Job(
        title("prediction", n, d, f"{n_queries:,} queries", kind, weights),
        lambda: KNN(K, weights=weights).fit(X, y).predict(queries),
        peer,
        peers[peer],
        floor,
        agree=None if kind == "heavy ties" else nearly_all_agree if peer == "faiss" else close,
    )


def curve(
    n: int,
    d: int,
    cv: Any,
    floor: float | None = None,
    *,
    kind: str = "plain",
    weights: str = "uniform",
    scale: bool = False,
    train: bool = True,
) -> Job:
    X, y = examples(n, d, kind)
    folds = None if cv == "loo" else list(random_folds(n, cv, seed=0))
    model, job = KNN(weights=weights, scale=scale), f"{cv}-fold" if folds else "leave-one-out"
    return Job(
        title(f"{job} curve", n, d, kind, weights, "scaled in each fold" * scale),
        lambda: error_curve(model, X, y, EVERY_K, cv=folds or "loo").validation,
        "pykdtree" if train else "pykdtree, without the training curve",
        lambda: tree_curve(X, y, EVERY_K[-1], folds, weights=weights, scale=scale, train=train),
        floor,
        agree=None if kind in ("heavy ties", "even steps") else close,
    )


def grid_search(n: int, d: int, floor: float) -> Job:
    X, y = examples(n, d)
    folds, every_fifth = list(random_folds(n, 10, seed=0)), slice(2, None, 5)
    search = GridSearchCV(
        KNeighborsRegressor(algorithm="kd_tree" if d == 1 else "brute"),
        {"n_neighbors": EVERY_K[every_fifth]},
        scoring="neg_mean_squared_error",
        cv=folds,
        refit=False,
    )
    return Job(
        title("10-fold curve", n, d),
        lambda: error_curve(KNN(), X, y, EVERY_K, cv=folds).validation[every_fifth],
        "GridSearchCV",
        lambda: -search.fit(X, y).cv_results_["mean_test_score"],
        floor,
        peer_share=1 / 5,
    )


def sweep(n: int, cv: Any, floor: float) -> Job:
    X, y = examples(n, 9)
    folds = None if cv == "loo" else list(random_folds(n, cv, seed=0))
    return Job(
        title("sweep of 40 k", n, 9, f"{cv}-fold" if folds else "leave-one-out"),
        lambda: [each.validation for each in variable_sweep(KNN(), X, y, EVERY_K[:40], cv=cv)],
        "pykdtree",
        lambda: [tree_curve(X[:, [column]], y, 40, folds) for column in range(9)],
        floor,
    )


def jobs() -> Iterator[Job]:
    for n in (100_000, 1_000_000):
        yield prediction(n, 1, "pykdtree", 3)
        yield prediction(n, 1, "pykdtree", 2, n_queries=n)
    for n in (10_000, 100_000):
        yield curve(n, 1, 10, 3)
        yield curve(n, 1, 10, train=False)
        yield curve(n, 1, "loo", 2)
    yield curve(1_000_000, 1, "loo", 4)
    for n in (400, 10_000):
        yield grid_search(n, 1, 100)
        yield grid_search(n, 8, 20)
    yield sweep(100_000, 10, 2)
    yield sweep(100_000, "loo", 2)
    for n in (10_000, 100_000):
        yield prediction(n, 8, "scikit-learn", 2)
        yield prediction(n, 30, "scikit-learn", 1)
        yield prediction(n, 8, "faiss")
        yield prediction(n, 30, "faiss")
        yield prediction(n, 8, "pykdtree")
    yield prediction(1_000_000, 8, "pykdtree")
    yield prediction(100_000, 3, "pykdtree")
    yield prediction(100_000, 3, "pykdtree", n_queries=100_000)
    yield prediction(100_000, 1, "pykdtree", n_queries=100_000, weights="distance")
    yield prediction(100_000, 1, "pykdtree", n_queries=100_000, kind="heavy ties")
    yield prediction(100_000, 8, "pykdtree", weights="distance")
    for kind in ("heavy ties", "skewed"):
        yield prediction(100_000, 8, "pykdtree", kind=kind)
    for d in (1, 8):
        yield curve(10_000, d, 10, weights="distance")
        yield curve(10_000, d, 10, scale=True)
        yield curve(10_000, d, 10, kind="heavy ties")
        yield curve(10_000, d, 10, kind="even steps")
