"""A visitor's own files. They stay in the server's memory, with all that is computed from them."""

import secrets
import weakref
from dataclasses import dataclass, field

import streamlit as st

from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import Predictions
from regress_lab.studies.study import Source
from regress_lab.tables.limits import MEGABYTE, limits
from regress_lab.tables.table import Table
from regress_lab.views.marks import Mark, Offer

UPLOAD = "upload"
UPLOADS: weakref.WeakSet[Source] = weakref.WeakSet()  # those that are still in memory
_MOST_TABLES = 20


@dataclass(frozen=True)
class Refusal:
    offer: Offer
    reason: str
    table: Table | None = None  # where the file could be read, but not used


@dataclass
class Tray:
    """Files on their way in. One that is refused displaces nothing."""

    offered: Offer | None = None  # not read yet
    refusal: Refusal | None = None

    def put(self, offer: Offer) -> None:
        self.offered, self.refusal = offer, None

    def empty(self) -> None:
        self.offered = self.refusal = None


@dataclass
class Upload:
    """Files that gave a table, and the choices that were made for that table."""

    name: str
    offer: Offer
    mark: Mark
    link: dict[str, str]  # how an address names it
    choices: dict[str, str] = field(default_factory=dict)


@dataclass
class NewRowsFile:
    """A file of rows to predict, and its predictions by the model that was on screen last."""

    offer: Offer
    analysis: weakref.ref[Analysis]  # weak, so that an old fit can go
    predictions: Predictions


@dataclass
class OwnFiles:
    key: str = field(default_factory=secrets.token_urlsafe)
    uploads: list[Upload] = field(default_factory=list)  # the one used last comes first
    source: Source | None = None  # that one's table; the others are read again when needed
    tray: Tray = field(default_factory=Tray)
    new_rows: NewRowsFile | None = None
    new_rows_tray: Tray = field(default_factory=Tray)
    analysis: Analysis | None = None  # the last, since a large fit may not stay in the cache

    @property
    def holds_files(self) -> bool:
        return bool(
            self.uploads or self.new_rows or self.tray.offered or self.new_rows_tray.offered
        )

    def find(self, mark: Mark | None) -> Upload | None:
        """The upload with that mark or, for a link that has none, the one used last."""
        return next((each for each in self.uploads if mark in (None, each.mark)), None)

    def use(self, upload: Upload, source: Source) -> None:
        """Earlier uploads stay for the Back button, while all fit in twice the largest file."""
        kept = [upload, *(each for each in self.uploads if each.mark != upload.mark)]
        while len(kept) > _MOST_TABLES or _size(kept) > 2 * limits().megabytes * MEGABYTE:
            kept.pop()
        self.uploads, self.source = kept, source
        UPLOADS.add(source)

    def clear(self) -> None:
        vars(self).update(vars(OwnFiles(self.key)))


def _size(uploads: list[Upload]) -> int:
    """Two readings of a file share its bytes."""
    held = {id(data): len(data) for each in uploads for _, data in each.offer.all_files}
    return sum(held.values())


def own_files() -> OwnFiles:
    if "own files" not in st.session_state:
        take_over(OwnFiles())
    return st.session_state["own files"]


def take_over(own: OwnFiles) -> None:
    st.session_state["own files"] = own
