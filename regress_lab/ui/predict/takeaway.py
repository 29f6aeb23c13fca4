"""The files that a visitor leaves with, and the settings file that brings them back."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from regress_core import InputError
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import Predictions
from regress_lab.report.model_file import is_model_file, write_model
from regress_lab.report.page import write_report
from regress_lab.report.script import FromFiles, FromSample, write_script
from regress_lab.settings_file import read_settings, write_settings
from regress_lab.studies.study import Source
from regress_lab.tables.new_rows import suffix_for
from regress_lab.tables.read import File
from regress_lab.ui.controls.sidebar import adopt
from regress_lab.ui.controls.upload import PASTED, drop_zone
from regress_lab.ui.elements import show_error
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import own_files
from regress_lab.ui.visitor.uploads import accept, in_use
from regress_lab.views.marks import Offer

_REFUSAL = "settings refusal"


def downloads(
    source: Source, analysis: Analysis, lead: Analysis, predictions: Predictions | None
) -> None:
    """`lead` is the analysis on screen."""
    settings, origin = lead.dataset.settings, _origin(source)
    files: dict[str, tuple[str, Callable[[], str | bytes], str]] = {
        "Predictions": (
            f"predictions{suffix_for(predictions.rows) if predictions else '.csv'}",
            lambda: predictions.file().data if predictions else b"",
            "The new rows that are shown above, with their predictions and intervals.",
        ),
        "Report": (
            "report.html",
            lambda: write_report(lead, predictions),
            "The data, the method, the verdict and the charts, in one file that opens offline.",
        ),
        "Save model": (
            "model.json",
            lambda: write_model(analysis),
            "A colleague drops this file on the Data page, or runs `regress-lab predict`, and gets "
            "the same predictions.",
        ),
        "Settings": (
            "settings.json",
            lambda: write_settings(settings),
            "Your choices, without the data. This page and `regress-lab fit` both load them.",
        ),
        "Script": (
            "analysis.py",
            lambda: write_script(settings, origin),
            "Python that reproduces these numbers. Run it in the folder that holds your file. "
            "The script for a pasted table holds its cells.",
        ),
    }
    if source.known:  # a script reads a table's file, and a saved model is none
        del files["Script"]
    with st.container(horizontal=True):
        for label, (name, write, about) in files.items():
            st.download_button(
                label,
                write,
                name,
                key=f"download_{label.lower()}",
                help=about,
                on_click="ignore",
                icon=":material/download:",
                disabled=label == "Predictions" and predictions is None,
            )
    st.caption("A saved model holds your table's rows, so share it only as you would share those.")


def _origin(source: Source) -> FromFiles | FromSample:
    if source.sample:
        return FromSample(address.chosen()["data"], source.recipe)
    offer = own_files().uploads[0].offer
    test_name = offer.test_file[0] if offer.test_file else None
    return FromFiles(
        tuple(file if file[0] == PASTED else file[0] for file in offer.files), test_name
    )


def settings_loader(source: Source) -> None:
    def load(files: list[File]) -> None:
        if is_model_file(files[0][1]):
            return own_files().tray.put(Offer(files))
        try:
            settings, upload = read_settings(files[0][1]), in_use()
            if upload is None or settings.reading == upload.offer.reading:
                adopt(source, settings)
            else:
                adopt(accept(replace(upload.offer, reading=settings.reading), settings), settings)
        except InputError as error:
            st.session_state[_REFUSAL] = str(error)

    drop_zone("Load a settings file, or a saved model", "settings", load)
    if refusal := st.session_state.pop(_REFUSAL, None):
        show_error(refusal)
