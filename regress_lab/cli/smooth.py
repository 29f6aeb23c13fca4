"""`regress-lab smooth`: the Smooth page's job, for a file."""

from pathlib import Path
from typing import Any

import click

from regress_core import InputError
from regress_lab.cli.outputs import PATH, STREAM, check_outputs, write_whole
from regress_lab.cli.table import reading_options
from regress_lab.cli.terminal import echo
from regress_lab.settings import Reading


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--x", metavar="COLUMN", required=True, help="Numbers or dates, along the bottom.")
@click.option("--y", metavar="COLUMN", required=True, help="The numbers to smooth.")
@click.option("--by", metavar="COLUMN", help="A curve for each of its values.")
@click.option("--output", type=PATH, help="For the curve and its band: CSV, or .xlsx.")
@click.option("--rows", type=PATH, help="For each row's fitted value and residual.")
@click.option("--figure", type=PATH, multiple=True, help="An .svg, .png or .pdf; repeatable.")
@click.option("--smoothness", default=1.0, help="Times the validated bandwidth.")
@click.option("--robust/--keep-outliers", default=True, help="Outliers are discounted by default.")
@click.option("--prediction", is_flag=True, help="Add the band that holds 95% of new rows.")
@click.option("--slope", is_flag=True, help="Add the slope, with its band.")
@click.option("--log", "logged", metavar="COLUMN", multiple=True, help="Put x or y on a log scale.")
@click.option("--title", help="The figure's title.")
@click.option("--x-label", help="In place of the column's name.")
@click.option("--y-label", help="In place of the column's name.")
@click.option("--width", type=float, help="In centimetres; 16 if not given.")
@click.option("--height", type=float, help="In centimetres; 10 if not given.")
@reading_options
def smooth(
    files: tuple[str, ...],
    output: Path | None,
    rows: Path | None,
    figure: tuple[Path, ...],
    **options: Any,
) -> None:
    """Draw a smooth curve with its confidence band.

    It smooths one column of FILE against another, and the band is a 95% one.
    In place of any file but a figure, - means standard input or output.
    """
    if not (output or rows or figure):
        raise click.ClickException("Say what to write: give --output, --rows or --figure.")
    check_outputs([output, rows, *figure], files)

    from regress_lab.smoothing import job
    from regress_lab.smoothing.printing import FORMATS, PageLayout
    from regress_lab.spreadsheet import to_csv, to_workbook
    from regress_lab.tables.read import load, read_files

    kinds = {path: path.suffix[1:].lower() for path in figure}
    if wrong := [path for path, kind in kinds.items() if kind not in FORMATS]:
        raise InputError(f"{wrong[0]} is not a figure's name. End it in .svg, .png or .pdf.")
    reading = Reading(**{name: options.pop(name) for name in vars(Reading())})
    layout = {
        name: given for name in vars(PageLayout()) if (given := options.pop(name)) is not None
    }
    table = read_files([load(file) for file in files], reading)
    result = job.smooth(table, **options)

    contents = {path: result.figure(kind, **layout) for path, kind in kinds.items()}
    for path, part in (output, "curve"), (rows, "rows"):
        if path:
            frame, is_workbook = getattr(result, part), path.suffix.lower() == ".xlsx"
            contents[path] = to_workbook(frame, part) if is_workbook else to_csv(frame)
    write_whole(contents)
    lines = [*table.notes, *result.notes, result.method]
    lines += [f"Wrote {path}" for path in contents if path != STREAM]
    echo("\n".join(lines), err=STREAM in contents)
