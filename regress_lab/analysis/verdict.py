"""Which model to use, and how sure that is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from regress_lab.analysis.candidates import BASELINES, TITLES
from regress_lab.analysis.errors import Error, clearly_worse
from regress_lab.analysis.scores import Score
from regress_lab.notation import split_unit
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import counted, listed

CONCESSION = 1.03  # the most error that simplicity may cost, however noisy the comparison
FEW_ROWS = 30
CLEARLY_WORSE = "clearly worse"
_EDGES = {
    ("knn", "bottom"): "k is 1, the edge of its range: each row copies its nearest neighbour",
    ("knn", "top"): "k is at the top edge of its range, so more smoothing might do better",
    ("lwr", "bottom"): "τ is at the bottom edge of its range, so less smoothing might do better",
    ("lwr", "top"): "τ is at the top edge of its range, where the fit is hardly local",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    scores: dict[str, Score]
    recommended: str
    standings: dict[str, str]  # each model against the one with the least error
    headline: str
    reasons: tuple[str, ...]
    notes: tuple[str, ...]


def judge(dataset: Dataset, scores: Sequence[Score], in_full: Callable[[str], Score]) -> Verdict:
    """Recommend the simplest model that is both close to the best and within its noise.

    `scores` has the simplest model first. `in_full` gives the error to quote for a model.
    """
    rmse = {score.name: score.error.rmse for score in scores}
    best = min(scores, key=lambda score: rmse[score.name])
    rounding = 1e-9 * rmse["mean"]  # exact fits differ by this much
    level = [
        score
        for score in scores
        if rmse[score.name] <= rmse[best.name] + rounding
        or not clearly_worse(score.residuals, best.residuals, best.clusters)
    ]
    chosen = next(s for s in level if rmse[s.name] <= CONCESSION * rmse[best.name] + rounding)
    standings = {s.name: "within the noise" if s in level else CLEARLY_WORSE for s in scores}
    quoted = in_full(chosen.name)
    error = with_unit(dataset, quoted.error)
    return Verdict(
        {score.name: score for score in scores},
        chosen.name,
        standings | {best.name: "least error"},
        f"Use {in_sentence(chosen.name)}: it is typically off by {error}.",
        tuple(_reasons(chosen, best, level, scores)),
        tuple(_notes(dataset, scores, quoted)),
    )


def in_sentence(name: str) -> str:
    title = TITLES[name]
    return title if name == "auto" else title[0].lower() + title[1:]


def with_unit(dataset: Dataset, error: Error) -> str:
    return f"{error} {split_unit(dataset.target)[1]}".strip()


def _reasons(chosen: Score, best: Score, level: list[Score], scores: Sequence[Score]) -> list[str]:
    if len(chosen.rows) > 1 and (chosen.actual == chosen.actual[0]).all():
        return [
            "The target is the same in every row that was scored, so there is nothing to learn."
        ]
    reasons = []
    if chosen.name == "mean":
        reasons.append("A baseline wins: no model gains anything clear from these columns.")
    elif chosen.name in BASELINES:
        reasons.append("A baseline wins: no local model does clearly better.")
    others = [in_sentence(score.name) for score in level if score is not chosen]
    if chosen is not best:
        reasons.append(
            f"The lead of {in_sentence(best.name)} is within the noise, and this is simpler."
        )
    elif others:
        reasons.append(f"Its lead over {listed(others)} is within the noise.")
    else:
        second = sorted(scores, key=lambda score: score.error.rmse)[1]
        lead = 1 - chosen.error.rmse / second.error.rmse
        reasons.append(
            f"Its lead of {lead:.0%} over the next best, {in_sentence(second.name)}, "
            "is beyond the noise."
        )
    if len(chosen.rows) < FEW_ROWS:
        rows = counted(len(chosen.rows), "row")
        reasons.append(f"With only {rows} to judge by, errors and intervals are rough.")
    return reasons


def _notes(dataset: Dataset, scores: Sequence[Score], quoted: Score) -> list[str]:
    notes = [
        f"In most folds, the best {words}."
        for score in scores
        for (name, edge), words in _EDGES.items()
        if name == score.name and 2 * score.edges.count(edge) > len(score.edges)
    ]
    first = scores[0]
    if first.sampled:
        notes.append(f"The errors come from a seeded sample of {len(first.rows):,} held-out rows.")
    if first.fitted_rows:
        full = "A test error comes" if quoted.fitted_rows else "Quoted errors and intervals come"
        notes.append(
            f"The five were compared on fits to a seeded sample of {first.fitted_rows:,} rows, so "
            f"their errors may run high. {full} from a fit at full size."
        )
    if dataset.outcome.log:
        notes.append("The models fit the log of the target; errors are in its own units.")
    return notes
