"""`regress-lab site`: the lessons and the explorers as a static site."""

from functools import partial
from pathlib import Path

import click

from regress_lab.cli.folder import check_folder, write_folder
from regress_lab.cli.terminal import echo, on_the_terminal


@click.command()
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The site's folder.")
@click.option("--hide-test-error", is_flag=True, help="Leave the test rows out of every file.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="The seed of splits and folds.")
def site(output: Path, hide_test_error: bool, seed: int | None) -> None:
    """Write the lessons and the explorers as a site that needs no server.

    It holds the rows of every sample, and of the tables in REGRESS_LAB_COURSE.
    """
    from regress_lab.site.build import Site

    fixed = {"hide": "1"} if hide_test_error else {}
    fixed |= {} if seed is None else {"seed": str(seed)}
    built = Site(fixed, partial(echo, err=True))
    pages, files = built.pages(), dict[str, str]()
    check_folder(output, pages)
    with on_the_terminal("Computing every screen") as report:
        for name, render in pages.items():
            files[name] = render()
            report(len(files) / len(pages))
    write_folder(output, built.assets() | files)
    echo(f"Wrote {output / 'index.html'}, with the rows of {built.datasets}.")
