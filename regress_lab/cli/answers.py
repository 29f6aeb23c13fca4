"""`regress-lab answers` and `mark`: a lesson's answer key, and a class's gradebook."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from regress_core import InputError
from regress_lab.cli.outputs import PATH, check_outputs, write_whole
from regress_lab.cli.terminal import echo, on_the_terminal
from regress_lab.settings import Settings

if TYPE_CHECKING:
    from regress_lab.views.homework import Assignment


@click.command()
@click.argument("lesson", type=int)
@click.argument("data", required=False)
@click.option("--target", help="The column to predict.")
@click.option(
    "--test", "test_share", type=click.FloatRange(0, 0.95), help="The share of test rows."
)
@click.option("--seed", type=click.IntRange(0), help="The seed of the split and the folds.")
def answers(lesson: int, data: str | None, **changes: Any) -> None:
    """Print the answers to LESSON on DATA: a dataset's name, or a file.

    Without DATA, the lesson's own dataset is used. The options mean what they mean in a link.
    """
    from regress_lab.lessons.content import lesson_files, read_lesson
    from regress_lab.lessons.key import answer_key
    from regress_lab.studies.study import Source
    from regress_lab.tables.read import read_table
    from regress_lab.tables.samples import catalogue
    from regress_lab.wording import listed

    files = lesson_files()
    if lesson not in files:
        raise InputError(f"There is no lesson {lesson}. The lessons are {listed(list(files))}.")
    content = read_lesson(files[lesson])
    data = data or content.data
    sample = catalogue().get(data.casefold())
    given = {name: value for name, value in changes.items() if value is not None}
    settings = replace(sample.settings if sample else Settings(), **given)
    if sample:
        source = Source.of_sample(sample, recipe=replace(sample.recipe, seed=settings.seed))
    else:
        source = Source.of_table(read_table(data), settings)
    echo("\n".join(answer_key(content, source, settings)))


@click.command()
@click.argument("folder", type=PATH)
@click.option("--link", help="The homework's link. Without it, the one that most records name.")
@click.option(
    "--output", type=PATH, default="gradebook.csv", show_default=True, help="A CSV or .xlsx file."
)
def mark(folder: Path, link: str | None, output: Path) -> None:
    """Mark a class's answer records, and write one gradebook.

    They are read from FOLDER and its subfolders. Every answer is worked out again from the
    student's ID, and no result in a record is trusted.
    """
    from regress_lab.report import gradebook as marking
    from regress_lab.spreadsheet import to_csv, to_workbook
    from regress_lab.tables.read import load
    from regress_lab.views.homework import Assignment
    from regress_lab.wording import counted

    records, unread = [], {}
    for path in _handed_in(folder):
        name = path.relative_to(folder).as_posix()
        try:
            records.append(marking.Record.read(name, load(path)[1]))
        except InputError as error:
            if path.resolve() != output.resolve():  # the gradebook of an earlier run
                cause = str(error).partition(". ")[0].rstrip(".")  # the rest is advice on tables
                unread[name] = f"{cause}. Ask for the file that “Download my answers” saves."
    for name, reason in unread.items():
        echo(f"Cannot read {name}: {reason}", err=True)
    if not records:
        raise InputError(f"{folder} holds no answer record. Put the students' CSV files in it.")
    check_outputs([output], [str(folder / each.file) for each in records])
    if link and not marking.settings_in(link):
        raise InputError("--link has no settings. Paste the whole link, in quotation marks.")
    assignment = Assignment.of(marking.settings_in(link)) if link else marking.most_common(records)
    echo(f"Marking {_described(assignment)}: {assignment.address()}", err=True)

    marked = []
    with on_the_terminal("Marking") as progress:
        for each in marking.mark_all(records, assignment):
            marked.append(each)
            progress(len(marked) / len(records))
    book = marking.gradebook(marked, assignment, unread)
    is_workbook = output.suffix.lower() == ".xlsx"
    write_whole({output: to_workbook(book, "Gradebook") if is_workbook else to_csv(book)})
    for file, note in book[["file", "look at"]].to_numpy():
        if note and file not in unread:
            echo(f"Look at {file}: {note}", err=True)
    students = counted(int(book["right"].count()), "student")
    echo(f"Marked {students} from {counted(len(records), 'record')}, and wrote {output}", err=True)


def _handed_in(folder: Path) -> list[Path]:
    """Without the hidden files that systems and open spreadsheets leave."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the one that holds the answer records.")
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith((".", "~$"))
    ]


def _described(assignment: "Assignment") -> str:
    """Raises InputError where its lesson or its data cannot be had."""
    what = f"lesson {assignment.number} on {assignment.source().table.name}"
    return what + (", with" if assignment.shows_answers else ", without") + " “Show the answer”"
