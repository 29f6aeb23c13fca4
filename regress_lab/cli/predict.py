"""`regress-lab predict`: new rows, from a saved model."""

from pathlib import Path
from typing import Any

import click

from regress_lab.cli.outputs import PATH, STREAM, check_outputs, write_whole
from regress_lab.cli.table import reading_options
from regress_lab.cli.terminal import echo, on_the_terminal
from regress_lab.settings import Reading


@click.command()
@click.argument("model")
@click.argument("new")
@click.option("--output", type=PATH, required=True, help="For the predictions: .xlsx, or text.")
@reading_options
def predict(model: str, new: str, output: Path, **reading: Any) -> None:
    """Predict the rows in NEW with a MODEL that `fit --save-model` or the Predict page saved."""
    check_outputs([output], [model, new])

    from regress_lab.analysis.job import Analysis
    from regress_lab.report.model_file import open_model
    from regress_lab.tables.read import load

    source = open_model(load(model)[1], on_the_terminal)
    analysis = Analysis(source.study(), source.defaults.model)
    predictions = analysis.predict(analysis.read(load(new)[1], Reading(**reading)))
    lines = [analysis.led_by(predictions).summary, *predictions.notes, predictions.check]
    write_whole({output: predictions.file(output.suffix).data})
    lines += [f"Wrote {output}"] * (output != STREAM)
    echo("\n".join(filter(None, lines)), err=output == STREAM)
