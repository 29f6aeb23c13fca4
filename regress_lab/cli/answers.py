"""`regress-lab answers`: a lesson's answer key."""

from dataclasses import replace
from typing import Any

import click

from regress_core import InputError
from regress_lab.cli.terminal import echo
from regress_lab.settings import Settings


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
