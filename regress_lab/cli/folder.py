"""A site's folder, in which a new build replaces the last one and nothing else."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from regress_core import InputError
from regress_lab.cli.outputs import write_whole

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
