"""A study's analysis, with each step cached and its progress shown."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import streamlit as st

from regress_core.scoring import Progress
from regress_lab.analysis.job import Analysis
from regress_lab.settings import ModelChoice
from regress_lab.ui.study import Study, with_progress

_HELD = "predict analysis"


def open_analysis(study: Study, model: ModelChoice) -> Analysis:
    """The visitor keeps their last analysis, since a large fit may not stay in the cache."""
    key, analysis = st.session_state.get(_HELD, (None, None))
    if key == (study.key, model):
        return analysis
    # Hiding or revealing the test rows changes no step, so both share one cache entry.
    blind = study if study.hidden_test_rows else study.without_test_rows()

    def run(key: tuple[Hashable, ...], doing: str, work: Callable[[Progress], Any]) -> Any:
        return blind.remember(("analysis", *key), lambda: with_progress(work), doing)

    dataset = replace(study.dataset, settings=replace(study.dataset.settings, model=model))
    analysis = Analysis(study.source.table, dataset, run)
    st.session_state[_HELD] = (study.key, model), analysis
    return analysis
