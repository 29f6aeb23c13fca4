"""How much work a large table gets. These are all the rules.

They count rows, never seconds, so that every machine gives the same numbers. None limits the rows
of a fit, and none changes a method when a table grows by a row or a column.
"""

SCORED_ROWS = 3_000  # held-out rows that give an error; as many training and test rows
FEWEST_SCORED_ROWS = 60  # where even these take too long, every other τ is left out
LOCAL_COLUMNS = 30  # Predict's LWR has at most so many slopes, since a query costs their cube
# One tuning serves several folds, as long as it sees this share of each one's rows.
TUNING_SHARE = 0.75
FORECAST_TUNING_SHARE = 0.9  # a forecast depends on the latest rows
FOLD_TUNING_ROWS = 200  # held-out rows that choose k or τ inside a fold


def curve_rows(rows: int, columns: int, method: str) -> int:
    """How many rows can be scored at every k or τ in about a second.

    In several columns, each of them visits every training row.
    """
    width = max(columns, 4)
    pairs = 2e9 / width if method == "knn" else 4e8 / width**2
    affordable = min(max(pairs / rows, FEWEST_SCORED_ROWS), SCORED_ROWS)
    return SCORED_ROWS if columns == 1 else int(affordable)


def fold_count(asked: int, rows: int) -> int:
    """For times and groups, where every fold needs a fit: fewer and larger folds on many rows."""
    return min(asked, max(40_000 // rows, 4))
