"""Far beyond the data the model goes flat. Where it was straight all along, its line goes on."""

from collections.abc import Callable, Iterator

import numpy as np

from regress_core.checks import Floats, Rows

STOPS = 5
STRAIGHT, CURVED = 0.05, 0.15  # the farthest stop from the chord, as a share of its rise
FARTHEST = 1_000  # ranges beyond the data


def onward(
    predict: Callable[[Floats], Floats], X: Floats, queries: Floats
) -> Iterator[tuple[Rows, Floats, Floats]]:
    """Corrections (which queries, a weight for each, rows): add weight × the row's prediction.

    A query's line is the chord through its predictions at the two ends of a column's range.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    outside = ((queries < low) | (queries > high)) & ((low < X) & (high > X)).any(axis=0)
    (rows,) = np.nonzero(outside.any(axis=1))
    at_edge = np.where(outside[rows], np.clip(queries[rows], low, high), queries[rows])
    trust, chords = np.ones(len(rows)), []
    for column in np.flatnonzero(outside.any(axis=0)):
        (some,) = np.nonzero(outside[rows, column])
        stops = np.repeat(at_edge[None, some], STOPS, axis=0)
        stops[..., column] = np.linspace(low[column], high[column], STOPS)[:, None]
        heights = predict(stops.reshape(-1, X.shape[1])).reshape(STOPS, -1)
        bow = np.abs(heights - np.linspace(heights[0], heights[-1], STOPS)).max(axis=0)
        with np.errstate(all="ignore"):
            bend = np.nan_to_num(bow / np.abs(heights[-1] - heights[0]), nan=1, posinf=1)
            beyond = (queries[rows[some], column] - at_edge[some, column]) / (high - low)[column]
        straight = np.interp(bend, [STRAIGHT, CURVED], [1, 0])
        trust[some] *= 1 - straight
        chords.append((some, straight * np.clip(beyond, -FARTHEST, FARTHEST), stops))
    if (trust < 1).any():
        # As far as a line takes over, it starts from the edge of the data.
        yield rows, trust - 1, queries[rows]
        yield rows, 1 - trust, at_edge
        for some, weights, stops in chords:
            yield rows[some], weights, stops[-1]
            yield rows[some], -weights, stops[0]
