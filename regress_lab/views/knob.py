"""The slider for k or τ, and where a link puts a slider."""

from collections.abc import Sequence
from typing import Any

from regress_lab.charts.scene import Position
from regress_lab.player.figure import LiveFigure, Slider
from regress_lab.studies.study import Setup
from regress_lab.views.link import Link
from regress_lab.wording import exactly

TAU_LIMITS = 1e-4, 1e4  # of what a link may ask for
_LABELS = {"k": "k, the number of neighbours", "tau": "τ, the bandwidth, in standard deviations"}


def knob_slider(
    name: str, values: Sequence[Any], default: Any, *, key: str = "", label: str = ""
) -> Slider:
    labels = list(map(exactly, values))
    kind: Any = "count" if name == "k" else "number"
    return Slider(key or name, label or _LABELS[name], values, labels, default, kind)


def knob_label(setup: Setup) -> str:
    if setup.model.get_params().get("neighbors"):
        return "τ, the bandwidth, in neighbour distances"
    return _LABELS[setup.model.knob]


def stop_of(link: Link, slider: Slider) -> int:
    """The position of the value nearest to the link's."""
    key, values = slider.key, slider.values
    if slider.kind == "name":
        return values.index(link.one_of(key, values, slider.default).value)
    if slider.kind == "count":
        wanted: float = link.whole(key, 1, values[-1], slider.default).value
    else:
        wanted = link.number(key, [], slider.default, values[0], values[-1]).value
    return min(range(len(values)), key=lambda at: abs(values[at] - wanted))


def position_of(link: Link, figure: LiveFigure) -> Position:
    knob, query, *_ = *(stop_of(link, slider) for slider in figure.sliders), 0, 0
    return knob, query
