"""What follows the verdict. Each tab is computed when it is opened."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from regress_core import InputError
from regress_lab.analysis.job import Analysis
from regress_lab.analysis.predictions import Predictions
from regress_lab.ui.elements import show_error
from regress_lab.ui.predict.effects import effects_view
from regress_lab.ui.predict.forecast import forecast_view
from regress_lab.ui.predict.misses import misses_view
from regress_lab.ui.predict.predictions import predictions_view, uploaded_predictions
from regress_lab.ui.visitor import address
from regress_lab.views.data_choices import Visit

_KEY = "predict_tab"


def predict_tabs(visit: Visit, analysis: Analysis, lead: Analysis) -> Predictions | None:
    """Returns the predictions that are on screen, or else those of the uploaded rows."""
    views: dict[str, tuple[str, Callable[[], Predictions | None]]] = {
        "forecast": ("Forecast", partial(forecast_view, analysis)),
        "rows": ("Predict new rows", partial(predictions_view, analysis)),
        "effects": ("How each variable acts", partial(effects_view, lead)),
        "misses": ("Which rows are wrong", partial(misses_view, visit, lead)),
    }
    if "later" not in analysis.choices:
        del views["forecast"]
    # New rows, uploaded or in a link, are what the visitor has come for.
    uploaded = uploaded_predictions(analysis)
    has_rows = uploaded or "typed" in address.chosen()
    usual = "forecast" if analysis.question == "later" and not has_rows else "rows"
    shown = address.link().one_of("tab", list(views), usual).value
    labels = {label: name for name, (label, _) in views.items()}
    st.session_state[_KEY] = views[shown][0]
    tabs = st.tabs(
        list(labels),
        key=_KEY,
        on_change=lambda: address.update({"tab": labels[st.session_state[_KEY]]}),
    )
    with tabs[list(views).index(shown)]:
        try:
            return views[shown][1]() or (None if shown == "rows" else uploaded)
        except InputError as error:
            show_error(error)
    return None
