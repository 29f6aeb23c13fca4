"""What the fit chart says at one query, as answers."""

from dataclasses import dataclass

from regress_lab.lessons.checking import Measure
from regress_lab.studies import fits
from regress_lab.studies.study import Setup


@dataclass(frozen=True)
class QueryAnswers:
    """The fit at one position of the query slider."""

    stop: float
    label: str
    prediction: Measure
    slope: Measure
    intercept: Measure
    line_slope: Measure
    line_intercept: Measure


def answers_at(setup: Setup, value: float, wanted: float) -> QueryAnswers:
    curves = fits.curves(setup, [value])
    stop = curves.stop_near(wanted)
    at_queries = fits.at_queries(setup, [value], [stop])
    height = at_queries.predictions.item()
    slope = 0.0 if at_queries.slopes is None else at_queries.slopes.item()
    return QueryAnswers(
        stop,
        curves.variable.label(stop),
        Measure(curves.outcome.to_user(height).item()),
        Measure(slope),
        Measure(height - slope * at_queries.queries.item()),
        Measure(curves.slope),
        Measure(curves.intercept),
    )
