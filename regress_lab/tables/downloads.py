"""Other people's files: downloaded on first use, verified and cached."""

import os
from dataclasses import dataclass
from pathlib import Path

import pooch
from cachetools import TTLCache
from requests import RequestException

from regress_core import InputError

TIMEOUT_SECONDS = 10, 30  # to connect, and for each wait after that
RETRIES = 2
# Without this, each student of a class would sit through the same attempts in turn.
_failures: TTLCache = TTLCache(maxsize=100, ttl=20)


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
    for file in downloads:
        if (failure := _failures.get((file, file.path))) and not os.access(file.path, os.R_OK):
            raise InputError(failure)
        try:
            _download(file)
        except (OSError, ValueError) as error:
            failure = _failures[file, file.path] = _explained(error, file, downloads)
            raise InputError(failure) from error
    return [file.path for file in downloads]


def _download(file: Download) -> None:
    store = pooch.Pooch(
        data_folder(), file.folder_url, {file.name: file.sha256}, retry_if_failed=RETRIES
    )
    store.fetch(file.name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS))


def _explained(error: Exception, file: Download, downloads: tuple[Download, ...]) -> str:
    if isinstance(error, RequestException):
        cause = "could not be downloaded"
    elif isinstance(error, ValueError):  # as pooch reports a wrong hash
        cause = "failed its checksum"
    else:
        return (
            f"{file.name} cannot be kept in {data_folder()}. Make that folder readable and "
            "writable, with room to spare, or name another in REGRESS_LAB_DATA."
        )
    wanted = " and ".join(each.folder_url + each.name for each in downloads)
    return (
        f"{file.name} {cause}. On a machine with a network, save {wanted} , "
        f"and put {'them' if len(downloads) > 1 else 'it'} in {data_folder()}"
    )
