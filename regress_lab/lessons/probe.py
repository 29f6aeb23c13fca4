"""What the fit chart says at one query, as answers."""

from dataclasses import dataclass

import numpy as np

from regress_core.estimator import LocalRegressor
from regress_lab.lessons.checking import Measure
from regress_lab.notation import exactly
from regress_lab.studies import fits
from regress_lab.tables.dataset import Dataset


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


def probe_at(dataset: Dataset, model: LocalRegressor, value: float, wanted: float) -> Probe:
    """At the stop nearest to `wanted`, or to the median if that lies outside the data."""
    fitted = fits.fit(dataset, model)
    curves = fits.curves(fitted, [value])
    stops = fits.query_stops(curves)
    if not stops[0] <= wanted <= stops[-1]:
        wanted = fits.typical_query(curves)
    stop = float(stops[np.abs(stops - wanted).argmin()])
    probes = fits.probes(fitted, [value], [stop])
    height = probes.predictions.item()
    slope = 0.0 if probes.slopes is None else probes.slopes.item()
    label = exactly(stop)
    if curves.variable.kind == "date":
        label = str(np.datetime_as_string(curves.variable.to_user(stop), "auto"))
    return Probe(
        stop,
        label,
        Measure(dataset.outcome.to_user(height).item()),
        Measure(slope),
        Measure(height - slope * probes.queries.item()),
        Measure(curves.slope),
        Measure(curves.intercept),
    )
