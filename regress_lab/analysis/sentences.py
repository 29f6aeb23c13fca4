"""What is said after the verdict's headline."""

from typing import TYPE_CHECKING

import numpy as np

from regress_lab.analysis.questions import finding
from regress_lab.analysis.verdict import in_sentence, looking_ahead, with_unit
from regress_lab.wording import counted, figures

if TYPE_CHECKING:
    from regress_lab.analysis.job import Analysis


def about_the_verdict(analysis: "Analysis") -> list[str]:
    dataset, chosen = analysis.dataset, in_sentence(analysis.model)
    said = list(analysis.verdict.reasons)
    if (wanted := dataset.settings.model) not in ("recommended", analysis.model):
        said.append(
            f"You chose {in_sentence(wanted)}, but that only forecasts a series' later rows."
        )
    if analysis.model != analysis.verdict.recommended:
        error = analysis.off_by(analysis.model)
        said.append(f"You chose {chosen}, which is typically off by {error}.")
    share = analysis.in_full(analysis.model).r_squared
    if share > 0.005 and analysis.question != "later":
        digits = 2 + (share > 0.995) + (share > 0.9995)
        said.append(
            f"The R² of {chosen} is {share:.{digits}f}, where 1 is perfect and 0 is as good as "
            "the mean."
        )
    if analysis.setting:
        said.append(analysis.setting.sentence(analysis.seen))
    if test := analysis.test:
        rows, error = counted(len(test.rows), "test row"), with_unit(dataset, test.error)
        error += looking_ahead(dataset, test.horizon)
        said.append(f"As a last check, on {rows} that it never saw, it was off by {error}.")
        if analysis.question == "like" and test.error.is_far_above(analysis.error):
            said.append("That is far more than in validation, so quote the test error.")
    if len(dataset.typos):
        mistyped = counted(len(dataset.typos), "row")
        said.append(
            f"Counting the {mistyped} whose target looks mistyped, the error would be "
            f"{figures(error_with_typos(analysis), 3)}."
        )
    return said


def about_the_question(analysis: "Analysis") -> list[str]:
    """Which question the errors answer, and the errors for the others."""
    found = finding(analysis.structure, analysis.question)
    return [found] * bool(found) + [other.summary for other in analysis.others]


def error_with_typos(analysis: "Analysis") -> float:
    """The root mean square over all the rows, were the mistyped targets true."""
    dataset, typos = analysis.seen, analysis.dataset.typos
    predicted = dataset.outcome.to_user(analysis.predictor.fit.predict(dataset.X[typos]))
    misses = dataset.outcome.to_user(dataset.y[typos]) - predicted
    others = analysis.error.rmse * np.sqrt(len(dataset.y) - len(typos))
    return float(np.hypot.reduce([others, *misses]) / np.sqrt(len(dataset.y)))
