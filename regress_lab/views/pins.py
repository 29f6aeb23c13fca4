"""Fits to compare with the one on the slider: pinned ones, and the other method at its best.

A pin is a setting and no picture, so it is fitted again to whatever rows are on show. A link
holds it as its knob and its unusual options: `pins=k-1,k-9_weights-distance,tau-0.5_degree-2`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regress_core import ErrorCurve
from regress_core.engine import Floats
from regress_lab.charts import style
from regress_lab.charts.errors import Rival, named_errors
from regress_lab.charts.fits import StillCurve
from regress_lab.player.figure import Slider
from regress_lab.player.text import Text, keyed_table, words
from regress_lab.studies.fits import curves
from regress_lab.studies.layers import Layers
from regress_lab.studies.study import Setup
from regress_lab.studies.tuning import including, steadied, tune
from regress_lab.views.blocks import Button, Control
from regress_lab.views.knob import TAU_LIMITS, stop_of
from regress_lab.views.link import Link
from regress_lab.views.model_choices import DEGREES, METHODS, choose_options
from regress_lab.wording import exactly, figures, quoted

MOST_PINS = len(style.PINS)
_OTHER = {"knn": "lwr", "lwr": "knn"}
_OPTION_WORDS: dict[str, Callable[[Any], str]] = {
    "weights": "{} weights".format,
    "scale": lambda on: "standardised" if on else "not standardised",
    "degree": lambda degree: f"local {DEGREES[degree].lower()}",
    "kernel": str.capitalize,
    "neighbors": lambda count: f"{count} neighbours" if count else "fixed bandwidth",
    "ridge": "ridge {:g}".format,
    "robust": lambda on: "robust" if on else "not robust",
}


@dataclass(frozen=True, eq=False)
class Pin:
    setup: Setup
    value: float | None  # of the knob; None for the best
    stroke: dict[str, Any]

    def __repr__(self) -> str:
        """A figure is remembered by this."""
        return repr((self.setup.model, self.value, self.stroke))


@dataclass(frozen=True, eq=False)
class Compared:
    """A pin, once it has been fitted and scored."""

    name: str
    setup: Setup
    value: float
    stroke: dict[str, Any]
    curve: ErrorCurve

    def errors(self, layers: Layers) -> dict[str, float]:
        at = self.curve.values == self.value
        return {name: each[at].item() for name, each in named_errors(self.curve, layers).items()}

    def line(self) -> StillCurve:
        fitted = curves(self.setup, np.array([self.value]))
        return StillCurve(self.name, fitted.grid, fitted.fits[0], self.stroke)

    def rival(self, live: Setup) -> Rival:
        value = self.value if self.setup.method == live.method else None
        error = self.curve.validation[self.curve.values == self.value].item()
        return Rival(self.name, self.stroke["color"], value, error)


def choose_pins(
    link: Link, live: Setup, knob: Callable[[], Slider]
) -> tuple[list[Pin], Control, list[Button]]:
    """The pins, and what changes them. `knob` is asked for only when a curve is pinned."""
    pins: dict[str, Pin] = {}
    for text in link.parsed("pins", str, "").split(","):
        found = _read(text, live) if len(pins) < MOST_PINS else None
        if found:
            pins.setdefault(_spelled(*found), Pin(*found, style.PINS[len(pins)]))
        elif text:
            which = f"The link's pin {quoted(text)}" if link.is_new else "A pin"
            cause = "its setting does not suit these rows"
            if len(pins) == MOST_PINS:
                cause = f"there can only be {MOST_PINS}"
            link.notices.append(f"{which} was removed, because {cause}.")
    _store(link, list(pins))

    def add() -> None:
        slider = knob()
        _store(link, [*pins, _spelled(live, slider.values[stop_of(link, slider)])])

    is_full, thing = len(pins) == MOST_PINS, "curve" if live.dataset.is_curve else "fit"
    purpose = f"Keep this {thing} and its errors on show while you try other settings."
    tip = f"There can be {MOST_PINS} pins. Remove one first." if is_full else purpose
    buttons = [Button("pin", f"Pin this {thing}", "keep", add, tip, disabled=is_full)]
    for index, (text, pin) in enumerate(pins.items()):
        remove = partial(_store, link, [other for other in pins if other != text])
        name = _name(pin.setup, pin.value, live)
        buttons.append(Button(f"unpin_{index}", name, "close", remove, "Remove this pin."))

    other = _OTHER[live.method]
    overlay = Control(
        "toggle",
        link.flag("overlay"),
        f"Compare with {METHODS[other]}",
        help=f"Show {METHODS[other]} too, at its best setting.",
    )
    shown = list(pins.values())
    if overlay.choice.value:
        shown.append(Pin(choose_options(link, other, live.study)[0], None, style.OVERLAY))
    return shown, overlay, buttons


def _store(link: Link, texts: Sequence[str]) -> None:
    if texts:
        link.chosen["pins"] = ",".join(dict.fromkeys(texts))
    else:
        link.chosen.pop("pins", None)


def _read(text: str, live: Setup) -> tuple[Setup, float] | None:
    """Each part is read as the page's own link would be. None if any does not fit."""
    given = dict(part.partition("-")[::2] for part in text.split("_"))
    own = Link(dict(given))
    setup, _ = choose_options(own, "knn" if "k" in given else "lwr", live.study)
    if setup.method == "knn":
        value: float = own.whole("k", 1, len(live.dataset.train), 0).value
    else:
        value = own.number("tau", [], 0, *TAU_LIMITS).value
    fits = value and own.chosen == given and given.keys() <= setup.model.get_params().keys()
    return (setup, value) if fits else None


def _spelled(setup: Setup, value: float) -> str:
    options = _differences(setup, setup.study.usual(setup.method))
    settings = {setup.model.knob: value} | options
    return "_".join(
        f"{key}-{each if isinstance(each, str) else exactly(each)}"
        for key, each in settings.items()
    )


def _differences(setup: Setup, other: Setup) -> dict[str, Any]:
    own, others = setup.model.get_params(), other.model.get_params()
    return {key: own[key] for key in _OPTION_WORDS if own.get(key) != others.get(key)}


def _name(setup: Setup, value: float | None, live: Setup) -> str:
    """It says how the fit differs from the slider's."""
    is_alike = setup.method == live.method
    options = _differences(setup, live if is_alike else setup.study.usual(setup.method))
    parts = [] if is_alike else [METHODS[setup.method]]
    parts.append(f"{style.KNOB_SYMBOLS[setup.model.knob]} = {value:g}")
    return ", ".join([*parts, *(_OPTION_WORDS[key](each) for key, each in options.items())])


def compare(pin: Pin, live: Setup) -> Compared:
    """With the slider's kind of error, and on no more held-out rows than it has."""
    setup = replace(pin.setup, loss=live.loss)
    if setup.scored_rows > live.scored_rows:
        setup = replace(setup, most=live.scored_rows)
    errors = tune(setup)
    value = pin.value or steadied(setup, errors).best
    name = _name(setup, value, live)
    return Compared(name, setup, value, pin.stroke, including(setup, errors, value))


def errors_table(
    knob: Slider, errors: Mapping[str, Floats], compared: Sequence[Compared], layers: Layers
) -> Text:
    own = words(knob.values, f"{style.KNOB_SYMBOLS[knob.key]} = {{:g}} (slider)".format)
    rows = [(style.FIT, [own, *(words(each, figures) for each in errors.values())])]
    for each in compared:
        numbers = [words(error, figures) for error in each.errors(layers).values()]
        rows.append((each.stroke["color"], [words(each.name), *numbers]))
    return keyed_table(["Errors", *errors], rows)
