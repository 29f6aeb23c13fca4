"""One model's predictions for rows that it never saw. Every model meets the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regress_core.checks import Floats, Rows
from regress_core.splits import Fold
from regress_lab.analysis.candidates import TITLES, fit_candidate
from regress_lab.analysis.errors import Error, measure
from regress_lab.studies.progress import in_shares
from regress_lab.tables.dataset import Dataset

# Limits on work are in rows, never in seconds, so that every machine gives the same numbers.
MOST_FITTED = 20_000
MOST_FITTED_CELLS = 1_000_000
MOST_SCORED = 2_000  # in a fold
ENOUGH_SCORED = 3_000  # in all, after which shuffled folds add little
LEAST_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Score:
    """`rows` are positions in the dataset. `actual` and `predicted` are in the user's units."""

    name: str
    rows: Rows
    actual: Floats
    predicted: Floats
    raw: Floats  # the predictions on the model's own scale, which may be a log
    clusters: Rows
    edges: tuple[str | None, ...]  # one for each fold that was scored
    fitted_rows: int | None  # how many rows each fit used, if those were a sample
    sampled: bool  # whether any held-out row went unscored

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def residuals(self) -> Floats:
        return self.actual - self.predicted

    @property
    def error(self) -> Error:
        return measure(self.residuals, self.clusters)


def cross_validate(dataset: Dataset, name: str, *, folded: Dataset | None = None) -> Score:
    """Score on folds of the training rows. `folded` sets their rule, but not that of tuning."""
    tuned, dataset = dataset, folded or dataset
    settings, train = dataset.settings, dataset.train
    if settings.folds == "loo":  # tuning afresh for every row would take too long
        dataset = replace(dataset, settings=replace(settings, folds=10))
    folds = dataset.cv()
    assert not isinstance(folds, str)
    count = len(folds)
    if settings.split in ("random", "given"):
        count = min(count, max(LEAST_FOLDS, -(-ENOUGH_SCORED * count // len(train))))
    chosen = (folds[place] for place in range(count))
    rounds = [_trimmed(dataset, train[fitted], train[held]) for fitted, held in chosen]
    score = _score(tuned, name, rounds)
    sampled = score.sampled or count < len(folds)
    return replace(score, clusters=_clusters(dataset, score.rows), sampled=sampled)


def score_test_rows(dataset: Dataset, name: str) -> Score:
    rounds = [_trimmed(dataset, dataset.train, dataset.test, MOST_FITTED)]
    return _score(dataset, name, rounds)


def affordable(dataset: Dataset, rows: Rows) -> Rows:
    """As many of the rows as a fit inside a comparison may use."""
    return dataset.sample(rows, min(MOST_FITTED, max(MOST_FITTED_CELLS // dataset.width, 500)))


@dataclass(frozen=True, eq=False)
class _Round:
    rows: Fold
    fits_sample: bool
    scores_sample: bool


def _trimmed(dataset: Dataset, fitted: Rows, held: Rows, most_scored: int = MOST_SCORED) -> _Round:
    rows = affordable(dataset, fitted), dataset.sample(held, most_scored)
    return _Round(rows, len(rows[0]) < len(fitted), len(rows[1]) < len(held))


def _score(dataset: Dataset, name: str, rounds: Sequence[_Round]) -> Score:
    def predict(each: _Round) -> tuple[Floats, str | None]:
        fit = fit_candidate(dataset, name, each.rows[0])
        return fit.predict(dataset.X[each.rows[1]]), fit.edge

    predictions, edges = zip(*in_shares(predict, rounds), strict=True)
    rows, raw = np.concatenate([each.rows[1] for each in rounds]), np.concatenate(predictions)
    return Score(
        name,
        rows,
        dataset.outcome.to_user(dataset.y[rows]),
        dataset.outcome.to_user(raw),
        raw,
        _clusters(dataset, rows),
        edges,
        max((len(each.rows[0]) for each in rounds if each.fits_sample), default=None),
        any(each.scores_sample for each in rounds),
    )


def _clusters(dataset: Dataset, rows: Rows) -> Rows:
    """Rows whose errors move together: those of one group, or of a tenth of the time."""
    if dataset.times is not None:
        times = dataset.times[rows]
        return np.searchsorted(np.sort(times), times) * 10 // len(rows)
    return rows if dataset.groups is None else dataset.groups[rows]
