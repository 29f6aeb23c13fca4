"""The patchwise algebra against one dense covariance matrix."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regress_core.kriging import model
from regress_core.kriging.columns import Columns
from regress_core.kriging.covariance import LEAST_NOISE, Covariance, Observations, Settings
from regress_core.kriging.likelihood import gradient
from regress_core.kriging.model import Kriging
from regress_core.kriging.patches import Patches
from regress_core.kriging.tuning import starting_settings

N_DISTINCT, N_ROWS = 40, 60


class Problem:
    """Forty distinct rows, some repeated with other targets, under arbitrary settings."""

    def __init__(self, rng):
        self.X = np.column_stack([rng.lognormal(size=(N_DISTINCT, 2)), rng.integers(2, size=40)])
        self.owner = np.append(np.arange(N_DISTINCT), rng.integers(N_DISTINCT, size=20))
        self.y = np.log(self.X[self.owner, 0]) + rng.normal(0, 0.5, N_ROWS)
        self.observed = Observations.of(self.y, self.owner)
        self.columns = Columns(self.X, self.observed.means, np.arange(N_DISTINCT))
        self.features = self.columns.features(self.X)
        start = starting_settings(self.columns)._replace(detail=[-3.0], detail_scales=np.zeros(3))
        self.settings = Settings(*(part + rng.normal(0, 0.3, len(part)) for part in start))
        self.covariance = Covariance(self.columns, self.settings)

    def dense(self, settings, patches):
        """The covariance of the signal, and of the noise, among all sixty rows."""
        covariance = Covariance(self.columns, settings)
        sites = covariance.sites(self.features)[self.owner]
        patch = np.empty(N_DISTINCT)
        for number, rows in enumerate(patches):
            patch[rows] = number
        r = np.sqrt(np.sum((sites.points[:, None] - sites.points) ** 2, axis=2) + 1e-6)
        rough, medium, smooth = np.exp(settings.kernels)
        local = (rough + medium * (1 + r) + smooth * (1 + r + r**2 / 3)) * np.exp(-r)
        details = (self.features.lines * np.exp(settings.detail_scales))[self.owner]
        local += np.exp(settings.detail - np.sum((details[:, None] - details) ** 2, axis=2) / 2)
        local *= np.outer(sites.size, sites.size) * np.equal.outer(*[patch[self.owner]] * 2)
        variances = np.append(1e6, 1 / covariance.penalties[1:])
        noise = np.equal.outer(self.owner, self.owner) * (sites.shared_noise + LEAST_NOISE)
        return local + sites.basis * variances @ sites.basis.T, noise + np.diag(sites.own_noise)


@pytest.fixture
def problem(rng, monkeypatch):
    monkeypatch.setattr(model, "MOST_PATCH_ROWS", 12)
    return Problem(rng)


def test_the_gradient_matches_finite_differences(problem):
    patches = np.array_split(np.arange(N_DISTINCT), 3)

    def loss(name, step):
        settings = problem.settings._replace(**{name: getattr(problem.settings, name) + step})
        total = sum(problem.dense(settings, patches))
        return (problem.y @ np.linalg.solve(total, problem.y) + np.linalg.slogdet(total)[1]) / 2

    ours = gradient(problem.covariance, problem.features, problem.observed, patches)
    for name, slopes in ours._asdict().items():
        steps = 1e-3 * np.eye(len(slopes))
        expected = [(loss(name, step) - loss(name, -step)) / 2e-3 for step in steps]
        assert_allclose(slopes, expected, rtol=1e-3, atol=2e-3, err_msg=name)


def test_predictions_and_leave_one_out_match_the_dense_model(problem):
    kriging, y = Kriging(problem.covariance, problem.X, problem.observed), problem.y
    assert len(kriging.patches.rows) > 2
    signal, noise = problem.dense(problem.settings, kriging.patches.rows)
    shared = problem.covariance.sites(problem.features).shared_noise[problem.owner]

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
