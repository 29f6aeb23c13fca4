"""A visitor's own file. It stays in their session's memory, with everything computed from it."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field

import psutil
import streamlit as st

from regress_core import InputError
from regress_lab.settings import Reading, Settings
from regress_lab.studies.cache import UPLOAD_TURNS, turn
from regress_lab.studies.study import Source
from regress_lab.tables.limits import MEGABYTE, memory_megabytes
from regress_lab.tables.read import File, read_files
from regress_lab.ui.visitor import address
from regress_lab.ui.waiting import on_the_page

UPLOAD = "upload"
UPLOADS: weakref.WeakSet[Source] = weakref.WeakSet()  # those that are still in memory


@dataclass(frozen=True)
class Offer:
    """Files and how to read them. The bytes are kept, so that they can be read another way."""

    files: Sequence[File] = ()
    test_file: File | None = None
    reading: Reading = field(default_factory=Reading)


@dataclass
class Desk:
    """The last offer, and the last one that could be read."""

    offer: Offer = field(default_factory=Offer)
    unread: bool = False
    error: str | None = None
    accepted: Offer = field(default_factory=Offer)
    source: Source | None = None

    def put(self, offer: Offer) -> None:
        self.offer, self.unread = offer, True


def desk() -> Desk:
    return st.session_state.setdefault("upload desk", Desk())


def read_offer() -> None:
    """Switch to a new offer. If it cannot be read, the data and choices stay as they were."""
    state = desk()
    if not state.unread:
        return
    try:
        accept(state.offer)
    except InputError as error:
        state.error = str(error)
    state.unread = False


def accept(offer: Offer, settings: Settings | None = None) -> Source:
    """Read the files, check that they give a dataset, and make them the current data."""
    state = desk()
    with st.spinner("Reading the file…", show_time=True), turn(UPLOAD_TURNS):
        _check_room()
        table = read_files(offer.files, offer.reading, test_file=offer.test_file)
    source = Source.of_table(table, Settings(reading=offer.reading), on_the_page)
    UPLOADS.add(source)
    source.study(settings)
    # Choices stay for a link that was waiting for its file, and for the same columns read again.
    keep = address.chosen().get("data") == UPLOAD and (
        state.source is None
        or (
            offer.files is state.accepted.files
            and table.frame.columns.equals(state.source.table.frame.columns)
        )
    )
    address.update({"data": UPLOAD}, forget=() if keep else address.DATASET_KEYS)
    state.offer, state.accepted, state.source, state.error = offer, offer, source, None
    return source


def _check_room() -> None:
    in_use = psutil.Process().memory_info().rss / MEGABYTE
    if UPLOADS and in_use > 0.6 * memory_megabytes():  # the rest is for fits while they run
        raise InputError(
            f"The server's {memory_megabytes():,} MB of memory are nearly full of visitors' files. "
            "Try again in a few minutes, or run Regress Lab on your own computer."
        )
