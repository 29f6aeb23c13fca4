"""The slider for k or τ, and charts that follow it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from regress_core import ErrorCurve
from regress_lab.charts.scene import Scene
from regress_lab.notation import exactly
from regress_lab.studies.study import Setup
from regress_lab.studies.tuning import including
from regress_lab.ui.controls.choice import Choice, number, whole
from regress_lab.ui.controls.model_choices import tuned
from regress_lab.ui.live import Cursor, Slider, follow, show_chart
from regress_lab.ui.visitor import address

_LABELS = {
    "k": "k, the number of neighbours",
    "tau": "τ, the bandwidth, in standard deviations",
    "dimensions": "The number of variables",
}


@dataclass(frozen=True)
class Knob:
    """A slider over values whose results are all known."""

    name: str
    key: str
    values: list[Any]
    default: Any

    @property
    def slider(self) -> Slider:
        return Slider(self.key, self.values if self.name == "k" else None)

    def choice(self) -> Choice[Any]:
        if self.name == "k":
            any_k = whole(self.key, 1, self.values[-1], self.default)
            return replace(any_k, spell=lambda k: str(self._snapped(k, any_k.value)))
        # A stop for a link's own value would put the thumb out of step with the frames.
        linked = number(self.key, [], self.default, self.values[0], self.values[-1])
        known = self.values[self._nearest(linked.value)]
        return replace(linked, value=known, limits={"options": self.values})

    def _snapped(self, k: int, before: int) -> int:
        """The nearest known k, other than the one just left, so that arrow keys always move."""
        ahead = [value for value in self.values if (value - before) * (k - before) > 0]
        return min(ahead, key=lambda value: abs(value - k), default=before)

    def _nearest(self, value: float) -> int:
        return int(np.abs(np.array(self.values) - value).argmin())

    def position(self) -> int:
        return self._nearest(self.choice().value)

    def show(self, label: str | None = None) -> int:
        choice, label = self.choice(), label or _LABELS[self.name]
        if self.name == "k":
            return self._nearest(choice.show(st.slider, label))
        return self._nearest(choice.show(st.select_slider, label, format_func=exactly))


def choose_knob(setup: Setup) -> tuple[Knob, ErrorCurve]:
    """The knob, and the errors at its values, which grow to hold the one that a link names."""
    name, rows, errors = setup.model.knob, len(setup.study.dataset.train), tuned(setup)
    if name == "k":
        wanted: float = whole("k", 1, rows, int(errors.best)).value
        if wanted > errors.values[-1]:
            address.chosen()["every"] = "1"
            errors = tuned(setup)
    else:
        wanted = number("tau", [], errors.best, 1e-4, 1e4).value
    errors = including(setup, errors, wanted)
    return Knob(name, name, errors.values.tolist(), errors.best), errors


def knob_over_charts(
    knob: Knob, charts: Mapping[str, tuple[Scene, str]], comment: Callable[[int], str]
) -> None:
    """A slider, a row of charts with their descriptions, and a comment on its position."""
    cursor, knob_slot = Cursor(knob.position()), st.container()
    columns = st.columns(len(charts), gap="medium")
    for column, (key, (scene, alt)) in zip(columns, charts.items(), strict=True):
        with column:
            show_chart(key, scene, alt, cursor)
    follow(f"{knob.key}_frames", {key: scene for key, (scene, _) in charts.items()}, knob.slider)

    @st.fragment
    def on_release() -> None:
        with knob_slot:
            cursor.knob = knob.show()
        st.markdown(comment(cursor.knob))
        address.write()

    on_release()
