"""AutoLocal's test error against two peers, and every model's interval coverage, on real tables.

python -m benchmarks.accuracy [TABLE ...]
"""

import sys

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.real_tables import DEVELOPMENT, SET_ASIDE, load
from regress_core import KNN, LWR, AutoLocal, FarFromData, LeastSquares, Mean, error_curve
from regress_core.checks import Floats, Rows
from regress_core.estimator import Regressor

SHARES = "AutoLocal", "k-NN", "LWR", "Line", "Mean", "Far"


def folds(y: Floats) -> list[tuple[Rows, Rows]]:
    """Five folds; on a large table, the first two give test rows enough."""
    return list(KFold(5).split(y))[: 5 if len(y) < 2_000 else 2]


def tuned_knn() -> GridSearchCV:
    grid = {
        "kneighborsregressor__n_neighbors": [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75],
        "kneighborsregressor__weights": ["uniform", "distance"],
    }
    pipeline = make_pipeline(StandardScaler(), KNeighborsRegressor())
    return GridSearchCV(pipeline, grid, scoring="neg_mean_squared_error")


def tuned(model: KNN | LWR, values: list[float], X: Floats, y: Floats) -> Regressor:
    best = error_curve(model, X, y, values, cv="loo", sample=500).best
    return model.clone(**{model.knob: best})


def measure(name: str) -> tuple[tuple[int, ...], Floats, Floats]:
    """The table's shape, AutoLocal's MSE over each peer's, and the shares named in `SHARES`."""
    X, y = load(name)
    errors, shares = [], []
    for train, test in folds(y):
        known = X[train], y[train]
        peers = tuned_knn(), HistGradientBoostingRegressor(random_state=0)
        knn = tuned(KNN(scale=True), [2, 5, 10, 20, 50], *known)
        lwr = tuned(LWR(scale=True, degree=0), [0.25, 0.5, 1, 2, 4], *known)
        ours = [model.fit(*known) for model in (AutoLocal(), knn, lwr, LeastSquares(), Mean())]
        compared = ours[0], *(peer.fit(*known) for peer in peers)
        errors.append([(model.predict(X[test]) - y[test]) ** 2 for model in compared])
        ends = [model.predict_interval(X[test]) for model in ours]
        inside = [(low <= y[test]) & (y[test] <= high) for low, high in ends]
        shares.append([*inside, FarFromData().fit(X[train]).flag(X[test])])
    mse = np.hstack(errors).mean(axis=1)
    return X.shape, mse[0] / mse[1:], np.hstack(shares).mean(axis=1)


def print_row(label: str, shape: str, ratios: Floats, shares: Floats) -> None:
    cells = [label, shape, *(f"{r:.2f}" for r in ratios), *(f"{100 * s:.1f}" for s in shares)]
    print(f"| {' | '.join(cells)} |", flush=True)


def print_summary(label: str, results: list[tuple[Floats, Floats]]) -> None:
    ratios, shares = zip(*results, strict=True)
    print_row(f"**{label}**", "", np.exp(np.log(ratios).mean(axis=0)), np.mean(shares, axis=0))


def main(names: list[str]) -> None:
    print(f"| Table | Rows × columns | ÷ k-NN | ÷ boosting | {' | '.join(SHARES)} |")
    print("|---|" + "--:|" * (3 + len(SHARES)))
    groups = {"Chosen": names} if names else {"Set aside": SET_ASIDE, "Development": DEVELOPMENT}
    results = []
    for label, group in groups.items():
        for name in group:
            (n_rows, n_columns), ratios, shares = measure(name)
            print_row(name, f"{n_rows:,} × {n_columns}", ratios, shares)
            results.append((ratios, shares))
        print_summary(label, results[-len(group) :])
    if len(groups) > 1:
        print_summary("All", results)


if __name__ == "__main__":
    main(sys.argv[1:])
