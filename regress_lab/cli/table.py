"""`regress-lab table`: show how a file is read."""

from collections.abc import Callable
from typing import Any

import click

from regress_lab.cli.terminal import echo
from regress_lab.settings import Reading

Command = Callable[..., None]


def _codes(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        return () if text.lower() == "none" else tuple(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter("Give numbers, such as -999 or -999,99.9, or none.") from None


_READING_OPTIONS: dict[str, dict[str, Any]] = {
    "--separator": {"help": "One character, or 'tab' or 'space'."},
    "--decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
    "--header-row": {"type": click.IntRange(0), "help": "Counted from 1; 0 for no header."},
    "--encoding": {"help": "Such as utf-8, cp1250 or shift_jis."},
    "--sheet": {"help": "A workbook's sheet, or a file in a zip."},
    "--day-first/--month-first": {"default": None, "help": "How to read 01/02/2024."},
    "--missing-codes": {
        "callback": _codes,
        "help": "Numbers that mean a gap, as -999,-99; or none.",
    },
}


def reading_options_for(prefix: str) -> Callable[[Command], Command]:
    """Give a command one option for each field of `Reading`, such as `--predict-sheet`."""

    def with_options(command: Command) -> Command:
        for name, details in reversed(_READING_OPTIONS.items()):
            if prefix:
                details = details | {"help": f"As {name}, for the file of --{prefix}."}
                name = name.replace("--", f"--{prefix}-")
            command = click.option(name, **details)(command)
        return command

    return with_options


reading_options = reading_options_for("")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--test-file", metavar="FILE", help="A separate file of test rows.")
@click.option("--rows", default=5, type=click.IntRange(0), help="How many rows to print.")
@reading_options
def table(files: tuple[str, ...], test_file: str | None, rows: int, **overrides: Any) -> None:
    """Print how a file is read.

    Give one FILE, or a file of variables and a file of targets.
    """
    from regress_lab.tables.read import load, read_files
    from regress_lab.tables.target import suggest_target
    from regress_lab.wording import counted

    read = read_files(
        [load(file) for file in files],
        Reading(**overrides),
        test_file=load(test_file) if test_file else None,
    )
    frame = read.frame
    lines = [f"{read.name}: {counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}"]
    lines += [*read.notes, ""]
    widest = max(map(len, frame.columns))
    roles = read.suggestions
    target = suggest_target(read, [name for name in roles if roles[name].role == "number"])
    for name, suggestion in roles.items():
        role = "target" if name == target else suggestion.role
        gaps = int(frame[name].isna().sum())
        reason = suggestion.reason + (f", {counted(gaps, 'gap')}" if gaps else "")
        lines.append(f"{name:{widest}}  {role:8}  {reason}")
    if rows:
        lines += ["", frame.head(rows).to_string(index=False, float_format="{:.15g}".format)]
    echo("\n".join(lines))
