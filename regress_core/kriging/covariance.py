"""How alike the targets of two rows are expected to be."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regress_core.batches import slices
from regress_core.checks import Floats, Rows
from regress_core.kriging.columns import ColumnEncoding, Features

LEAST_NOISE = 1e-6  # of the target's variance; keeps every system well conditioned
SOFTENING = 1e-6  # added to squared distances: a root at 0 would magnify their rounding
ROUNDING = 1e-10  # a smaller square of standardised values counts as 0


class Parameters(NamedTuple):
    """What tuning learns, as logarithms. A column's own values are relative to the shared ones."""

    scale: Floats  # shared by all columns
    scales: Floats  # one a column
    warps: Floats  # one a ramp
    level_scale: Floats  # the level is one more coordinate, which follows a slanted ridge
    slope: Floats  # the variance of the trend's slopes
    slopes: Floats
    bend: Floats  # the variance of the trend's bends
    bends: Floats
    kernels: Floats  # the variances of a rough, a medium and a smooth kernel
    noises: Floats  # the variance that equal rows share, and that of each row alone
    growth: Floats  # how the signal's size, and the noise's variance, grow with the level
    detail: Floats  # the variance of a second kernel with a distance of its own; empty if none
    detail_scales: Floats  # one a column, or empty


@dataclass(frozen=True, eq=False)
class Observations:
    """Distinct rows of X, each with a summary of its standardised targets."""

    means: Floats
    counts: Floats
    scatter: Floats  # the sum of squares about the mean

    @classmethod
    def of(cls, y: Floats, distinct_row: Rows) -> "Observations":
        counts = np.bincount(distinct_row).astype(float)
        means = np.bincount(distinct_row, y) / counts
        scatter = np.bincount(distinct_row, (y - means[distinct_row]) ** 2).astype(float)
        return cls(means, counts, scatter)

    def __getitem__(self, rows: Rows) -> "Observations":
        return Observations(self.means[rows], self.counts[rows], self.scatter[rows])


@dataclass(frozen=True, eq=False)
class Sites:
    """Some rows, placed by a `Covariance`."""

    points: Floats  # warped and scaled, so that distances are Euclidean
    details: Floats  # the same for the second kernel
    basis: Floats  # of the trend: a constant, the lines, then the bends
    size: Floats  # of the signal
    shared_noise: Floats
    own_noise: Floats

    def __getitem__(self, rows: Rows | slice) -> "Sites":
        return Sites(*(values[rows] for values in vars(self).values()))

    def noise(self, counts: Floats) -> Floats:
        """The variance of the mean of `counts` targets."""
        return self.shared_noise + self.own_noise / counts + LEAST_NOISE


class Covariance:
    """Target = an additive trend + a local departure from it + noise."""

    def __init__(self, columns: ColumnEncoding, parameters: Parameters) -> None:
        self.columns, self.parameters = columns, parameters
        owner = columns.owner
        self.stretch = np.exp(parameters.scale + parameters.scales[owner] + parameters.warps)
        self.kernels = np.exp(parameters.kernels)
        slopes = parameters.slope + parameters.slopes
        bends = parameters.bend + parameters.bends[owner[columns.bends]]
        # The constant is free, which makes each prediction's weights add up to 1.
        self.penalties = np.concatenate([[0], np.exp(-slopes), np.exp(-bends)])
        self._first_ramps = np.flatnonzero(np.diff(owner, prepend=-1))

    def points(self, features: Features) -> Floats:
        warped = np.add.reduceat(features.ramps * self.stretch, self._first_ramps, axis=1)
        return np.column_stack([warped, features.level * np.exp(self.parameters.level_scale)])

    def sites(self, features: Features) -> Sites:
        size, spread = np.exp(np.outer(self.parameters.growth, features.level))
        shared, own = np.outer(np.exp(self.parameters.noises), spread * size**2)
        bends = self.columns.bends
        # Dividing by the root of its width makes a column's bends a random walk.
        shapes = features.lines, features.ramps[:, bends] / np.sqrt(self.columns.widths[bends])
        basis = np.column_stack([np.ones(len(size)), np.hstack(shapes) * size[:, None]])
        scales = np.exp(self.parameters.detail_scales)
        details = features.lines[:, : len(scales)] * scales
        return Sites(self.points(features), details, basis, size, shared, own)

    def among(self, sites: Sites) -> Floats:
        """The covariance of the local departures: only its lower triangle is complete.

        Strips of rows stay in the cache, and skip most of the upper triangle.
        """
        local = np.zeros((len(sites.size),) * 2)
        for strip in slices(len(local), 64):
            before = slice(strip.stop)
            distances, decay = distances_and_decay(sites[strip], sites[before])
            decay *= self.polynomial(distances)
            local[strip, before] = decay + self.detail(sites[strip], sites[before])
        return local

    def between(self, queries: Sites, sites: Sites, observed: Observations) -> Floats:
        """The same for queries. One that repeats a remeasured row also has its shared noise."""
        distances, decay = distances_and_decay(queries, sites)
        links = self.polynomial(distances) * decay + self.detail(queries, sites)
        each, nearest = np.arange(len(links)), distances.argmin(axis=1)
        equal = distances[each, nearest] ** 2 < SOFTENING + ROUNDING
        remeasured = observed.scatter[nearest] > ROUNDING
        links[each, nearest] += equal * remeasured * sites.shared_noise[nearest]
        return links

    def detail(self, first: Sites, second: Sites) -> Floats | float:
        """Size · size · variance · exp(−r²/2), with the whole exponent from one product."""
        if len(self.parameters.detail) == 0:
            return 0.0
        a, b = first.details, second.details
        own = [np.log(each.size) - np.sum(each.details**2, axis=1) / 2 for each in (first, second)]
        left = np.column_stack([a, own[0] + self.parameters.detail, np.ones(len(a))])
        exponents = left @ np.column_stack([b, np.ones(len(b)), own[1]]).T
        return np.exp(np.maximum(exponents, -60))  # arithmetic near underflow is very slow

    def polynomial(self, distances: Floats) -> Floats:
        """Times exp(−distance), this is the sum of the Matérn kernels 1/2, 3/2 and 5/2."""
        rough, medium, smooth = self.kernels
        values = distances * (smooth / 3)
        values += medium + smooth
        values *= distances
        values += rough + medium + smooth
        return values


def distances_and_decay(first: Sites, second: Sites) -> tuple[Floats, Floats]:
    """Each pair's distance r, and size · size · exp(−r)."""
    a, b = first.points, second.points
    distances = a @ (-2 * b.T)
    distances += np.einsum("ij,ij->i", a, a)[:, None] + SOFTENING
    distances += np.einsum("ij,ij->i", b, b)
    np.sqrt(np.abs(distances, out=distances), out=distances)
    decay = np.log(second.size) - distances
    decay += np.log(first.size)[:, None]
    return distances, np.exp(decay, out=decay)
