"""From offered files to the table in use. Choices belong to their table, and never change hands."""

import contextlib
from dataclasses import replace

import streamlit as st

from regress_core import InputError
from regress_lab.locations import APP_FOLDER
from regress_lab.report.model_file import is_model_file, open_model
from regress_lab.settings import Reading, Settings
from regress_lab.studies.cache import UPLOAD_TURNS, turn
from regress_lab.studies.study import Source
from regress_lab.tables.limits import memory_megabytes
from regress_lab.tables.read import read_files
from regress_lab.ui.elements import on_the_page
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import UPLOAD, UPLOADS, Refusal, Upload, own_files
from regress_lab.ui.visitor.tabs import make_room
from regress_lab.views.link import DATASET_KEYS
from regress_lab.views.marks import TABLE_KEYS, Mark, Offer, link_to, reading_in


def in_use() -> Upload | None:
    """The upload that the address names, if this tab has it."""
    return own_files().find(Mark.in_link(address.chosen())) if names_an_upload() else None


def open_upload() -> Source | None:
    """Follow the address to its table. None while a link waits for its file."""
    state, upload, link = own_files(), in_use(), address.chosen()
    if upload is None:
        return None
    if upload is not state.uploads[0]:
        state.use(upload, _read(upload.offer))
    if not link.keys() & DATASET_KEYS:  # back from a sample
        link.update(upload.choices)
    link.update(upload.link)
    upload.choices = _choices()
    return state.source


def read_offer() -> None:
    """Switch to a new offer. If it cannot be read, the data and choices stay as they were."""
    tray = own_files().tray
    if offer := tray.offered:
        try:
            _take(offer)
        except InputError as error:
            tray.refusal = Refusal(offer, str(error))
        tray.offered = None
        if is_model_file(offer.files[0][1]) and tray.refusal is None:
            st.switch_page(APP_FOLDER / "pages" / "predict.py")


def _take(offer: Offer) -> None:
    """A file that was just dropped is read as its link says, or as it was read before."""
    is_new = all(offer.files is not each.offer.files for each in own_files().uploads)
    if is_new and offer.reading == Reading():
        if names_an_upload() and not in_use():
            with contextlib.suppress(InputError):
                if _take_as_linked(offer):
                    return
        else:
            same = (
                each.offer for each in own_files().uploads if each.offer.digests == offer.digests
            )
            offer = replace(next(same, offer), files=offer.files)
    accept(offer)


def _take_as_linked(offer: Offer) -> bool:
    link = address.chosen()
    sheets = _read(offer).table.sheets if "read_sheet" in link else ()
    linked = replace(offer, reading=reading_in(link, sheets))
    if linked.reading == offer.reading:
        return False
    source = _read(linked)
    if fits := _fits_the_link(Mark.of(linked, source.table)):
        _switch(linked, source)
    return fits


def accept(offer: Offer, settings: Settings | None = None) -> Source:
    """Read the files, check that they give a dataset, and make them the current data."""
    source = _read(offer)
    _switch(offer, source, settings)
    return source


def _switch(offer: Offer, source: Source, settings: Settings | None = None) -> None:
    source.study(settings)
    mark = Mark.of(offer, source.table)
    link = link_to(mark, offer.reading, source.table.sheets)
    upload = Upload(source.table.name, offer, mark, link, _choices_for(offer, mark))
    own_files().use(upload, source)
    address.update({"data": UPLOAD} | link | upload.choices, forget=DATASET_KEYS)


def _choices_for(offer: Offer, mark: Mark) -> dict[str, str]:
    """The address holds columns' positions, which mean the same only under the same names."""
    before, known = in_use(), own_files().find(mark)
    if before and before.offer.files is offer.files and before.mark.columns == mark.columns:
        return _choices()
    if names_an_upload() and not before:
        if _fits_the_link(mark):
            if Mark.in_link(address.chosen()) not in (None, mark):
                address.notify(
                    "The link was made for another table with the same columns, or with a test "
                    "file. Its settings were kept, but the numbers may differ."
                )
            return _choices()
        address.notify("The link was made for another table, so its settings were not used.")
    return known.choices if known else {}


def _fits_the_link(mark: Mark) -> bool:
    wanted = Mark.in_link(address.chosen()) or mark  # the first links had no mark
    return wanted.columns == mark.columns or wanted.contents == mark.contents


def names_an_upload() -> bool:
    return address.chosen().get("data", "").strip().casefold() == UPLOAD


def _choices() -> dict[str, str]:
    own = set(DATASET_KEYS) - set(TABLE_KEYS)
    return {key: text for key, text in address.chosen().items() if key in own}


def _read(offer: Offer) -> Source:
    with st.spinner("Reading the file…", show_time=True), turn(UPLOAD_TURNS):
        if not make_room() and UPLOADS:
            raise InputError(
                f"The server's {memory_megabytes():,} MB of memory are nearly full of visitors' "
                "files. Try again in a few minutes, or run Regress Lab on your own computer."
            )
        if is_model_file(offer.files[0][1]):
            return open_model(offer.files[0][1], on_the_page)
        table = read_files(offer.files, offer.reading, test_file=offer.test_file)
    return Source.of_table(table, Settings(reading=offer.reading), on_the_page)
