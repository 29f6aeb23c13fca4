"""What the fit chart says at one query, as answers."""

from dataclasses import dataclass

from regress_lab.lessons.checking import Measure
from regress_lab.studies import fits
from regress_lab.studies.study import Setup


@dataclass(frozen=True)
class Probe:
    """The fit at one position of the query slider."""

    stop: float
    label: str
    prediction: Measure
    slope: Measure
    intercept: Measure
    line_slope: Measure
    line_intercept: Measure


def probe_at(setup: Setup, value: float, wanted: float) -> Probe:
    curves = fits.curves(setup, [value])
    stop = curves.stop_near(wanted)
    probes = fits.probes(setup, [value], [stop])
    height = probes.predictions.item()
    slope = 0.0 if probes.slopes is None else probes.slopes.item()
    return Probe(
        stop,
        curves.variable.label(stop),
        Measure(curves.outcome.to_user(height).item()),
        Measure(slope),
        Measure(height - slope * probes.queries.item()),
        Measure(curves.slope),
        Measure(curves.intercept),
    )
