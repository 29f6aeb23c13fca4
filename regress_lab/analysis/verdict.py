"""Which model to use, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regress_lab.analysis.candidates import BASELINES, TITLES
from regress_lab.analysis.errors import Error, clearly_worse, measure
from regress_lab.analysis.scores import Score
from regress_lab.tables.calendar import duration
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import counted, listed, split_unit

CONCESSION = 1.03  # the most error that simplicity may cost, however noisy the comparison
# On real series, these often lead in validation and then miss by twice as much as AutoLocal.
ERRATIC, DOUBT = ("line", "knn", "lwr"), 1.25
FEW_ROWS = 30
CLEARLY_WORSE = "clearly worse"
LEAST_LEAD = 1.01  # a smaller lead is not worth a word, however sure it is
_ABOUT = dict.fromkeys(BASELINES, "A baseline wins: no local model does clearly better.") | {
    "mean": "A baseline wins: no model gains anything clear from these columns.",
    "auto": "AutoLocal is a local model that tunes itself: it follows the overall trend, and "
    "corrects it from similar rows.",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    scores: dict[str, Score]
    recommended: str
    standings: dict[str, str]  # each model against the one with the least error
    reasons: tuple[str, ...]
    notes: tuple[str, ...]
    headline: str = ""  # the analysis words it, since the error to quote depends on the new rows


def judge(dataset: Dataset, scores: Sequence[Score]) -> Verdict:
    """Recommend the simplest model that is both close to the best and within its noise.

    `scores` has the simplest model first.
    """
    rmse = {score.name: score.error.rmse for score in scores}
    best = min(scores, key=lambda score: rmse[score.name])
    rounding = 1e-9 * rmse["mean"]  # exact fits differ by this much
    # Whatever has more error than a clearly worse model is clearly worse too.
    beaten = [
        rmse[score.name]
        for score in scores
        if rmse[score.name] > LEAST_LEAD * rmse[best.name] + rounding
        and clearly_worse(score.residuals, best.residuals, best.clusters)
    ]
    level = [s for s in scores if not beaten or rmse[s.name] < min(beaten)]
    risk = {score.name: _risk(score) for score in scores}
    safest = min(scores, key=lambda score: risk[score.name])
    chosen = next(
        score
        for score in scores
        if score in (*level, safest)
        and risk[score.name] <= CONCESSION * risk[safest.name] + rounding
    )
    standings = {s.name: "within the noise" if s in level else CLEARLY_WORSE for s in scores}
    return Verdict(
        {score.name: score for score in scores},
        chosen.name,
        standings | {best.name: "least error"},
        tuple(_reasons(chosen, best, safest, level, scores)),
        tuple(_notes(dataset, chosen)),
    )


def _risk(score: Score) -> float:
    """The error by which to choose.

    A forecast's first steps count extra. They are many separate tests, where its far end is one or
    two, which a line can pass by luck on a series that wanders.
    """
    if score.horizons is None:
        return score.error.rmse
    first = measure(score.residuals[score.horizons <= np.quantile(score.horizons, 0.2)], None)
    doubt = DOUBT if score.name in ERRATIC else 1
    return doubt * score.error.rmse ** (2 / 3) * first.rmse ** (1 / 3)


def in_sentence(name: str) -> str:
    title = TITLES[name]
    return title if name == "auto" else title[0].lower() + title[1:]


def with_unit(dataset: Dataset, error: Error) -> str:
    return f"{error} {split_unit(dataset.target)[1]}".strip()


def looking_ahead(dataset: Dataset, horizon: float | None) -> str:
    """What follows a forecast's error, which grows with the `horizon`; nothing for other errors."""
    if horizon is None or dataset.times is None or dataset.timeline is None:
        return ""
    if dataset.timeline.clock.is_calendar:
        return f", up to {duration(horizon)} ahead"
    step = np.median(np.diff(np.unique(dataset.times)))
    return f", up to {counted(max(round(horizon / step), 1), 'step')} ahead"


def _reasons(
    chosen: Score, best: Score, safest: Score, level: list[Score], scores: Sequence[Score]
) -> list[str]:
    if len(chosen.rows) > 1 and (chosen.actual == chosen.actual[0]).all():
        return [
            "The target is the same in every row that was scored, so there is nothing to learn."
        ]
    reasons = [_ABOUT[chosen.name]] if chosen.name in _ABOUT else []
    own = in_sentence(chosen.name)
    others = [in_sentence(score.name) for score in level if score is not chosen]
    if chosen is not best and safest is not best:
        reasons.append(
            f"{best.title} had less error here, but {own} is the safer forecast: it does better "
            "in the first steps, or goes astray less often."
        )
    elif chosen is not best:
        reasons.append(
            f"{best.title} had a little less error, but that may be chance, and {own} is simpler."
        )
    elif others:
        reasons.append(f"It has the least error, but its lead over {listed(others)} may be chance.")
    else:
        second = sorted(scores, key=lambda score: score.error.rmse)[1]
        lead = 1 - chosen.error.rmse / second.error.rmse
        reasons.append(
            f"It has {lead:.0%} less error than the next best, {in_sentence(second.name)}, "
            "which is more than chance would explain."
        )
    if len(chosen.rows) < FEW_ROWS:
        rows = counted(len(chosen.rows), "row")
        reasons.append(f"With only {rows} to judge by, errors and intervals are rough.")
    return reasons


def _notes(dataset: Dataset, chosen: Score) -> list[str]:
    notes, plan = [], dataset.refitting_plan
    if plan.is_sample:
        notes.append(f"The errors come from a random sample of {plan.size:,} held-out rows.")
    if not plan.alike and len(dataset.train) < len(dataset.fitted_rows):
        ahead = looking_ahead(dataset, chosen.horizon)
        notes.append(
            f"The models were compared on the training rows{ahead}. The error in the headline was "
            "then measured on all the rows, so it differs from the one in the comparison."
        )
    if dataset.outcome.log:
        notes.append("The models fit the log of the target; errors are in its own units.")
    return notes
