"""Predictions for a typed row or an uploaded file, and the rows behind one of them."""

import weakref
from functools import partial

import numpy as np
import streamlit as st

from regress_core import InputError
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import ADDED, Predictions
from regress_lab.analysis.reach import LEVEL
from regress_lab.player.markup import plain
from regress_lab.studies.explanation import rows_behind
from regress_lab.tables.read import File
from regress_lab.tables.table import Table
from regress_lab.ui.controls.reading import ReadingControls
from regress_lab.ui.controls.upload import drop_zone, show_refusal
from regress_lab.ui.elements import show_error
from regress_lab.ui.predict.typed import typed_row
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import NewRowsFile, Refusal, own_files
from regress_lab.views.marks import Offer
from regress_lab.wording import counted, figures, quoted, split_unit

MOST_TYPED = 40
SHOWN_CELLS = 20_000
_TYPED_ANSWERS = "typed answers"
_TAB, _TYPED, _UPLOADED = "new_rows_tab", "Type a row", "Upload rows"


def predictions_view(analysis: Analysis) -> Predictions | None:
    """Returns the predictions that are on screen, for the download."""
    st.session_state.setdefault(_TAB, _UPLOADED if own_files().new_rows else _TYPED)
    tabs = st.tabs([_TYPED, _UPLOADED], key=_TAB, on_change="rerun")
    shown = None
    for tab, view in zip(tabs, (_typed_row, _uploaded_rows), strict=True):
        with tab:
            try:
                found = view(analysis)
                shown = found if tab.open else shown
            except InputError as error:
                show_error(error)
    return shown


def _typed_row(analysis: Analysis) -> Predictions | None:
    dataset = analysis.dataset
    if len(dataset.variables) > MOST_TYPED:
        st.info(f"{len(dataset.variables):,} variables are too many to type. Upload rows instead.")
        return None
    answer = st.container()  # above the fields, where a long form cannot push it out of sight
    work = partial(analysis.predict, typed_row(analysis))
    edits = address.chosen().get("typed")
    # The row as it opens is the same for every visitor of a sample.
    key = "typed row", analysis.dataset.settings.model
    predictions = work() if edits else analysis.study.remember(key, work, "Predicting")
    with answer:
        _show_one(analysis, predictions, 0, _answer_before(analysis, edits, predictions))
    for note in (*predictions.rows.notes, *predictions.row_notes):
        st.info(plain(note), icon=":material/info:")
    panel = st.expander("The rows behind this prediction", key="behind", on_change="rerun")
    if panel.open:
        with panel:
            _show_rows_behind(analysis, predictions, 0)
    return predictions


def _answer_before(analysis: Analysis, edits: str | None, now: Predictions) -> float | None:
    """The prediction for the typed row before its last change, by the same model."""
    model = analysis.study.key, analysis.dataset.settings.model
    own, seen, latest, before = st.session_state.get(_TYPED_ANSWERS, (None,) * 4)
    before = None if own != model else before if seen == edits else latest
    st.session_state[_TYPED_ANSWERS] = model, edits, float(now.added.iloc[0, 0]), before
    return before


def uploaded_predictions(analysis: Analysis) -> Predictions | None:
    """Those of the visitor's file of new rows, if it fits this model."""
    result = _uploaded(analysis)
    return result.predictions if isinstance(result, NewRowsFile) else None


def _uploaded(analysis: Analysis) -> NewRowsFile | Refusal | None:
    state = own_files()
    tray = state.new_rows_tray
    if tray.offered:
        if isinstance(offered := _predict(analysis, tray.offered), Refusal):
            tray.refusal = offered
        else:
            state.new_rows = offered
        tray.offered = None
    if state.new_rows and state.new_rows.analysis() is not analysis:
        if isinstance(result := _predict(analysis, state.new_rows.offer), Refusal):
            return result
        state.new_rows = result
    return state.new_rows


def _uploaded_rows(analysis: Analysis) -> Predictions | None:
    tray = own_files().new_rows_tray

    def take(files: list[File]) -> None:
        tray.put(Offer(files))
        st.session_state[_TAB] = _UPLOADED

    drop_zone("New rows, with a header. Columns match by name, in any order.", "new_rows", take)
    result = _uploaded(analysis)
    show_refusal("refused_rows", tray)
    if result is None:
        return None
    offer = result.offer
    if isinstance(result, Refusal):
        _new_rows_controls(offer, result.table)
        raise InputError(f"{quoted(offer.files[0][0])} does not fit this model. {result.reason}")
    _new_rows_controls(offer, result.predictions.rows)
    _show_many(analysis, result.predictions, offer)
    return result.predictions


def _predict(analysis: Analysis, offer: Offer) -> NewRowsFile | Refusal:
    rows = None
    try:
        with st.spinner("Predicting…", show_time=True):
            rows = analysis.read(offer.files[0][1], offer.reading)
            return NewRowsFile(offer, weakref.ref(analysis), analysis.predict(rows))
    except InputError as error:
        return Refusal(offer, str(error), rows)


def _new_rows_controls(offer: Offer, rows: Table | None) -> None:
    state = own_files()
    controls = ReadingControls("rows_reading", state.new_rows_tray, offer, rows)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.sheet()
        controls.popover("How they are read")
        st.button(
            "Remove these rows",
            icon=":material/delete:",
            type="tertiary",
            on_click=lambda: setattr(state, "new_rows", None),
        )


def _show_many(analysis: Analysis, predictions: Predictions, offer: Offer) -> None:
    frame = predictions.frame
    shown = frame.head(max(SHOWN_CELLS // frame.shape[1], 10))
    part = f" The first {len(shown):,} are shown." if len(shown) < len(frame) else ""
    far = int(frame.iloc[:, -1].sum())
    st.markdown(
        f"Predicted {counted(len(frame), 'row')} of {plain(quoted(offer.files[0][0]))}"
        + (f", {far:,} of them far from the data." if far else ".")
        + f" {plain(predictions.check or '')}{part} Tick a row to see the rows behind it."
    )
    names = list(frame.columns)
    picked = st.dataframe(
        shown.set_axis(shown.index + 1),
        column_order=names[-len(ADDED) :] + names[: -len(ADDED)],
        height=min(38 + 35 * len(shown), 320),
        key=f"new_predictions_{id(offer)}",
        placeholder="",
        hide_index=False,
        on_select="rerun",
        selection_mode="single-row",
    ).selection.rows
    if predictions.notes:
        with st.expander(counted(len(predictions.notes), "note"), len(predictions.notes) <= 3):
            st.markdown("\n".join(f"- {plain(note)}" for note in predictions.notes[:100]))
    if picked:
        _show_one(analysis, predictions, picked[0])
        _show_rows_behind(analysis, predictions, picked[0])


def _show_one(
    analysis: Analysis, predictions: Predictions, position: int, before: float | None = None
) -> None:
    prediction, low, high = predictions.frame.iloc[position, -len(ADDED) : -1]
    # Enough digits to tell the ends of the interval apart.
    digits = next((n for n in range(4, 12) if figures(low, n - 1) != figures(high, n - 1)), 4)
    name, unit = split_unit(analysis.dataset.target)
    with st.container(horizontal=True, gap="large"):
        value = f"{figures(prediction, digits)} {plain(unit)}".strip()
        st.metric(f"Predicted {plain(name)}", value, width="content")
        st.metric(
            f"{LEVEL:.0%} interval",
            f"{figures(low, digits)} to {figures(high, digits)}",
            help="For rows of this kind, the truth lies within it 9 times in 10.",
            width="content",
        )
        if before is not None:
            change = prediction - before
            st.metric(
                "Before your last change",
                f"{figures(before, digits)} {plain(unit)}".strip(),
                f"{'-' if change < 0 else '+'}{figures(abs(change), 3)} since",
                delta_color="off",
                width="content",
            )
    own = analysis.asking(predictions.questions[position].item())
    title, rows = own.titles[own.model], counted(len(own.predictor.dataset.train), "row")
    st.caption(f"{title}, refitted on all {rows}. {plain(own.predictor.description)}")


def _show_rows_behind(analysis: Analysis, predictions: Predictions, position: int) -> None:
    if np.isnan(predictions.frame.iloc[position, -len(ADDED)]):
        return
    explanation = analysis.explain(predictions, position)
    analysis = analysis.asking(predictions.questions[position].item())
    logs = "the logs of " if analysis.dataset.outcome.log else ""
    some = len(explanation.rows) < explanation.contributing
    st.caption(
        f"The prediction is a weighted sum of {logs}the targets of "
        f"{counted(explanation.contributing, 'row')}. The weights add up to 1"
        + (", and some are negative." if (explanation.weights < 0).any() else ".")
        + " The sum is then kept between the target's two values." * bool(analysis.seen.two_values)
        + (f" These are the {len(explanation.rows)} heaviest." if some else "")
    )
    rows = rows_behind(analysis.dataset, explanation)
    st.dataframe(rows, height=min(38 + 35 * len(rows), 250), placeholder="")
