"""The fit and its query point: along one variable, or among the rows of several."""

import math
from abc import ABC, abstractmethod

import numpy as np
import streamlit as st

from regress_core import LWR
from regress_core.checks import Floats
from regress_lab.charts.fits import cloud_scene, curve_scene, rings
from regress_lab.charts.scene import Move
from regress_lab.notation import figures
from regress_lab.studies import fits
from regress_lab.studies.explanation import MOST_ROWS, Explanation, explain_at, rows_behind
from regress_lab.studies.study import Setup
from regress_lab.ui.controls.choice import Choice, number, one_of
from regress_lab.ui.controls.model_choices import METHODS
from regress_lab.ui.controls.panel import panel
from regress_lab.ui.live import Cursor, Slider
from regress_lab.ui.text import amount, plain
from regress_lab.ui.visitor import address
from regress_lab.wording import counted

_EMPTY = "No training row lies within the kernel here, so there is no prediction. Raise τ."


class _View(ABC):
    slider: Slider

    def __init__(self, setup: Setup, values: Floats) -> None:
        self.setup, self.values, self.dataset = setup, values, setup.study.dataset

    @abstractmethod
    def choice(self) -> Choice:
        """The query slider's setting."""

    @abstractmethod
    def query(self, cursor: Cursor) -> tuple[Floats, float]:
        """The query, as the model sees it, and its prediction."""

    def position(self) -> int:
        choice = self.choice()
        return list(choice.limits["options"]).index(choice.value)

    def move_to(self, position: int) -> None:
        choice = self.choice()
        for option in choice.limits["options"][position : position + 1]:
            address.update({choice.key: choice.spell(option)})

    def patches(self, cursor: Cursor) -> dict[str, tuple[Move, ...]]:
        return {}

    def explanation(self, cursor: Cursor) -> Explanation:
        return explain_at(self.setup, self.values[cursor.knob].item(), self.query(cursor)[0])

    def details(self, cursor: Cursor) -> None:
        behind = panel("rows", "The rows behind this prediction")
        if not behind.open or math.isnan(self.query(cursor)[1]):
            return
        explanation = self.explanation(cursor)
        rows = counted(explanation.contributing, "row")
        note = f"The prediction is the sum of weight × target over {rows}. The weights add up to 1."
        if self.setup.method == "knn" and explanation.contributing > self.values[cursor.knob]:
            note += " There are more than k rows, because tied rows share a place."
        if explanation.contributing > MOST_ROWS:
            note += f" Here are the heaviest {MOST_ROWS}."
        behind.caption(note)
        behind.dataframe(rows_behind(self.dataset, explanation), height=250)

    def predicts(self, prediction: float) -> str:
        return f"**{figures(self.dataset.outcome.to_user(prediction).item())}**"


class CurveView(_View):
    slider = Slider("query")

    def __init__(self, setup: Setup, values: Floats, digits: int) -> None:
        super().__init__(setup, values)
        self.curves, self.digits = fits.curves(setup, values), digits
        stops, self.middle = self.curves.stops, self.curves.stop_near()
        linked = number("query", stops, self.middle, *self._reach(stops))
        self.stops = linked.limits["options"]
        self.probes = fits.probes(setup, values, self.stops)
        self.scene = curve_scene(self.curves, METHODS[setup.method], self.probes)

    def _reach(self, stops: Floats) -> tuple[float, float]:
        """A link may put the query a little beyond the data."""
        low, high = float(stops[0]), float(stops[-1])
        margin = (high - low) / 50
        floor = low / 2 if self.curves.variable.log else -math.inf
        return max(low - margin, floor), high + margin

    def choice(self) -> Choice[float]:
        return number("query", self.stops, self.middle, self.stops[0], self.stops[-1])

    def query(self, cursor: Cursor) -> tuple[Floats, float]:
        prediction = self.probes.predictions[cursor.knob, cursor.query]
        return self.probes.queries[[cursor.query]], prediction

    def show_slider(self) -> int:
        self.choice().show(
            st.select_slider,
            "Query, where to predict: drag it, or click the chart",
            format_func=self.curves.variable.label,
        )
        return self.position()

    def explain(self, cursor: Cursor) -> str:
        (query,), prediction = self.query(cursor)
        if math.isnan(prediction):
            return _EMPTY
        at, value = (cursor.knob, cursor.query), self.values[cursor.knob]
        radius = amount(self.curves.variable, self.probes.radii[at])
        near = f"within {radius} of the query" if self.probes.radii[at] else "at the query"
        if self.probes.rows is not None:
            rows = self._averaged(self.probes.rows[at], value, near)
            return f"It predicts {self.predicts(prediction)}: {rows}."
        assert self.probes.slopes is not None
        slope = self.probes.slopes[at]
        units = ", in natural logs" * (self.curves.variable.log or self.curves.outcome.log)
        units += ", against days since 1970" * (self.curves.variable.kind == "date")
        return (
            f"It predicts {self.predicts(prediction)}. Along this axis, the bandwidth is "
            f"{radius}.  \n:small[Local line{units}: slope {slope:.{self.digits}g}, "
            f"intercept {prediction - slope * query:.{self.digits}g}.]  \n"
            f":small[Least-squares line: slope {self.curves.slope:.6g}, "
            f"intercept {self.curves.intercept:.6g}.]"
        )

    def _averaged(self, rows: int, k: int, near: str) -> str:
        if rows < k:
            return (
                f"distance weights give all the weight to the {counted(rows, 'row')} at the query"
            )
        if rows == 1:
            return f"the target of the nearest row, {near}"
        mean = "weighted " * (self.setup.model.get_params()["weights"] == "distance") + "mean"
        if rows == k:
            return f"the {mean} of the nearest {k:,} rows, all {near}"
        return f"the {mean} of {rows:,} rows {near}, as tied rows share a place"


class CloudView(_View):
    slider = Slider("row")

    def __init__(self, setup: Setup, values: Floats) -> None:
        super().__init__(setup, values)
        self.cloud = fits.cloud(setup, values)
        self.examples, self.predictions = self.cloud.examples
        self.numbers = (self.dataset.rows[self.examples.rows] + 1).tolist()
        self.scene = cloud_scene(self.cloud)

    def choice(self) -> Choice[int]:
        return one_of("row", self.numbers, self.numbers[len(self.numbers) // 2])

    def query(self, cursor: Cursor) -> tuple[Floats, float]:
        return self.examples.X[cursor.query], self.predictions[cursor.knob, cursor.query]

    def show_slider(self) -> int:
        self.choice().show(
            st.select_slider,
            "Query row, in order of target: drag it, or click the chart",
        )
        return self.position()

    def explain(self, cursor: Cursor) -> str:
        _, prediction = self.query(cursor)
        if math.isnan(prediction):
            return _EMPTY
        actual = self.predicts(self.examples.y[cursor.query])
        where = "" if self.cloud.axes else ", at their actual values"
        return (
            f"For row {self.numbers[cursor.query]} it predicts {self.predicts(prediction)}; "
            f"the actual value is {actual}. Rings mark the training rows that weigh most{where}."
            + self._plane(cursor)
        )

    def _plane(self, cursor: Cursor) -> str:
        """The local slopes, where they are few enough to read."""
        if self.cloud.axes is None or not isinstance(self.setup.model, LWR):
            return ""
        value, (query, _) = self.values[cursor.knob].item(), self.query(cursor)
        intercept, slopes = fits.local_plane(self.setup, value, query)
        terms = [
            f"{figures(s)} on {plain(n)}"
            for s, n in zip(slopes, self.setup.study.names, strict=True)
        ]
        return f"  \nLocal plane: intercept {figures(intercept)}, slopes {' and '.join(terms)}."

    def patches(self, cursor: Cursor) -> dict[str, tuple[Move, ...]]:
        _, prediction = self.query(cursor)
        empty = Explanation(self.dataset.train[:0], np.empty(0), 0)
        behind = empty if math.isnan(prediction) else self.explanation(cursor)
        X, y = self.dataset.X[behind.rows], self.dataset.y[behind.rows]
        return {"fit": rings(self.cloud, X, y, behind.weights, prediction)}
