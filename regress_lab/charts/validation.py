"""Pictures of validation itself: the folds, the costs, and bias against variance."""

import numpy as np
import plotly.graph_objects as go

from regress_core.bias_variance import BiasVariance
from regress_core.engine import LOSSES
from regress_lab.charts import style
from regress_lab.charts.errors import knob_axis
from regress_lab.charts.labels import labelled
from regress_lab.charts.scene import Motion, Scene, by_knob
from regress_lab.charts.style import Trace, dots, faded, figure, line, padded, plain_axis
from regress_lab.studies.folds import FoldMap


def folds_figure(folds: FoldMap) -> go.Figure:
    """One bar a round, across the rows."""
    markers = {
        "Train": {"color": faded(style.TRAIN, 0.45)},
        "Test": {"color": faded(style.TEST, 0.7)},
        # The outline keeps a single row visible.
        "Validation": {"color": style.VALIDATION, "line": {"color": style.VALIDATION, "width": 4}},
    }
    traces = []
    for name, marker in markers.items():
        blocks = [block for block in folds.blocks if block.part == name]
        bar: Trace = {"type": "bar", "orientation": "h", "name": name, "marker": marker}
        bar |= {"y": [block.round for block in blocks], "base": [block.start for block in blocks]}
        traces.append(bar | {"x": [block.size for block in blocks], "hoverinfo": "name"})
    shown = sorted({block.round for block in folds.blocks})
    title = "round" if len(shown) == folds.rounds else f"round ({len(shown)} of {folds.rounds:,})"
    return figure(
        traces,
        barmode="overlay",
        bargap=0.35,
        xaxis=plain_axis(folds.order),
        yaxis=plain_axis(title, autorange="reversed", tickvals=shown, showgrid=False),
    )


def costs_figure(target: float) -> go.Figure:
    """Each cost against the error, for a true value of `target`."""
    error = np.linspace(-2, 2, 81)
    strokes = {
        "squared": ("Squared", style.FIT, "solid"),
        "absolute": ("Absolute", style.QUERY, "dash"),
        "target_weighted": (f"s²(s − ŝ)² at s = {target:g}", style.NEUTRAL, "dot"),
    }
    traces = [
        line(
            name, error, LOSSES[loss](np.full(81, target), target - error), {"color": c, "dash": d}
        )
        for loss, (name, c, d) in strokes.items()
    ]
    x_axis = plain_axis("miss, s − ŝ", range=[-2, 2])
    return labelled(traces, x_axis, plain_axis("cost", range=[0, 4.2]))


def resampled_scene(result: BiasVariance) -> Scene:
    """Fits to fresh draws of the noise, around the true curve."""
    values, repeats, _ = result.fits.shape
    # One trace holds every fit, with a gap after each.
    fits = np.pad(result.fits, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    x = np.tile(np.r_[result.grid, np.nan], repeats)
    traces = [
        line("Single fits", x, [], {"color": faded(style.FIT, 0.35), "width": 1}),
        line("Mean fit", result.grid, [], {"color": style.FIT, "width": 3}),
        line(
            "Truth", result.grid, result.truth, {"color": style.NEUTRAL, "dash": "dash", "width": 3}
        ),
    ]
    spread = 2.5 * np.sqrt(result.noise[0])
    y_axis = plain_axis("y", range=padded(np.r_[result.truth - spread, result.truth + spread]))
    moves = by_knob(0, "y", fits.reshape(values, -1)), by_knob(1, "y", result.mean_fit)
    return Scene(figure(traces, xaxis=plain_axis("x"), yaxis=y_axis), Motion(moves))


def decomposition_scene(result: BiasVariance, knob: str) -> Scene:
    values, total = result.values, result.bias2 + result.variance + result.noise
    top = 1.1 * min(np.nanmax(total), 2 * (result.truth.var() + result.noise[0]))
    traces = [
        line("Bias²", values, result.bias2, {"color": style.QUERY, "dash": "dashdot"}),
        line("Variance", values, result.variance, {"color": style.FIT, "dash": "longdash"}),
        line("Noise", values, result.noise, {"color": style.NEUTRAL, "dash": "dot"}),
        line("Sum of the three", values, total, {"color": style.NEUTRAL, "width": 3}),
        dots("Current", [], [], {"color": style.FIT, "size": 10}),
    ]
    parts = np.c_[result.bias2, result.variance, total]
    moves = by_knob(4, "x", np.repeat(values[:, None], 3, axis=1)), by_knob(4, "y", parts)
    y_axis = plain_axis("expected squared error", range=[0, top or 1])
    return Scene(labelled(traces, knob_axis(knob, values), y_axis), Motion(moves))
