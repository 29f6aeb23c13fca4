"""AutoLocal's model as one dense covariance matrix, straight from its formulas."""

from itertools import pairwise

import numpy as np

LEAST_NOISE = SOFTENING = 1e-6
FREE = 1e6  # the variance of the trend's constant


class DenseModel:
    """For distinct rows `X` with no outliers, whose targets have the given `means`."""

    def __init__(self, X, means, logged, ridge_penalty):
        X = X.copy()
        X[:, logged] = np.log(X[:, logged])
        is_binary = np.array([len(set(column)) == 2 for column in X.T])
        self.lines = (X - X.mean(0)) / np.where(is_binary, np.ptp(X, axis=0) / 2, X.std(0))

        self.ramps = []  # (column, width, values)
        for column, line in enumerate(self.lines.T):
            values = np.unique(line)
            knots = np.unique([values[round(k / 6 * (len(values) - 1))] for k in range(7)])
            for start, end in pairwise(knots):
                ramp = np.clip(line, start, end)
                self.ramps.append((column, end - start, ramp - ramp.mean()))
        self.bends = [ramp for ramp in self.ramps if not is_binary[ramp[0]]]

        gram = self.lines.T @ self.lines + ridge_penalty * np.eye(X.shape[1])
        guess = self.lines @ np.linalg.solve(gram, self.lines.T @ means)
        self.level = 3 * np.tanh(guess / guess.std() / 3)

    def signal(self, p, patch):
        """Among the distinct rows, under the parameters `p`. Only a patch shares a local part."""
        points = np.zeros_like(self.lines)
        for (column, _, ramp), warp in zip(self.ramps, p.warps, strict=True):
            points[:, column] += ramp * np.exp(p.scale + p.scales[column] + warp)
        points = np.c_[points, self.level * np.exp(p.level_scale)]
        r = np.sqrt(_squared_distances(points) + SOFTENING)
        rough, medium, smooth = np.exp(p.kernels)
        local = (rough + medium * (1 + r) + smooth * (1 + r + r**2 / 3)) * np.exp(-r)
        local += np.exp(p.detail - _squared_distances(self.lines * np.exp(p.detail_scales)) / 2)

        trend = self.lines * np.exp(p.slope + p.slopes) @ self.lines.T
        for column, width, ramp in self.bends:
            trend += np.outer(ramp, ramp) / width * np.exp(p.bend + p.bends[column])
        size = np.exp(p.growth[0] * self.level)
        return FREE + np.outer(size, size) * (trend + local * np.equal.outer(patch, patch))

    def noises(self, p):
        """The variance that a row's copies share, and that of each copy alone."""
        shared, own = np.exp(p.noises[:, None] + (2 * p.growth[0] + p.growth[1]) * self.level)
        return shared, own

    def covariances(self, p, patch, owner):
        """Of the signal, and of the noise, among targets that belong to the rows `owner`."""
        shared, own = self.noises(p)
        noise = np.equal.outer(owner, owner) * (shared[owner] + LEAST_NOISE) + np.diag(own[owner])
        return self.signal(p, patch)[np.ix_(owner, owner)], noise


def _squared_distances(points):
    return np.sum((points[:, None] - points) ** 2, axis=2)
