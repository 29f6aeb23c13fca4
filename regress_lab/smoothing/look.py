"""What the chart on the page and the figure for print have in common."""

import numpy as np

from regress_core.engine import Bands, Floats
from regress_lab.smoothing.groups import Groups

# The first six differ for colour-blind readers, on white and on black; later ones add a dash.
_COLOURS = ("#2f7fc9", "#e08a00", "#0aa177", "#d6457f", "#8b68f0", "#8a7a66")
DISCOUNTED = "Discounted"


def colour(place: int) -> str:
    return _COLOURS[place % len(_COLOURS)]


def is_dashed(place: int) -> bool:
    return place >= len(_COLOURS)


def y_limits(groups: Groups, bands: list[Bands], prediction: bool) -> tuple[float, float]:
    """The rows that count set the axis. A band may stretch it a little, and a typo not at all."""
    heights = np.concatenate([group.y[~group.discounted] for group in groups.each])
    edges = [
        (b.prediction_low, b.prediction_high) if prediction else (b.low, b.high) for b in bands
    ]
    return _around(heights, np.concatenate(edges, axis=None), 0.15)


def slope_limits(bands: list[Bands]) -> tuple[float, float]:
    """Zero is always in view. The slope is wild at the very ends, so those may leave the chart."""
    slopes = np.concatenate([each.slope for each in bands])
    edges = np.concatenate([(each.slope_low, each.slope_high) for each in bands], axis=None)
    return _around(np.r_[0, np.nanquantile(slopes, [0.02, 0.98])], edges, 0.5)


def _around(shown: Floats, wanted: Floats, room: float) -> tuple[float, float]:
    low, high = shown.min(), shown.max()
    span = high - low or max(abs(high), 1)
    low = np.clip(np.nanmin(wanted), low - room * span, low)
    high = np.clip(np.nanmax(wanted), high, high + room * span)
    return float(low - 0.05 * span), float(high + 0.05 * span)


def within(values: Floats, limits: tuple[float, float]) -> Floats:
    """A row beyond the axis is marked just inside its edge."""
    low, high = limits
    return np.clip(values, low + (high - low) / 50, high - (high - low) / 50)
