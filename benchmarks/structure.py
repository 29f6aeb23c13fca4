"""What Predict says of later rows and new subjects, against what then happens.

python -m benchmarks.structure [series | subjects | TABLE ...]

No setting is changed but the target. In alphabetical order, every third table is set aside.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.real_tables import from_r
from regress_lab import analyse

SERIES = {
    "AER": "DutchSales FrozenJuice PepperPrice UKNonDurables USMacroG",
    "datasets": "AirPassengers JohnsonJohnson LakeHuron Nile UKDriverDeaths UKgas USAccDeaths "
    "austres co2 ldeaths nhtemp nottem",
    "forecast": "gas wineind woolyrnq",
}
# name: (R package, target, subject, columns to drop)
SUBJECTS = {
    "BodyWeight": ("nlme", "weight", "Rat", ""),
    "CO2": ("datasets", "uptake", "Plant", ""),
    "ChickWeight": ("datasets", "weight", "Chick", ""),
    "Dialyzer": ("nlme", "rate", "Subject", "index"),
    "Guns": ("AER", "violent", "state", "murder robbery"),
    "Milk": ("nlme", "protein", "Cow", ""),
    "Orthodont": ("nlme", "distance", "Subject", ""),
    "Oxboys": ("nlme", "height", "Subject", "Occasion"),
    "Sitka": ("MASS", "size", "tree", ""),
    "Soybean": ("nlme", "weight", "Plot", ""),
    "dietox": ("geepack", "Weight", "Pig", "Feed Litter"),
    "epil": ("MASS", "y", "subject", "lbase lage V4"),
    "pbcseq": ("survival", "albumin", "id", "futime status"),
    "sleepstudy": ("lme4", "Reaction", "Subject", ""),
    "spruce": ("geepack", "logsize", "id", "wave"),
}
KEPT_BACK = 0.15  # of a series; of subjects it is each third in turn
_AS_TABLE = "data.frame(at=c(time(x)), steps=frequency(x), value=as.matrix(x)[, 1])"


class Outcome(NamedTuple):
    question: str  # that the table alone was asked
    model: str
    quoted: float
    real: float
    held: float
    repeated: float = np.nan  # the error of repeating the last season


def outcome(known: pd.DataFrame, new: pd.DataFrame, target: str) -> Outcome:
    analysis = analyse(known, target=target)
    predictions = analysis.predict(new.drop(columns=target))
    lead, actual = analysis.led_by(predictions), new[target].to_numpy()
    predicted, low, high = predictions.added.to_numpy(float).T[:3]
    held = np.mean((low <= actual) & (actual <= high))
    return Outcome(analysis.question, lead.model, lead.error.rmse, _rms(actual - predicted), held)


def forecast(name: str) -> Outcome:
    package = next(package for package, names in SERIES.items() if name in names.split())
    series = from_r(package, name, _AS_TABLE)
    months = np.rint(12 * (series["at"] - 1970)).astype(int).to_numpy().astype("datetime64[M]")
    frame = pd.DataFrame({"date": months.astype("datetime64[s]"), "value": series["value"]})
    end, season = round((1 - KEPT_BACK) * len(frame)), series["steps"][0]
    repeated = np.resize(frame["value"][end - season : end], len(frame) - end)
    found = outcome(frame[:end], frame[end:], "value")
    return found._replace(repeated=_rms(frame["value"][end:] - repeated))


def new_subjects(name: str) -> Outcome:
    package, target, subject, dropped = SUBJECTS[name]
    frame = from_r(package, name).drop(columns=dropped.split()).dropna(subset=target)
    labels, subjects = pd.factorize(frame[subject])
    thirds = np.random.default_rng(0).permutation(len(subjects))[labels] % 3
    runs = pd.DataFrame(outcome(frame[thirds != n], frame[thirds == n], target) for n in range(3))
    words = ("/".join(runs[column].unique()) for column in ("question", "model"))
    return Outcome(*words, _rms(runs["quoted"]), _rms(runs["real"]), runs["held"].mean())


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def _print_summary(label: str, outcomes: list[Outcome]) -> None:
    runs = pd.DataFrame(outcomes)
    honesty, skill = runs["real"] / runs["quoted"], runs["real"] / runs["repeated"]
    print(
        f"| **{label}** | | | median {honesty.median():.2f}; {honesty.between(0.75, 1.3).sum()} of "
        f"{len(runs)} within 0.75 to 1.3 | mean {runs['held'].mean():.0%} | "
        + (f"geometric mean {np.exp(np.log(skill).mean()):.2f}" if skill.count() else "")
        + " |"
    )


def main(wanted: list[str]) -> None:
    print("| Table | Question | Model | Real ÷ quoted | Held | ÷ last season |")
    print("|---|---|---|--:|--:|--:|")
    kinds = {
        "series": (" ".join(SERIES.values()).split(), forecast),
        "subjects": (SUBJECTS, new_subjects),
    }
    for kind, (names, measure) in kinds.items():
        ordered, results = sorted(names, key=str.lower), {}
        aside = ordered[2::3]
        for name in ordered:
            labels = {kind, name, f"{kind}-{'aside' if name in aside else 'development'}"}
            if not wanted or labels & set(wanted):
                found = results[name] = measure(name)
                skill = "" if np.isnan(found.repeated) else f"{found.real / found.repeated:.2f}"
                cells = name + "*" * (name in aside), *found[:2], f"{found.real / found.quoted:.2f}"
                print(f"| {' | '.join(cells)} | {found.held:.0%} | {skill} |", flush=True)
        if set_aside := [results[name] for name in aside if name in results]:
            _print_summary("Set aside (*)", set_aside)
        if results:
            _print_summary(f"All {kind}", list(results.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
