"""A model's predictions at every value of its knob: the frames that a slider runs through."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from regress_core import KNN, LWR, LeastSquares
from regress_core.engine import KERNELS, Fitted, Floats, Rows
from regress_core.splits import sample_rows
from regress_lab.studies.knobs import affordable_queries, round_up
from regress_lab.studies.study import Model, Setup, remembered
from regress_lab.tables.variable import Variable

MOST_DRAWN = 1_000
MOST_MOVED = 309  # points that can all follow a slider at full speed
GRID_POINTS = 1_000
MANY_FRAMES = 200  # of more values of the knob, each frame is coarser


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """Some rows of a dataset; `rows` are their positions in it."""

    rows: Rows
    X: Floats
    y: Floats


@remembered("Fitting")
def fit(setup: Setup) -> Fitted:
    return setup.dataset.fit(setup.model, setup.dataset.train)


@dataclass(frozen=True, eq=False)
class RememberingFit(Fitted):
    """On a large table, the rows that a page draws are those that it has just scored."""

    setup: Setup

    @classmethod
    def of(cls, setup: Setup) -> "RememberingFit":
        fitted = fit(setup)
        return cls(fitted.model, fitted.transform, setup)

    def path(self, X: Floats, values: Floats | None) -> Floats:
        return self.setup.remember(("path", X, values), partial(super().path, X, values), "Fitting")


def fitted_model(setup: Setup) -> Model:
    return cast(Model, fit(setup).model)


def counted_rows(model: Model) -> np.ndarray:
    """Which of a fitted model's rows can have any weight. A robust fit gives outliers none."""
    return model.row_weights() > 0 if isinstance(model, LWR) else np.ones(len(model.y_), bool)


def _points(setup: Setup, rows: Rows, most: int) -> DrawnRows:
    dataset, rows = setup.dataset, sample_rows(rows, most)
    return DrawnRows(rows, fit(setup).transform(dataset.X[rows]), dataset.y[rows])


@dataclass(frozen=True, eq=False)
class Curves:
    """The fit on one variable."""

    variable: Variable
    outcome: Variable
    train: DrawnRows
    test: DrawnRows
    values: np.ndarray  # of the knob
    grid: Floats
    fits: Floats  # (values, grid)
    intercept: float  # of the one least-squares line through all the training rows
    slope: float
    line: Floats  # that line at both ends of the grid
    ignored: np.ndarray  # which of `train` a robust fit takes for outliers

    @cached_property
    def stops(self) -> Floats:
        """The positions of a query, in the user's units, or days for dates.

        They are round numbers, and the rows' own values. Of very many, these are evenly thinned.
        """
        own = np.unique(np.r_[self.train.X, self.test.X])
        count = min(len(own), 300 if len(self.values) <= MANY_FRAMES else 50)
        own = own[np.linspace(0, len(own) - 1, count).round().astype(int)]
        if self.variable.log:
            own = np.array([float(f"{x:.14g}") for x in np.exp(own)])
        return np.union1d(self._round_stops, own)

    @cached_property
    def _round_stops(self) -> Floats:
        low, high = self.grid[[0, -1]]
        if self.variable.log:
            return np.unique([float(f"{x:.3g}") for x in np.exp(np.linspace(low, high, 100))])
        step = round_up((high - low) / 200)
        stops = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        return np.unique([float(f"{stop + 0.0:.15g}") for stop in stops])

    def stop_near(self, wanted: float = np.nan) -> float:
        """`wanted`, or the round stop nearest to it. Outside the data, the median stands in."""
        stops = self.stops if wanted in self.stops else self._round_stops
        if not stops[0] <= wanted <= stops[-1]:
            median = float(np.percentile(self.train.X, 50, method="nearest"))
            wanted = np.exp(median) if self.variable.log else median
        return float(stops[np.abs(stops - wanted).argmin()])


@remembered("Fitting")
def curves(setup: Setup, values: ArrayLike) -> Curves:
    dataset, model = setup.dataset, fitted_model(setup)
    train = _points(setup, dataset.train, MOST_DRAWN)
    test = _points(setup, dataset.test, MOST_DRAWN // 4)
    # Hundreds of frames are too many to send at full resolution.
    grid = _span(np.r_[train.X, test.X], GRID_POINTS if np.size(values) <= MANY_FRAMES else 250)
    line = LeastSquares().fit(model.X_, model.y_)
    return Curves(
        dataset.variables[0],
        dataset.outcome,
        train,
        test,
        np.asarray(values),
        grid,
        model.predict_path(grid, values),
        line.intercept_,
        float(line.coef_[0]),
        line.predict(grid[[0, -1]]),
        np.isin(train.rows, dataset.train[~counted_rows(model)]),
    )


def _span(x: Floats, count: int) -> Floats:
    margin = 0 if x.max() > x.min() else max(abs(x.max()) / 2, 1)
    return np.linspace(x.min() - margin, x.max() + margin, count)


@dataclass(frozen=True, eq=False)
class QueryFits:
    """Why the curve is where it is, at each query; the tables are (values, queries)."""

    queries: Floats
    predictions: Floats
    radii: Floats  # the k-th distance or the bandwidth, in the variable's units
    slopes: Floats | None  # of the local lines
    profile: Floats  # the weights from −reach to +reach radii around the query
    reach: float
    rows: Rows | None = None  # how many k-NN averages: ties add some, a hit may leave fewer
    nearest: Floats | None = None  # for LWR, each query's distance to a row that counts
    degree: int = 1


@remembered("Fitting")
def at_queries(setup: Setup, values: ArrayLike, stops: ArrayLike) -> QueryFits:
    model = fitted_model(setup)
    queries = np.log(np.asarray(stops)) if setup.dataset.variables[0].log else np.asarray(stops)
    radii = model.radius_path(queries, values) * model.scales_[0]
    offsets = np.abs(np.linspace(-1, 1, 61))
    if isinstance(model, LWR):
        kernel = KERNELS[model.kernel]
        reach = 1.0 if kernel.ends else 3.0
        predictions, slopes = model.line_path(queries, values)
        profile = kernel.weight(offsets * reach)
        counted = counted_rows(model)
        search = KNN(1).fit(model.X_[counted], model.y_[counted])
        nearest = search.radius_path(queries, [1])[0]
        local = QueryFits(queries, predictions, radii, slopes[..., 0], profile, reach)
        return replace(local, nearest=nearest, degree=model.degree)
    # 1/d has no top, so it is drawn level over the nearest tenth.
    by_distance = model.weights == "distance"
    profile = 0.1 / np.maximum(offsets, 0.1) if by_distance else np.ones_like(offsets)
    rows = model.count_path(queries, values)
    return QueryFits(queries, model.predict_path(queries, values), radii, None, profile, 1.0, rows)


@dataclass(frozen=True, eq=False)
class CloudFit:
    """The fit on several variables, at some of the rows; predictions are (values, rows)."""

    variables: tuple[Variable, ...]
    outcome: Variable
    train: DrawnRows
    test: DrawnRows
    train_predictions: Floats
    test_predictions: Floats
    axes: tuple[Floats, Floats] | None = None  # of the surface, which two variables have
    surfaces: Floats | None = None  # (values, second axis, first axis)

    @property
    def examples(self) -> tuple[DrawnRows, Floats]:
        """The rows that a visitor can ask about, and their predictions."""
        if len(self.test.rows):
            return self.test, self.test_predictions
        return self.train, self.train_predictions


@remembered("Fitting")
def cloud(setup: Setup, values: ArrayLike) -> CloudFit:
    dataset, model = setup.dataset, fitted_model(setup)
    affordable = affordable_queries(dataset, model)
    test, on_test = _by_target(setup, dataset.test, min(affordable, MOST_MOVED * 2 // 3), values)
    most = min(affordable, MOST_MOVED - len(test.y))
    train, on_train = _by_target(setup, dataset.train, most, values)
    axes = surfaces = None
    if len(dataset.variables) == 2 and all(each.kind != "category" for each in dataset.variables):
        side = int(np.clip(np.sqrt(affordable), 16, 40 if np.size(values) <= MANY_FRAMES else 24))
        first, second = np.r_[train.X, test.X].T
        axes = _span(first, side), _span(second, side)
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        surfaces = model.predict_path(grid, values).reshape(-1, side, side)
    return CloudFit(
        dataset.variables, dataset.outcome, train, test, on_train, on_test, axes, surfaces
    )


def local_planes(setup: Setup, taus: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """The intercepts (τ, queries), and the slopes (τ, queries, variables)."""
    model = fitted_model(setup)
    assert isinstance(model, LWR)
    heights, slopes = model.line_path(queries, taus)
    return heights - (slopes * queries).sum(axis=-1), slopes


def _by_target(setup: Setup, rows: Rows, most: int, values: ArrayLike) -> tuple[DrawnRows, Floats]:
    """Some of the rows in the order of their targets, and their predictions."""
    some = _points(setup, rows, most)
    predicted = RememberingFit.of(setup).path(setup.dataset.X[some.rows], np.asarray(values))
    order = np.argsort(some.y, kind="stable")
    return DrawnRows(some.rows[order], some.X[order], some.y[order]), predicted[:, order]
