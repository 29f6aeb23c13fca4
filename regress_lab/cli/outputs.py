"""Output files that never replace an input, and are never left half written."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from regress_core import InputError

PATH = click.Path(path_type=Path, readable=False)
STREAM = Path("-")  # standard input or output


def place_for_predictions(
    output: Path | None, option: str, new_rows: str | None, steps: int | None
) -> Path | None:
    """Standard output, unless a file is named. `option` is the one that gives the new rows."""
    if new_rows and steps:
        raise InputError(f"Give either {option} or --next, not both.")
    if output and not (new_rows or steps):
        raise InputError(f"There is nothing to write to {output}. Add {option} or --next.")
    return output or (STREAM if new_rows or steps else None)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any long work, what could not or must not be written."""
    taken, wanted = [Path(path) for path in inputs if path], list(filter(None, outputs))
    for paths, stream in (taken, "input"), (wanted, "output"):
        if paths.count(STREAM) > 1:
            raise InputError(f"Only one file can be “-”, standard {stream}. Name the others.")
    taken = [path for path in taken if path != STREAM]
    for path in (path for path in wanted if path != STREAM):
        try:
            if any(_is_same(path, other) for other in taken):
                raise InputError(f"{path} is already an input or an output. Choose another name.")
            if not path.parent.is_dir():
                raise InputError(f"There is no folder {path.parent}. Make it, or choose another.")
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not an ordinary file. Give a file's name.")
        except OSError as error:
            raise _cannot_write(path, error) from error
        taken.append(path)


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place, and only then move them in."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            if path == STREAM:
                continue
            draft = path.resolve().with_name(f".regress-lab-{os.getpid()}-{len(drafts)}")
            with draft.open("xb") as stream:
                drafts[path] = draft
                if path.exists():  # a private file stays private
                    shutil.copymode(path, draft)
                stream.write(data)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    if STREAM in contents:
        click.echo(contents[STREAM], nl=False)


def _is_same(path: Path, other: Path) -> bool:
    both_exist = path.exists() and other.exists()
    return path.samefile(other) if both_exist else path.resolve() == other.resolve()


def _cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror}. Choose another place.")
