"""The patchwise algebra against one dense covariance matrix."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regress_core.kriging import model
from regress_core.kriging.columns import ColumnEncoding
from regress_core.kriging.covariance import Covariance, Observations, Parameters
from regress_core.kriging.likelihood import gradient
from regress_core.kriging.model import Kriging
from regress_core.kriging.patches import Patches
from regress_core.kriging.tuning import starting_parameters
from tests.core.kriging_oracles import DenseModel

N_DISTINCT, N_ROWS = 40, 60


class Case:
    """Forty distinct rows, some repeated with other targets, under arbitrary parameters."""

    def __init__(self, rng):
        self.X = np.column_stack([rng.lognormal(size=(N_DISTINCT, 2)), rng.integers(2, size=40)])
        self.owner = np.append(np.arange(N_DISTINCT), rng.integers(N_DISTINCT, size=20))
        self.y = np.log(self.X[self.owner, 0]) + rng.normal(0, 0.5, N_ROWS)
        means = np.array([self.y[self.owner == row].mean() for row in range(N_DISTINCT)])
        self.observed = Observations.of(self.y, self.owner)
        self.columns = ColumnEncoding(self.X, self.observed.means, np.arange(N_DISTINCT))
        self.features = self.columns.features(self.X)
        start = starting_parameters(self.columns)._replace(detail=[-3.0], detail_scales=np.zeros(3))
        self.parameters = Parameters(*(part + rng.normal(0, 0.3, len(part)) for part in start))
        self.covariance = Covariance(self.columns, self.parameters)
        self.oracle = DenseModel(self.X, means, [0, 1], self.columns.pilot.penalty)

    def dense(self, parameters, patches):
        """The covariance of the signal, and of the noise, among all sixty rows."""
        patch = np.empty(N_DISTINCT)
        for number, rows in enumerate(patches):
            patch[rows] = number
        return self.oracle.covariances(parameters, patch, self.owner)


@pytest.fixture
def problem(rng, monkeypatch):
    monkeypatch.setattr(model, "MOST_PATCH_ROWS", 12)
    return Case(rng)


def test_the_gradient_matches_finite_differences(problem):
    patches = np.array_split(np.arange(N_DISTINCT), 3)

    def loss(name, step):
        parameters = problem.parameters._replace(**{name: getattr(problem.parameters, name) + step})
        total = sum(problem.dense(parameters, patches))
        return (problem.y @ np.linalg.solve(total, problem.y) + np.linalg.slogdet(total)[1]) / 2

    ours = gradient(problem.covariance, problem.features, problem.observed, patches)
    for name, slopes in ours._asdict().items():
        steps = 1e-3 * np.eye(len(slopes))
        expected = [(loss(name, step) - loss(name, -step)) / 2e-3 for step in steps]
        assert_allclose(slopes, expected, rtol=1e-3, atol=2e-3, err_msg=name)


def test_predictions_and_leave_one_out_match_the_dense_model(problem):
    kriging, y = Kriging(problem.covariance, problem.X, problem.observed), problem.y
    assert len(kriging.patches.rows) > 2
    signal, noise = problem.dense(problem.parameters, kriging.patches.rows)
    shared = problem.oracle.noises(problem.parameters)[0][problem.owner]

    def predict(row, known):
        twins = problem.owner[known] == problem.owner[row]
        links = signal[row, known] + twins * shared[row] * (twins.sum() > 1)
        return links @ np.linalg.solve((signal + noise)[known][:, known], y[known])

    expected = [predict(row, np.arange(N_ROWS)) for row in range(N_ROWS)]
    assert_allclose(kriging.predict(problem.X[problem.owner]), expected, atol=1e-4)
    expected = [predict(row, others) for row, others in enumerate(~np.eye(N_ROWS, dtype=bool))]
    assert_allclose(kriging.predict_without(problem.owner, y), expected, atol=1e-4)


@pytest.mark.parametrize("trend_cells", [300, 1e6])
def test_weights_reproduce_predictions_whichever_patches_carry_the_trend(
    problem, rng, monkeypatch, trend_cells
):
    monkeypatch.setattr(model, "TREND_CELLS", trend_cells)
    kriging, queries = Kriging(problem.covariance, problem.X, problem.observed), rng.random((30, 3))
    assert_allclose(kriging.influence(queries) @ problem.observed.means, kriging.predict(queries))


def test_each_point_is_found_in_its_own_patch(rng):
    points = np.column_stack([rng.integers(4, size=500), rng.random(500)])
    patches = Patches(points, 40)
    assert sorted(np.concatenate(patches.rows)) == list(range(500))
    assert max(map(len, patches.rows)) <= 40
    assert list(map(list, patches.locate(points))) == list(map(list, patches.rows))


def test_coinciding_points_are_still_cut():
    assert [len(rows) for rows in Patches(np.ones((40, 2)), 10).rows] == [10] * 4
