"""A model's predictions at every value of its knob: the frames that a slider runs through."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from regress_core import LWR, LeastSquares
from regress_core.engine import KERNELS, Fitted, Floats, Line, Rows
from regress_core.splits import sample_rows
from regress_lab.studies.knobs import affordable_queries, round_up
from regress_lab.studies.study import Model, Setup, remembered
from regress_lab.tables.variable import Variable

MOST_DRAWN = 1_000
MOST_MOVED = 309  # points that can all follow a slider at full speed
GRID_POINTS = 1_000


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """Some rows of a dataset; `rows` are their positions in it."""

    rows: Rows
    X: Floats
    y: Floats


@remembered("Fitting")
def fit(setup: Setup) -> Fitted:
    return setup.dataset.fit(setup.model, setup.dataset.train)


def fitted_model(setup: Setup) -> Model:
    return cast(Model, fit(setup).model)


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
    grid: Floats
    fits: Floats  # (values, grid)
    intercept: float  # of the one least-squares line through all the training rows
    slope: float
    line: Floats  # that line at both ends of the grid

    @cached_property
    def stops(self) -> Floats:
        """About a hundred round positions for a query: in the user's units, or days for dates."""
        low, high = self.grid[[0, -1]]
        if self.variable.log:
            return np.unique([float(f"{x:.3g}") for x in np.exp(np.linspace(low, high, 100))])
        step = round_up((high - low) / 200)
        stops = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        return np.unique([float(f"{stop + 0.0:.15g}") for stop in stops])

    def stop_near(self, wanted: float = np.nan) -> float:
        """The stop nearest to `wanted`, or to the median if that lies outside the data."""
        stops = self.stops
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
    grid = _span(np.r_[train.X, test.X], GRID_POINTS if np.size(values) <= 200 else 250)
    line = LeastSquares().fit(model.X_, model.y_)
    return Curves(
        dataset.variables[0],
        dataset.outcome,
        train,
        test,
        grid,
        model.predict_path(grid, values),
        line.intercept_,
        float(line.coef_[0]),
        line.predict(grid[[0, -1]]),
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


@remembered("Fitting")
def at_queries(setup: Setup, values: ArrayLike, stops: ArrayLike) -> QueryFits:
    model = fitted_model(setup)
    queries = np.log(stops) if setup.dataset.variables[0].log else np.asarray(stops)
    radii = model.radius_path(queries, values) * model.scales_[0]
    offsets = np.abs(np.linspace(-1, 1, 61))
    if isinstance(model, LWR):
        kernel = KERNELS[model.kernel]
        reach = 1.0 if kernel.ends else 3.0
        predictions, slopes = model.line_path(queries, values)
        profile = kernel.weight(offsets * reach)
        return QueryFits(queries, predictions, radii, slopes[..., 0], profile, reach)
    # 1/d has no top, so it is drawn level over the nearest tenth.
    by_distance = model.weights == "distance"
    profile = 0.1 / np.maximum(offsets, 0.1) if by_distance else np.ones_like(offsets)
    assert isinstance(model.search_, Line)
    rows = model.search_.rows_within(queries, radii)
    if by_distance:
        hits = model.search_.rows_within(queries, 0 * radii)
        rows = np.where(hits, hits, rows)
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
    test = _by_target(_points(setup, dataset.test, min(affordable, MOST_MOVED * 2 // 3)))
    train = _by_target(_points(setup, dataset.train, min(affordable, MOST_MOVED - len(test.y))))
    predicted = np.split(model.predict_path(np.r_[train.X, test.X], values), [len(train.y)], axis=1)
    axes = surfaces = None
    if len(dataset.variables) == 2 and all(each.kind != "category" for each in dataset.variables):
        side = int(np.clip(np.sqrt(affordable), 16, 40 if np.size(values) <= 200 else 24))
        first, second = np.r_[train.X, test.X].T
        axes = _span(first, side), _span(second, side)
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        surfaces = model.predict_path(grid, values).reshape(-1, side, side)
    return CloudFit(
        dataset.variables, dataset.outcome, train, test, predicted[0], predicted[1], axes, surfaces
    )


def local_planes(setup: Setup, taus: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """The intercepts (τ, queries), and the slopes (τ, queries, variables)."""
    model = fitted_model(setup)
    assert isinstance(model, LWR)
    heights, slopes = model.line_path(queries, taus)
    return heights - (slopes * queries).sum(axis=-1), slopes


def _by_target(points: DrawnRows) -> DrawnRows:
    order = np.argsort(points.y, kind="stable")
    return DrawnRows(points.rows[order], points.X[order], points.y[order])
