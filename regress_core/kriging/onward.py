"""Far beyond the data the model goes flat. Where it was straight all along, its line goes on."""

from collections.abc import Callable, Iterator

import numpy as np

from regress_core.checks import Floats, Rows

STOPS = 5
STRAIGHT, CURVED = 0.05, 0.15  # the farthest stop from the chord, as a share of its rise
FARTHEST = 1_000  # ranges beyond the data
MOST_COLUMNS = 3  # of a query; those in which it lies farthest out


def onward(
    predict: Callable[[Floats], Floats], X: Floats, queries: Floats
) -> Iterator[tuple[Rows, Floats, Floats]]:
    """Corrections (which queries, a weight for each, rows): add weight × the row's prediction.

    A query's line is the chord through its predictions at the two ends of a column's range.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    has_middle = ((low < X) & (high > X)).any(axis=0)
    (rows,) = np.nonzero((((queries < low) | (queries > high)) & has_middle).any(axis=1))
    asked, each = queries[rows], np.arange(len(rows))
    with np.errstate(all="ignore"):
        beyond = np.where(has_middle, (asked - np.clip(asked, low, high)) / (high - low), 0)
    columns = np.argsort(-np.abs(beyond), axis=1)[:, :MOST_COLUMNS].T
    at_edge, trust, chords = asked.copy(), np.ones(len(rows)), []
    for column in columns:
        is_out = beyond[each, column] != 0
        edges = np.clip(asked[each, column], low[column], high[column])
        at_edge[each[is_out], column[is_out]] = edges[is_out]
    for column in columns:
        (some,) = np.nonzero(beyond[each, column])
        if len(some) == 0:
            break
        stops, own = np.repeat(at_edge[None, some], STOPS, axis=0), column[some]
        stops[:, np.arange(len(some)), own] = np.linspace(low[own], high[own], STOPS)
        heights = predict(stops.reshape(-1, X.shape[1])).reshape(STOPS, -1)
        bow = np.abs(heights - np.linspace(heights[0], heights[-1], STOPS)).max(axis=0)
        with np.errstate(all="ignore"):
            bend = np.nan_to_num(bow / np.abs(heights[-1] - heights[0]), nan=1, posinf=1)
        straight = np.interp(bend, [STRAIGHT, CURVED], [1, 0])
        trust[some] *= 1 - straight
        chords.append((some, straight * np.clip(beyond[some, own], -FARTHEST, FARTHEST), stops))
    if (trust < 1).any():
        # As far as a line takes over, it starts from the edge of the data.
        yield rows, trust - 1, asked
        yield rows, 1 - trust, at_edge
        for some, weights, stops in chords:
            yield rows[some], weights, stops[-1]
            yield rows[some], -weights, stops[0]
