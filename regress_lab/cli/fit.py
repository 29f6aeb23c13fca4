"""`regress-lab fit`: the Predict page's job, for a file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from regress_lab.cli.outputs import PATH, STREAM, check_outputs, place_for_predictions, write_whole
from regress_lab.cli.table import reading_options, reading_options_for
from regress_lab.cli.terminal import echo, on_the_terminal
from regress_lab.settings import ModelChoice, Reading, Settings, SplitRule


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--target", metavar="COLUMN", help="What to predict; guessed if not given.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave a column out; repeatable.")
@click.option("--use", metavar="COLUMN", multiple=True, help="Take a column in; repeatable.")
@click.option(
    "--role", metavar="COLUMN=ROLE", multiple=True, help="number, date, category or ignore."
)
@click.option("--keep-typos", is_flag=True, default=None, help="Fit rows that look mistyped too.")
@click.option("--split", type=click.Choice(get_args(SplitRule)), help="How rows are held out.")
@click.option("--by", "split_column", metavar="COLUMN", help="The column to split by.")
@click.option("--predict", metavar="FILE", help="A file of new rows to predict.")
@click.option(
    "--next", "steps", type=click.IntRange(1), metavar="N", help="Forecast the next N steps."
)
@click.option("--output", type=PATH, help="Where to write the predictions: text, or .xlsx.")
@click.option("--report", type=PATH, help="Write an HTML report.")
@click.option("--script", type=PATH, help="Write a Python script that repeats the analysis.")
@click.option("--settings", "settings_file", metavar="FILE", help="Start from saved settings.")
@click.option("--save-settings", type=PATH, help="Write the settings that were used.")
@click.option("--save-model", type=PATH, help="Write the model; it holds the training rows.")
@click.option("--model", type=click.Choice(get_args(ModelChoice)), help="The model that predicts.")
@click.option("--seed", type=click.IntRange(0), help="For the split, the folds and any samples.")
@click.option("--test-file", metavar="FILE", help="A separate file of test rows.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@reading_options
@reading_options_for("predict")
def fit(
    *,
    files: tuple[str, ...],
    predict: str | None,
    steps: int | None,
    output: Path | None,
    save_model: Path | None,
    report: Path | None,
    script: Path | None,
    settings_file: str | None,
    save_settings: Path | None,
    test_file: str | None,
    as_json: bool,
    **overrides: Any,
) -> None:
    """Find the best model for a table, and predict with it.

    It compares several models on FILE, says which to use and how wrong it will be.
    In place of any file, - means standard input or output.
    """
    output = place_for_predictions(output, "--predict", predict, steps)
    inputs = [*files, predict, settings_file, test_file]
    check_outputs([output, report, script, save_settings, save_model], inputs)

    from regress_lab.analysis.job import analyse
    from regress_lab.analysis.new_rows import check_columns
    from regress_lab.analysis.summary import as_data, as_text
    from regress_lab.tables.names import named_column
    from regress_lab.tables.read import load, read_files
    from regress_lab.tables.roles import natural_role

    new_reading = Reading(**{name: overrides.pop(f"predict_{name}") for name in vars(Reading())})
    taken_in = overrides.pop("use")
    settings = _settings(settings_file, overrides)
    test = load(test_file) if test_file else None
    table = read_files([load(file) for file in files], settings.reading, test_file=test)
    columns = [named_column(name, table.frame.columns) for name in taken_in]
    roles = tuple((name, natural_role(table.frame[name].dtype.kind)) for name in columns)
    settings = replace(settings, roles=(*settings.roles, *roles))
    analysis = analyse(table, settings, on_the_terminal)
    new_rows = analysis.read(load(predict)[1], new_reading) if predict else None
    if new_rows:
        check_columns(analysis.dataset, new_rows.frame)  # name a missing column before the wait

    predictions = analysis.predict(new_rows) if new_rows else None
    if steps:
        predictions = analysis.forecast(steps)
    contents = {}
    if save_model:
        from regress_lab.report.model_file import write_model

        contents[save_model] = write_model(analysis)
    analysis = analysis.led_by(predictions) if predictions else analysis
    summary = as_data(analysis) if as_json else None
    lines = [as_text(analysis)]
    if predictions and output:
        contents[output] = predictions.file(output.suffix).data
        notes = [*predictions.notes, *filter(None, [predictions.check])]
        lines += notes
        if summary:
            summary["prediction_notes"] = notes
    # Each of these takes longer to import than a small table takes to fit.
    if report:
        from regress_lab.report.page import write_report

        contents[report] = write_report(analysis, predictions).encode()
    if script:
        from regress_lab.report.script import FromFiles, write_script

        origin = FromFiles(files, test_file)
        contents[script] = write_script(analysis.dataset.settings, origin).encode()
    if save_settings:
        from regress_lab.settings_file import write_settings

        contents[save_settings] = write_settings(analysis.dataset.settings).encode()
    write_whole(contents)
    lines += [f"Wrote {path}" for path in contents if path != STREAM]
    echo(json.dumps(summary, indent=2) if summary else "\n".join(lines), err=STREAM in contents)


def _settings(path: str | None, options: dict[str, Any]) -> Settings:
    stored = Settings()
    if path:
        from regress_lab.settings_file import read_settings
        from regress_lab.tables.read import load

        stored = read_settings(load(path)[1])
    given = {name: value for name, value in options.items() if value is not None}
    reading = {name: given.pop(name) for name in vars(stored.reading) if name in given}
    pairs = [*given.pop("role"), *(f"{name}=ignore" for name in given.pop("ignore"))]
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.ClickException(f"--role needs COLUMN=ROLE, such as '{wrong[0]}=category'.")
    roles: Any = (*stored.roles, *(tuple(pair.rsplit("=", 1)) for pair in pairs))
    if "split" in given:  # a stored column belongs to the stored rule
        given.setdefault("split_column", None)
    elif "split_column" in given and stored.split not in ("time", "group"):
        raise click.ClickException("--by needs --split time or --split group.")
    return replace(stored, reading=replace(stored.reading, **reading), roles=roles, **given)
