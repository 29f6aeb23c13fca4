"""The five models, each prepared and tuned on no rows but those that it is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regress_core import KNN, LWR, AutoLocal, LeastSquares, Mean, error_curve
from regress_core.checks import Floats, Rows
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.plan import Validation
from regress_core.scaling import column_scales
from regress_core.scoring import Transform
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import named

# Simplest first, which is the order of preference among equals.
TITLES = {
    "mean": "The mean",
    "line": "The straight line",
    "knn": "Tuned k-NN",
    "lwr": "Tuned LWR",
    "auto": "AutoLocal",
}
BASELINES = ("mean", "line")
MOST_SLOPES = 30  # beyond this many columns, a line for each query costs too much
MOST_TUNED = 100_000
INNER_FOLDS = 5
_KS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 140, 200])
_TAUS = np.array([0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 4, 10])


@dataclass(frozen=True, eq=False)
class Fit:
    model: Regressor
    transform: Transform
    names: Sequence[str]  # of the columns that the model sees
    edge: str | None = None  # "bottom" or "top", where the tuned knob is at an end of its range

    def predict(self, X: Floats) -> Floats:
        return self.model.predict(self.transform(X))

    @cached_property
    def _nothing_varies(self) -> bool:
        return not (np.ptp(self.model.y_) and np.ptp(self.model.X_, axis=0).any())

    def describe(self) -> str:
        model = self.model
        if isinstance(model, Mean) or self._nothing_varies:
            return "It gives every row the same prediction."
        if isinstance(model, AutoLocal):
            logged = [name for name, log in zip(self.names, model.logged_, strict=True) if log]
            logs = f", reading {named(logged)} on a log scale" if logged else ""
            return f"It follows an overall trend, and corrects it from nearby rows{logs}."
        if isinstance(model, KNN):
            weighted = ", weighted by distance" if model.weights == "distance" else ""
            return f"It averages the k = {model.k} nearest rows{weighted}."
        if isinstance(model, LWR):
            shape = "line" if model.degree else "mean"
            return f"It fits a local {shape}, with τ = {model.tau:g} standard deviations."
        return "It fits one line through all the rows, by least squares."


def fit_candidate(dataset: Dataset, name: str, rows: Rows) -> Fit:
    """`rows` are positions in the dataset, in rising order."""
    (transform, X), y = dataset.learn(rows), dataset.y[rows]
    names = getattr(transform, "names", dataset.names)
    if name == "mean" or len(rows) == 1:
        return Fit(Mean().fit(X, y), transform, names)
    if name in ("line", "auto"):
        model = LeastSquares() if name == "line" else AutoLocal(seed=dataset.settings.seed)
        return Fit(model.fit(X, y), transform, names)

    some = dataset.sample(np.arange(len(rows)), MOST_TUNED)
    variants, values, sample = _search(name, len(some), X.shape[1])
    cv, seed = _inner_folds(dataset, rows[some]), dataset.settings.seed
    unit_free = y[some] / column_scales(y[some, None])  # so that no squared error overflows
    curves = [
        error_curve(each, X[some], unit_free, values, cv=cv, seed=seed, sample=sample)
        for each in variants
    ]
    best = int(np.argmin([curve.least for curve in curves]))
    variant, curve = variants[best], curves[best]
    edge = {0: "bottom", len(values) - 1: "top"}.get(curve.best_index)
    return Fit(variant.clone(**{variant.knob: curve.best}).fit(X, y), transform, names, edge)


def _search(name: str, rows: int, columns: int) -> tuple[list[LocalRegressor], np.ndarray, int]:
    """The variants to try, the values of their knob, and how many rows to score them on."""
    variants: list[LocalRegressor]
    if name == "knn":
        variants = [KNN(scale=True), KNN(weights="distance", scale=True)]
        values, affordable = _KS[: max(1, np.searchsorted(_KS, rows))], 2e8 / (rows * columns)
    elif columns == 1:
        variants, values, affordable = [LWR(scale=True)], _TAUS, 2000
    else:
        degree = int(columns <= MOST_SLOPES)
        # The ridge tames lines that rest on a few rows.
        variants = [LWR(degree=degree, ridge=1e-3, scale=True)]
        values = _TAUS[3 if columns < 4 else 4 :]
        affordable = 3e7 / (rows * columns ** (1 + degree))
    return variants, values, int(np.clip(affordable, 150, 2000))


def _inner_folds(dataset: Dataset, rows: Rows) -> Validation:
    """Tuning holds rows out by the split's own rule, where the rows allow it."""
    units = dataset.groups if dataset.times is None else dataset.times
    if units is None or np.ptp(units[rows]) == 0:
        return "loo"
    return replace(dataset, train=rows, settings=replace(dataset.settings, folds=INNER_FOLDS)).cv()
