"""Sentences that respond to an error curve."""

import math
from collections.abc import Container, Mapping

import numpy as np

from regress_core import ErrorCurve
from regress_lab.player.figure import Note
from regress_lab.player.markup import plain
from regress_lab.player.text import Text, sentence
from regress_lab.studies.fits import MOST_DRAWN
from regress_lab.studies.study import Setup, Study
from regress_lab.tables.variable import Variable
from regress_lab.wording import counted, figures, split_unit


def amount(variable: Variable, value: float) -> str:
    """A distance along a variable, in its own units."""
    if variable.log:
        return f"a factor of {figures(math.exp(min(value, 700)), 3)}"
    unit = "days" if variable.kind == "date" else split_unit(variable.name)[1]
    return f"{figures(value, 3)} {unit}".strip()


def judge_knob(errors: ErrorCurve, symbol: str, wild: Container[float] = ()) -> Text:
    """`wild` holds the values whose curves cannot be the best."""
    return sentence(
        [_judged(errors, at, symbol, value in wild) for at, value in enumerate(errors.values)]
    )


def _judged(errors: ErrorCurve, position: int, symbol: str, is_wild: bool) -> str:
    value, best = errors.values[position], errors.best
    error, least = errors.validation[position], errors.least
    current, chosen = f"**{symbol} = {value:g}**", f"{symbol}\u00a0=\u00a0{best:g}"
    if np.isnan(error):
        cause = (
            "is more rows than are left when some are held out"
            if symbol == "k"
            else "leaves some rows with no neighbour"
        )
        return f"{current} {cause}, so it has no validation error. The best is {chosen}."
    if is_wild:
        return (
            f"{current} gives a curve that swings wildly or breaks off between the rows, where "
            f"validation cannot see it. The best that does not is {chosen}."
        )
    if value == best:
        if note := passed_over_note(errors):
            return f"{current} is the best choice here. {note}"
        at_edge = position == len(errors.values) - 1 or (position == 0 and symbol != "k")
        edge = " It is at the end of the range that was tried." if at_edge else ""
        return f"{current} has the lowest validation error.{edge}"
    if error <= 1.02 * least:
        return f"{current} is about as good as the best, {chosen}: within 2% on validation."
    if error <= least + errors.validation_se[errors.best_index]:
        return (
            f"{current} has a validation error {error / least - 1:.0%} above that of the best, "
            f"{chosen}. A gap that small may be chance."
        )
    fault = "follows the noise" if value < best else "smooths away real structure"
    if error >= 2 * least:
        excess = f"{figures(error / least, 3)} times" if least else "above"
    else:
        excess = f"{error / least - 1:.0%} above"
    return f"{current} {fault}: its validation error is {excess} that of the best, {chosen}."


def passed_over_note(errors: ErrorCurve) -> str:
    """Why the best is not at the bottom of the validation curve, if it is not."""
    lowest = int(np.nanargmin(errors.validation))
    return (
        f"τ\u00a0=\u00a0{errors.values[lowest]:g} has a lower validation error, "
        f"{figures(errors.validation[lowest])}, but its curve "
        "swings wildly or breaks off between the rows."
    ) * bool(errors.least > errors.validation[lowest] * (1 + 1e-9))


def weak_fit_note(
    shown: Study, everything: Study, errors: ErrorCurve, levels: Mapping[str, float]
) -> str:
    """A ragged curve may be the variable's fault, and no setting's."""
    least, baseline = np.nanmin(errors.validation), levels["Mean baseline"]
    if len(shown.names) > 1 or len(everything.names) == 1 or not least > baseline / 2 > 0:
        return ""
    return (
        f"At best, this variable alone removes {max(1 - least / baseline, 0):.0%} "
        "of the baseline's error. Try another variable, or all of them."
    )


def typical_miss(outcome: Variable, loss: str, error: float) -> str:
    """A mean squared error's root, in the target's units, as Predict gives it."""
    if loss != "squared" or not math.isfinite(error):
        return ""
    return f"typical miss {amount(outcome, math.sqrt(error))}"


def with_miss(outcome: Variable, loss: str, error: float, form: str = " ({})") -> str:
    """The typical miss, where there is one, as Markdown to put after an error."""
    miss = typical_miss(outcome, loss, error)
    return miss and form.format(plain(miss))


def units_note(setup: Setup) -> str:
    outcome = setup.dataset.outcome
    if setup.loss != "squared":
        return f"The misses are measured on the log of {plain(outcome.name)}." * outcome.log
    logs = f", measured on the log of {plain(outcome.name)}" * outcome.log
    root = "gives" if outcome.log else "is"
    return (
        f"Each error is the mean of the squared misses{logs}. "
        f"Its square root (RMSE) {root} the typical miss."
    )


def gaps_note(study: Study) -> str:
    dataset = study.dataset
    gaps = int(np.isnan(dataset.X[dataset.train, 0]).sum()) if dataset.is_curve else 0
    return (
        f"This variable is missing in {counted(gaps, 'training row')}. "
        "The fit and the chart use its mean there."
    ) * bool(gaps)


def sampling_note(study: Study, errors: ErrorCurve) -> str:
    rows, notes = len(study.dataset.train), []
    if rows > MOST_DRAWN:
        notes.append(f"The charts show only some of the rows. The fits use all {rows:,}.")
    if errors.sampled:
        notes.append(
            f"The errors are estimated from a sample of {errors.sampled:,} held-out rows. "
            "The orange band shows how far off the validation error may be."
        )
    return " ".join(notes)


def caption(*notes: str) -> list[Note]:
    """One caption of the notes that have something to say, or none."""
    return [Note(" ".join(filter(None, notes)), "caption")] * any(notes)
