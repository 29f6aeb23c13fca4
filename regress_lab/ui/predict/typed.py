"""A field for each variable. Edits live in the address, as in `typed=2:540,8:` (a gap)."""

import contextlib
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from regress_core.engine import Floats
from regress_lab.analysis.job import Analysis
from regress_lab.player.markup import plain
from regress_lab.studies.knobs import round_up
from regress_lab.tables.variable import Variable
from regress_lab.ui.visitor import address
from regress_lab.wording import exactly

_FIELDS_A_LINE = 4


def typed_row(analysis: Analysis) -> pd.DataFrame:
    dataset, cells = analysis.dataset, {}
    edits = _edits() if "typed" in address.chosen() else _next_time(analysis)
    # A real row is a safer start than the medians, which may describe nothing that exists.
    some = dataset.train[:1001]
    full = some[~np.isnan(dataset.X[some]).any(axis=1)]
    some = full if len(full) else some
    start = dataset.X[some[np.argsort(dataset.y[some], kind="stable")[len(some) // 2]]]
    for index, variable in enumerate(dataset.variables):
        if index % _FIELDS_A_LINE == 0:
            places = st.columns(_FIELDS_A_LINE)
        position = _position(analysis, variable)
        with places[index % _FIELDS_A_LINE]:
            value = _value(variable, edits.get(position), float(start[index]))
            cells[variable.name] = [
                _field(variable, position, value, dataset.X[some, index], edits)
            ]
    return pd.DataFrame(cells)


def _position(analysis: Analysis, variable: Variable) -> str:
    return str(analysis.table.frame.columns.get_loc(variable.name) + 1)


def _next_time(analysis: Analysis) -> dict[str, str]:
    """A series opens on its next step, as if that had been typed."""
    timeline, edits = analysis.dataset.timeline, {}
    for each in analysis.dataset.variables:
        if timeline and each.name in timeline.clock.columns:
            (value,) = each.from_user(analysis.next_rows(1)[each.name][:1])
            number = np.exp(value) if each.log else value
            text = each.label(value) if each.kind == "date" else exactly(number)
            edits[_position(analysis, each)] = text
    return edits


def _field(
    variable: Variable, position: str, value: Any, values: Floats, edits: dict[str, str]
) -> Any:
    key = f"typed {position} {variable.kind}"
    st.session_state[key] = value
    store = partial(_store, variable, position, key, edits)
    shared: dict[str, Any] = {"label": plain(variable.name), "key": key, "on_change": store}
    if variable.kind == "category":
        return st.selectbox(options=variable.levels, index=None, placeholder="Unknown", **shared)
    if variable.kind == "date":
        return st.text_input(placeholder="YYYY-MM-DD", **shared) or None
    step = _step(variable.to_user(values))
    return st.number_input(value=None, step=step, format="%g", placeholder="Unknown", **shared)


def _step(values: Floats) -> float:
    """A round step, of which some twenty cross the usual values; a whole one for whole numbers."""
    known = values[np.isfinite(values)]
    span = float(np.ptp(np.quantile(known / 2, [0.05, 0.95]))) if len(known) else 0
    step = round_up(span / 15) if 1e-300 < span < 1e300 else 1.0
    return max(step, 1.0) if (known % 1 == 0).all() else step


def _value(variable: Variable, edit: str | None, start: float) -> Any:
    """What a field shows: the edit, if there is one that can be read, or else the start."""
    if variable.kind == "date":
        return edit if edit is not None else "" if np.isnan(start) else variable.label(start)
    if edit is not None:
        with contextlib.suppress(ValueError):
            number = float(edit or "nan")
            if variable.kind == "number":
                return number if np.isfinite(number) else None
            start = number
    value = variable.to_user([start])[0]
    if variable.kind == "category":
        return value
    return None if np.isnan(value) else float(f"{value:.15g}")


def _edits() -> dict[str, str]:
    parts = (part.partition(":") for part in address.chosen().get("typed", "").split(","))
    return {position: text for position, colon, text in parts if colon}


def _store(variable: Variable, position: str, key: str, shown: dict[str, str]) -> None:
    value = st.session_state[key]
    if value is None or variable.kind == "date":
        text = (value or "").replace(",", " ")
    else:
        text = exactly(variable.levels.index(value) if variable.levels else value)
    edits = shown | _edits() | {position: text}
    address.update({"typed": ",".join(map(":".join, edits.items()))})
