"""The smooth: its weights against a slow twin, its bands against known curves, and its laws."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.smooth import CURVES, NOISES, draw, ours
from regress_core import InputError, Smoother
from regress_core.smoothing import bins
from regress_core.smoothing.bins import BinWeights

CONCRETE = Path(__file__).parents[2] / "sample_data/concrete.csv"


@pytest.mark.parametrize("degree", [1, 2])
def test_the_weights_are_those_of_least_squares(degree, rng):
    x, y = np.sort(rng.beta(1, 4, 900)), rng.normal(size=900)
    merged, queries = bins.Bins.of(x / x[-1], y), np.linspace(0, 1, 7)
    windows = BinWeights(merged, queries)
    levels, slopes = (each @ merged.y for each in windows.influence(0.05, degree))
    for query, width, *found in zip(queries, windows.bandwidths(0.05), levels, slopes, strict=True):
        roots = np.sqrt(merged.counts * np.exp(-0.5 * ((merged.x - query) / width) ** 2))
        assert_allclose(found, np.polyfit(merged.x - query, merged.y, degree, w=roots)[:-3:-1])


def test_bins_give_the_curve_of_the_rows(monkeypatch, rng):
    x, y = draw(rng, "wavy", "uneven", 900)
    binned = Smoother(x, y)
    monkeypatch.setattr(bins, "MOST_BINS", 900)
    whole = Smoother(x, y)
    first, second = binned.bands(x), whole.bands(x, binned.tau / whole.tau)
    widths = second.high - second.low
    assert np.mean(np.abs(first.fit - second.fit) / widths) < 0.03
    assert_allclose(np.mean((first.high - first.low) / widths), 1, atol=0.07)


@pytest.mark.slow
def test_the_bands_hold_what_they_promise(rng):
    scores = [
        ours(rng, *draw(rng, curve, noise, 150, 0.02), curve, noise)
        for curve, noise, _ in product(CURVES, NOISES, range(25))
    ]
    assert 0.93 <= np.mean([each["Band"] for each in scores]) <= 0.97
    assert 0.92 <= np.mean([each["Prediction band"] for each in scores]) <= 0.97


def test_typos_are_marked_and_move_nothing(rng):
    x, y = draw(rng, "wavy", "even", 392)
    typos = [30, 200, 333]
    y[typos] += [40, -15, 300]
    smoother, clean = Smoother(x, y), Smoother(np.delete(x, typos), np.delete(y, typos))
    assert np.flatnonzero(smoother.discounted).tolist() == typos
    assert_allclose(smoother.fitted(), clean.bands(x).fit)
    assert not Smoother(x, y, robust=False).discounted.any()


def test_skewed_noise_keeps_its_mean_and_gets_a_lopsided_prediction_band(rng):
    x = rng.uniform(size=50_000)
    bands = Smoother(x, x + rng.exponential(size=len(x))).bands(at := np.linspace(0.1, 0.9, 9))
    assert_allclose(bands.fit, at + 1, atol=0.03)
    assert_allclose(bands.prediction_low, at + 0.025, atol=0.06)
    assert_allclose(bands.prediction_high, at + 3.69, atol=0.2)


@pytest.mark.parametrize(("size", "rho"), [(300, 0.7), (20_000, 0.99)])
def test_serial_noise_gives_no_scribble(size, rho, rng):
    for _ in range(4):
        smoother = Smoother(*draw(rng, "straight", "even", size, rho=rho))
        assert smoother.correlation > 0.3 and smoother.tau > 0.02


def test_a_sharp_peak_is_not_taken_for_serial_noise(rng):
    x = np.linspace(0, 1, 300)
    y = 4 * np.exp(-0.5 * ((x - 0.5) / 0.02) ** 2) + 0.3 * rng.normal(size=300)
    assert_allclose(Smoother(x, y).bands([0.5]).fit, 4, atol=0.5)


@pytest.mark.parametrize("smoothness", [0.06, 1, 16])
def test_a_stretch_with_no_rows_is_a_gap(smoothness, rng):
    x, y = draw(rng, "wavy", "even", 300)
    kept = (x < 0.3) | (x > 0.6)
    smoother = Smoother(x[kept], y[kept])
    assert np.isnan(smoother.bands([-1, 0.31, 0.45, 0.59, 2], smoothness).fit).all()
    fit = smoother.bands(smoother.grid(200), smoothness).fit
    assert np.isnan(fit).sum() == 1 and np.nanmax(np.abs(fit)) < 2


def test_one_far_row_leaves_the_curve_of_the_rest(rng):
    x, y = draw(rng, "wavy", "even", 300)
    smoother = Smoother(np.r_[x, 1000], np.r_[y, 0])
    grid = smoother.grid(200)[:-2]
    assert np.std(smoother.bands(grid).fit - CURVES["wavy"](grid)) < 0.15


@settings(max_examples=40)
@given(st.integers(5, 70), st.integers(2, 200), st.sampled_from([0, 1]), st.integers(0, 99))
def test_neither_order_nor_units_matter(rows, distinct, noise, seed):
    rng = np.random.default_rng(seed)
    x = np.r_[0, 1, rng.integers(distinct, size=rows - 2)].astype(float)
    y, order = x + noise * rng.standard_cauchy(rows), rng.permutation(rows)
    first, second = Smoother(x, y), Smoother((x[order] + 2**20) * 2.0**-60, y[order] * 2.0**300)
    assert_array_equal(first.discounted[order], second.discounted)
    assert_allclose(first.fitted()[order], second.fitted() * 2.0**-300, atol=1e-6)
    bands = first.bands(x[~first.discounted])
    assert (bands.low <= bands.high).all() and np.isfinite(bands.slope_high).all()


def test_a_constant_comes_back():
    bands = Smoother(np.arange(30), np.full(30, 7.0)).bands([0, 11.5])
    assert_array_equal([bands.low, bands.high, bands.prediction_low], 7)


@pytest.mark.parametrize(
    ("x", "message"), [([1, 2, 3], "5 rows"), ([1] * 9, "2 values"), (np.eye(6), "one variable")]
)
def test_what_cannot_be_smoothed_is_refused(x, message):
    with pytest.raises(InputError, match=message):
        Smoother(x, np.arange(len(x)))


def test_noise_that_tied_rows_share_gives_no_scribble(rng):
    values = np.sort(rng.uniform(size=60))
    y = (2 * values + rng.normal(size=60) / 3).repeat(5) + rng.normal(size=300) / 10
    assert Smoother(values.repeat(5), y).tau > 0.05


@pytest.mark.parametrize("smoothness", [0.06, 0.25, 1])
def test_two_close_levels_make_no_spike(smoothness):
    """The concrete that was tested at 91 days is 30 MPa stronger than that tested at 90."""
    *_, age, strength = np.loadtxt(CONCRETE, delimiter=",", skiprows=1).T
    assert Smoother(age, strength).bands(np.arange(56, 120), smoothness).fit.max() < 70
