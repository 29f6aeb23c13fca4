"""The dataset and its split, chosen once for every page."""

from dataclasses import dataclass

import streamlit as st

from regress_core import InputError
from regress_lab.settings import SPLIT_NAMES
from regress_lab.studies.study import Source, Study
from regress_lab.tables.generators import Recipe
from regress_lab.tables.samples import Sample, catalogue
from regress_lab.ui.controls.choice import flag, number, one_of, whole
from regress_lab.ui.controls.data_choices import DataChoices, data_choices, seed_choice
from regress_lab.ui.visitor import address
from regress_lab.ui.visitor.desk import UPLOAD, desk
from regress_lab.ui.visitor.uploads import in_use, names_an_upload, open_upload
from regress_lab.ui.waiting import on_the_page

DEFAULT_SAMPLE = "concrete"


@dataclass(frozen=True)
class Visit:
    """What the sidebar settled on."""

    study: Study
    choices: DataChoices


def choose_data() -> Visit | None:
    """None while a link waits for its file. Raises InputError where a sample cannot be had."""
    samples = catalogue()
    titles = {key: sample.title for key, sample in samples.items()}
    if own := in_use() if names_an_upload() else desk().find(None):
        titles = {UPLOAD: own.name} | titles
    elif names_an_upload():
        titles = {UPLOAD: "Your file"} | titles
    data = one_of("data", list(titles), DEFAULT_SAMPLE)
    address.chosen()["data"] = data.value
    data.show(
        st.sidebar.selectbox,
        "Dataset",
        resets=(*address.DATASET_KEYS, "bias_k"),
        labels=titles,
        help="It holds on every page. Upload your own on the Data page.",
    )
    source = open_upload() if data.value == UPLOAD else _open(samples[data.value])
    if source is None:
        return None
    visit = build_visit(source)
    with st.sidebar.expander("Test split", icon=":material/call_split:"):
        _split_controls(visit.choices)
    return visit


def _open(sample: Sample) -> Source:
    if not sample.generator:
        return Source.of_sample(sample, on_the_page)
    left, right = st.sidebar.columns(2)
    rows = whole("rows", 5, 20_000, sample.recipe.rows)
    noise = number("noise", [0, 0.1, 0.3, 0.5, 1, 2], sample.recipe.noise, 0, 100)
    rows.show(left.number_input, "Rows", step=20, resets=("k", "query", "row", "neighbors"))
    noise.show(right.selectbox, "Noise", format_func="{:g}".format, help="A standard deviation.")
    return Source.of_sample(
        sample, on_the_page, Recipe(rows.value, noise.value, seed_choice().value)
    )


def build_visit(source: Source) -> Visit:
    """Choices that give no dataset are undone, back to the last that did."""
    usual = source.study().dataset.settings
    worked = st.session_state.get("last good choices", {}).get(source.key, {})
    for attempt in dict(address.chosen()), worked, {}:
        for key in ("target", "drop", "categories", "log", "split", "by", "test", "folds"):
            address.chosen().pop(key, None)
            address.chosen().update({key: attempt[key]} if key in attempt else {})
        choices = data_choices(source, usual)
        try:
            settings = choices.settings
            study = source.study(None if settings == usual else settings)
            break
        except InputError as error:
            address.notify(f"{error} The change was undone.")
    st.session_state["last good choices"] = {source.key: dict(address.chosen())}
    return Visit(study.without_test_rows() if flag("hide").value else study, choices)


def _split_controls(choices: DataChoices) -> None:
    rule = choices.split.show(
        st.selectbox,
        "Split the rows",
        resets=("by", "row"),
        labels=SPLIT_NAMES,
        help="Test rows are kept back and choose nothing. The folds follow the same rule.",
    )
    if rule in ("time", "group"):
        choices.by.show(
            st.selectbox,
            "By column",
            format_func=lambda name: name or "Row order",
            placeholder="Row order",
        )
    if rule != "given":
        choices.test.show(
            st.selectbox,
            "Test rows",
            resets=("row",),
            format_func=lambda share: f"{100 * share:g}%" if share else "None",
        )
    choices.seed.show(
        st.number_input, "Seed", help="The same seed gives everyone the same split and folds."
    )
