"""Sentences that respond to an error curve."""

import numpy as np

from regress_core import ErrorCurve
from regress_lab.studies.fits import MOST_DRAWN
from regress_lab.ui.study import Study


def judge_knob(errors: ErrorCurve, position: int, symbol: str) -> str:
    value, best = errors.values[position], errors.best
    error, least = errors.validation[position], errors.validation[errors.best_index]
    current, chosen = f"**{symbol} = {value:g}**", f"{symbol}\u00a0=\u00a0{best:g}"
    if np.isnan(error):
        cause = (
            "is more rows than a fold trains on"
            if symbol == "k"
            else "leaves some rows with no neighbour"
        )
        return f"{current} {cause}, so it has no validation error. The best is {chosen}."
    if value == best:
        at_edge = position == len(errors.values) - 1 or (position == 0 and symbol != "k")
        edge = " It lies at the edge of the range." if at_edge else ""
        return f"{current} has the lowest validation error.{edge}"
    if error <= 1.02 * least:
        return f"{current} is about as good as the best, {chosen}: within 2% on validation."
    fault = "follows the noise" if value < best else "smooths away real structure"
    if error >= 2 * least:
        excess = f"{error / least:,.3g} times" if least else "above"
    else:
        excess = f"{error / least - 1:.0%} above"
    return f"{current} {fault}: validation error is {excess} its best, at {chosen}."


def sampling_note(study: Study, errors: ErrorCurve) -> str:
    rows, notes = len(study.dataset.train), []
    if rows > MOST_DRAWN:
        notes.append(f"Charts draw a sample of the rows; fits use all {rows:,}.")
    if errors.sampled:
        notes.append(
            f"The errors are estimated from a sample of {errors.sampled:,} held-out rows; "
            "the band shows the uncertainty."
        )
    return " ".join(notes)
