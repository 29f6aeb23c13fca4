"""`regress-lab site`: a static site, in a folder where each build replaces the last one alone."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import click

from regress_core import InputError
from regress_lab.cli.outputs import write_whole
from regress_lab.cli.terminal import echo, on_the_terminal


@click.command()
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The site's folder.")
@click.option("--hide-test-error", is_flag=True, help="Leave the test rows out of every file.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="The seed of splits and folds.")
def site(output: Path, hide_test_error: bool, seed: int | None) -> None:
    """Write the class site, which needs no server.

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


_LIST = "regress-lab-files.txt"


def check_folder(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Choose another name.")
    own = _last_build(folder)
    for name in names:
        if (folder / name).exists() and name not in own:
            raise InputError(
                f"{folder / name} exists, and is not from an earlier site. Choose another folder."
            )


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """What is left of the last build goes, since it may show a test error that is now hidden."""
    check_folder(folder, files)
    stale = _last_build(folder) - files.keys()
    try:
        (folder / "assets").mkdir(parents=True, exist_ok=True)
        listed = {**files, _LIST: "\n".join(files)}
        write_whole({folder / name: text.encode() for name, text in listed.items()})
        for name in stale:
            (folder / name).unlink()
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}. Choose another.") from error


def _last_build(folder: Path) -> set[str]:
    if not (folder / _LIST).is_file():
        return set()
    present = [*folder.glob("*.html"), *folder.glob("assets/*")]
    listed = (folder / _LIST).read_text(encoding="utf-8").splitlines()
    return {path.relative_to(folder).as_posix() for path in present} & {*listed}
