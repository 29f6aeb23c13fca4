"""An analysis as plain data and as plain text."""

import math
from dataclasses import asdict
from typing import Any

from regress_lab.analysis.errors import Error
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.sentences import error_with_typos
from regress_lab.studies.columns import left_out
from regress_lab.wording import counted, quoted


def as_data(analysis: Analysis) -> dict[str, Any]:
    """Ready for JSON, in which a number that is not finite becomes null."""
    dataset, verdict = analysis.dataset, analysis.verdict
    setting, r_squared = analysis.setting, analysis.in_full(analysis.model).r_squared
    return {
        "target": dataset.target,
        "training_rows": len(dataset.train),
        "test_rows": len(dataset.test),
        "verdict": " ".join([verdict.headline, *analysis.sentences()]),
        "recommended": verdict.recommended,
        "model": analysis.model,
        "validation": {
            name: _numbers(score.error) | {"standing": verdict.standings[name]}
            for name, score in verdict.scores.items()
        },
        "error": _numbers(analysis.error),
        "r_squared": r_squared if math.isfinite(r_squared) else None,
        "question": analysis.question,
        "other_questions": {
            other.question: {"model": other.model} | _numbers(other.error)
            for other in analysis.others
        },
        "mistyped_rows": (dataset.rows[dataset.typos] + 1).tolist(),
        "rmse_with_mistyped_rows": error_with_typos(analysis) if len(dataset.typos) else None,
        "left_out": left_out(dataset, analysis.table),
        "setting": setting and {setting.model.knob: setting.value, "page_rmse": setting.rmse},
        "test": _numbers(analysis.test.error) if analysis.test else None,
        "cautions": [
            {"kind": each.kind, "finding": each.finding, "advice": each.advice}
            | {
                name: {"question": question} | _numbers(each.answers[question])
                for name, question in zip(("usual", "strict"), each.questions, strict=True)
            }
            for each in analysis.cautions
        ],
        "notes": _notes(analysis),
        "settings": asdict(dataset.settings),
    }


def as_text(analysis: Analysis) -> str:
    dataset, verdict = analysis.dataset, analysis.verdict
    lines = [
        f"{analysis.table.name}: predicting {quoted(dataset.target)} from "
        f"{counted(len(dataset.variables), 'variable')}, with "
        f"{counted(len(dataset.train), 'training row')}",
        "",
        verdict.headline,
        *analysis.sentences(),
        "",
        f"{'Model':19}Validation RMSE ± standard error",
    ]
    for name, score in verdict.scores.items():
        lines.append(f"{score.title:19}{score.error!s:20} {verdict.standings[name]}")
    for caution in analysis.cautions:
        estimates = (f"  {question} RMSE {error}" for question, error in caution.answers.items())
        lines += ["", f"Caution. {caution.finding}", *estimates, f"  {caution.advice}"]
    return "\n".join([*lines, "", *_notes(analysis)]).rstrip()


def _notes(analysis: Analysis) -> list[str]:
    unused = left_out(analysis.dataset, analysis.table)
    reasons = [f"Left out the column {quoted(name)}: {why}." for name, why in unused.items()]
    return [*analysis.table.notes, *reasons, *analysis.dataset.notes, *analysis.verdict.notes]


def _numbers(error: Error) -> dict[str, Any]:
    return {name: value if math.isfinite(value) else None for name, value in asdict(error).items()}
