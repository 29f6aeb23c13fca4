"""The dataset and its split, chosen once for every page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from regress_core import InputError
from regress_lab.settings import SPLIT_NAMES, Settings
from regress_lab.studies.study import Source
from regress_lab.tables.samples import BUILT_IN, Sample, catalogue
from regress_lab.ui.controls.choice import show_choice
from regress_lab.ui.elements import on_the_page
from regress_lab.ui.lessons.homework import homework_source
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.files import UPLOAD, own_files
from regress_lab.ui.visitor.uploads import in_use, names_an_upload, open_upload
from regress_lab.views.data_choices import (
    CURVE_SAMPLE,
    DataChoices,
    Visit,
    data_choices,
    open_sample,
    recipe_choices,
    usual_data,
    visit_of,
)
from regress_lab.views.link import DATASET_KEYS, Choice

_NO_COLUMN = {"": "Row order", None: "Found in the table"}
_WITH_THE_DATASET = (*DATASET_KEYS, "bias_k")
_UNDECIDED = "no dataset is chosen yet"


def choose_data(page: str) -> Visit | None:
    """None while a link waits for its file. Raises InputError where a sample cannot be had."""
    if "homework" in address.chosen():
        return visit_of(address.link(), homework_source())
    samples = catalogue()
    titles = {key: sample.title for key, sample in samples.items()}
    if own := in_use() if names_an_upload() else own_files().find(None):
        titles = {UPLOAD: own.name} | titles
    elif names_an_upload():
        titles = {UPLOAD: "Your file"} | titles
    data = _data_choice(page, list(titles))
    show_choice(
        data,
        st.sidebar.selectbox,
        "Dataset",
        resets=_WITH_THE_DATASET,
        labels=titles,
        placeholder="Not chosen yet",
        help="It holds on every page. Upload your own on the Data page.",
    )
    if data.value is None:
        return _build_visit(_open(samples[CURVE_SAMPLE]))
    source = open_upload() if data.value == UPLOAD else _open(samples[data.value])
    if source is None:
        return None
    visit = _build_visit(source)
    # A link's own split is on show. The usual one is drawn on request, which spares every screen.
    panel = st.sidebar.expander(
        "Test split",
        expanded=not address.chosen().keys().isdisjoint(("split", "by", "test")),
        icon=":material/call_split:",
        key="split_panel",
        on_change="rerun",
    )
    if panel.open:
        with panel:
            _split_controls(visit.choices)
    return visit


def _data_choice(page: str, names: list[str]) -> Choice[Any]:
    """Home shows no dataset but its own, so it leaves the choice to the page that comes next."""
    link, state = address.link(), st.session_state
    from_home = state.get(_UNDECIDED, False) and not link.is_new
    state[_UNDECIDED] = page == "home" and link.chosen.keys().isdisjoint(("data", *DATASET_KEYS))
    if state[_UNDECIDED]:
        return link.one_of("data", names, None)
    data = link.one_of("data", names, usual_data(page, link, from_home=from_home))
    link.chosen["data"] = data.value
    return data


def data_shortcuts(names: Sequence[str]) -> None:
    """Some samples, each one press away."""

    def switch() -> None:
        if name := st.session_state["data_shortcut"]:
            address.update({"data": name}, forget=_WITH_THE_DATASET)

    current = address.chosen().get("data")
    st.session_state["data_shortcut"] = current if current in names else None
    st.pills(
        "Try another dataset",
        names,
        format_func=lambda name: BUILT_IN[name].title,
        key="data_shortcut",
        on_change=switch,
        label_visibility="collapsed",
    )


def _open(sample: Sample) -> Source:
    if sample.generator and not sample.drawn_in:
        left, right = st.sidebar.columns(2)
        rows, noise = recipe_choices(address.link(), sample)
        resets = ("k", "query", "row")
        show_choice(rows, left.number_input, "Rows", step=20, resets=resets)
        show_choice(
            noise,
            right.selectbox,
            "Noise",
            format_func="{:g}".format,
            help="The standard deviation of the random noise that is added to y.",
        )
    return open_sample(address.link(), sample, on_the_page)


def _build_visit(source: Source) -> Visit:
    """Choices that give no dataset are undone, back to the last that did."""
    source.study()  # a table that gives none at all is an error, and no choice's fault
    worked = st.session_state.get("last good choices", {}).get(source.key, {})
    is_new = address.link().is_new
    for attempt in dict(address.chosen()), worked, {}:
        for key in ("target", "drop", "categories", "log", "split", "by", "test", "folds"):
            address.chosen().pop(key, None)
            address.chosen().update({key: attempt[key]} if key in attempt else {})
        try:
            visit = visit_of(address.link(), source)
            break
        except InputError as error:
            outcome = "link's columns and split were not used" if is_new else "change was undone"
            address.notify(f"{error} The {outcome}.")
    st.session_state["last good choices"] = {source.key: dict(address.chosen())}
    return visit


def adopt(source: Source, settings: Settings) -> None:
    """Make stored settings the visitor's choices. Raises InputError where they do not fit."""
    resolved = source.study(settings).dataset.settings
    of_the_table = "data", "rows", "noise", "outlier_points"
    kept = {key: text for key, text in address.chosen().items() if key in of_the_table}
    address.update(kept, forget=(*DATASET_KEYS, "seed"))
    parts = [
        part
        for part in vars(data_choices(address.link(), source, resolved)).values()
        if isinstance(part, Choice)
    ]
    address.update({part.key: part.spell(part.value) for part in parts} | {"model": settings.model})


def _split_controls(choices: DataChoices) -> None:
    rule = show_choice(
        choices.split,
        st.selectbox,
        "Split the rows",
        resets=("by", "row"),
        labels=SPLIT_NAMES,
        help="Test rows are set aside, and used only to measure the finished model's error. "
        "The folds of validation are made by the same rule.",
    )
    if rule in ("time", "group"):
        show_choice(
            choices.by,
            st.selectbox,
            "By column",
            format_func=lambda name: _NO_COLUMN.get(name, name),
            placeholder=_NO_COLUMN[None],
        )
    if rule != "given":
        show_choice(
            choices.test,
            st.selectbox,
            "Test rows",
            resets=("row",),
            format_func=lambda share: f"{100 * share:g}%" if share else "None",
        )
    show_choice(
        choices.seed,
        st.number_input,
        "Seed",
        help="The same seed gives everyone the same split and folds.",
    )
