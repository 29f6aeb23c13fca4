"""Other people's files: downloaded on first use, verified and cached."""

import os
from dataclasses import dataclass
from pathlib import Path

import pooch

from regress_core import InputError

TIMEOUT_SECONDS = 4


def data_folder() -> Path:
    return Path(os.environ.get("REGRESS_LAB_DATA") or pooch.os_cache("regress-lab")).resolve()


@dataclass(frozen=True)
class Download:
    folder_url: str
    name: str
    sha256: str

    @property
    def path(self) -> Path:
        return data_folder() / self.name


def fetch(downloads: tuple[Download, ...]) -> list[Path]:
    """Return the files' paths, after downloading any that is absent or damaged."""
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    for file in downloads:
        try:
            pooch.retrieve(
                file.folder_url + file.name,
                known_hash=file.sha256,
                fname=file.name,
                path=data_folder(),
                downloader=downloader,
            )
        except (OSError, ValueError) as error:  # pooch reports a wrong hash as ValueError
            cause = (
                "failed its checksum" if type(error) is ValueError else "could not be downloaded"
            )
            wanted = " and ".join(each.folder_url + each.name for each in downloads)
            raise InputError(
                f"{file.name} {cause}. On a machine with a network, save {wanted} , "
                f"and put {'them' if len(downloads) > 1 else 'it'} in {data_folder()}"
            ) from error
    return [file.path for file in downloads]
