"""`regress-lab predict`: new rows, from a saved model."""

from pathlib import Path
from typing import Any

import click

from regress_core import InputError
from regress_lab.cli.outputs import PATH, STREAM, check_outputs, place_for_predictions, write_whole
from regress_lab.cli.table import reading_options
from regress_lab.cli.terminal import echo, on_the_terminal
from regress_lab.settings import Reading


@click.command()
@click.argument("model")
@click.argument("new", required=False)
@click.option("--next", "steps", type=click.IntRange(1), metavar="N", help="Forecast N steps.")
@click.option("--output", type=PATH, help="Where to write the predictions: text, or .xlsx.")
@reading_options
def predict(
    model: str, new: str | None, steps: int | None, output: Path | None, **reading: Any
) -> None:
    """Predict new rows with a saved model.

    MODEL comes from `fit --save-model` or from the Predict page. NEW is a file of rows.
    """
    output = place_for_predictions(output, "a file of new rows", new, steps)
    if output is None:
        raise InputError("There is nothing to predict. Name a file of new rows, or give --next.")
    check_outputs([output], [model, new])

    from regress_lab.analysis.job import Analysis
    from regress_lab.report.model_file import open_model
    from regress_lab.tables.read import load

    source = open_model(load(model)[1], on_the_terminal)
    analysis = Analysis(source.study(), source.defaults.model)
    rows = analysis.read(load(new)[1], Reading(**reading)) if new else None
    predictions = analysis.predict(rows) if rows else analysis.forecast(steps or 1)
    lines = [analysis.led_by(predictions).summary, *predictions.notes, predictions.check]
    write_whole({output: predictions.file(output.suffix).data})
    lines += [f"Wrote {output}"] * (output != STREAM)
    echo("\n".join(filter(None, lines)), err=output == STREAM)
