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
LEAST_CLUSTERS = 1_000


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
    fitted_rows: int | None = None  # how many rows each fit used, if those were a sample
    sampled: bool = False  # whether any held-out row went unscored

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
    folds, train = _folds(dataset), dataset.train
    count = len(folds)
    if dataset.settings.split in ("random", "given"):
        count = min(count, max(LEAST_FOLDS, -(-ENOUGH_SCORED * count // len(train))))
    most, sizes, rounds = affordable_rows(dataset), [], []
    for fitted, held in map(folds.__getitem__, range(count)):
        sizes.append((len(fitted), len(held)))
        rounds.append(
            (dataset.sample(train[fitted], most), dataset.sample(train[held], MOST_SCORED))
        )
    score, (most_fitted, most_held) = _score(tuned, name, rounds), np.max(sizes, axis=0)
    return replace(
        score,
        clusters=_clusters(dataset, score.rows),
        fitted_rows=most if most_fitted > most else None,
        sampled=count < len(folds) or most_held > MOST_SCORED,
    )


def validate_in_full(dataset: Dataset, score: Score) -> Score:
    """Score again on the last fold, from all its training rows: a local model gains much by them.

    One fold cannot speak for the rest if it holds few rows, few groups or one stretch of time.
    """
    fitted, held = (dataset.train[rows] for rows in _folds(dataset)[-1])
    held = dataset.sample(held, ENOUGH_SCORED)
    if len(np.unique(_clusters(dataset, held))) < LEAST_CLUSTERS:
        return score
    return _score(dataset, score.name, [(fitted, held)])


def score_test_rows(dataset: Dataset, name: str) -> Score:
    most = MOST_FITTED if len(dataset.train) <= MOST_FITTED else ENOUGH_SCORED
    return _score(dataset, name, [(dataset.train, dataset.sample(dataset.test, most))])


def affordable_rows(dataset: Dataset) -> int:
    """How many rows a fit inside a comparison may use."""
    return min(MOST_FITTED, max(MOST_FITTED_CELLS // dataset.width, 500))


def _folds(dataset: Dataset) -> Sequence[Fold]:
    """Leave-one-out becomes ten folds, since tuning afresh for every row would take too long."""
    count = 10 if dataset.settings.folds == "loo" else dataset.settings.folds
    folds = replace(dataset, settings=replace(dataset.settings, folds=count)).cv()
    assert not isinstance(folds, str)
    return folds


def _score(dataset: Dataset, name: str, rounds: Sequence[Fold]) -> Score:
    def predict(fold: Fold) -> tuple[Floats, str | None]:
        fit = fit_candidate(dataset, name, fold[0])
        return fit.predict(dataset.X[fold[1]]), fit.edge

    predictions, edges = zip(*in_shares(predict, rounds), strict=True)
    rows, raw = np.concatenate([held for _, held in rounds]), np.concatenate(predictions)
    actual, predicted = map(dataset.outcome.to_user, (dataset.y[rows], raw))
    return Score(name, rows, actual, predicted, raw, _clusters(dataset, rows), edges)


def _clusters(dataset: Dataset, rows: Rows) -> Rows:
    """Rows whose errors move together: those of one group, or of a tenth of the time."""
    if dataset.times is not None:
        times = dataset.times[rows]
        return np.searchsorted(np.sort(times), times) * 10 // len(rows)
    return rows if dataset.groups is None else dataset.groups[rows]
