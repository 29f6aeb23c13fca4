"""What a view is made of. A view yields these from top to bottom."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import pandas as pd

from regress_core import InputError
from regress_lab.charts.scene import Position
from regress_lab.player.figure import LiveFigure
from regress_lab.player.markup import plain
from regress_lab.views.link import Choice, Link

PANELS = ("rows", "code", "parametric", "weights", "formula", "gallery")


@dataclass(frozen=True)
class Control:
    """A setting that needs new results when it changes. A change forgets those that it `resets`."""

    kind: Literal["list", "segments", "toggle", "number"]
    choice: Choice[Any]
    label: str
    write: Callable[[Any], str] = str  # an option's label
    _: KW_ONLY
    help: str | None = None
    resets: Sequence[str] = ()
    disabled: bool = False

    @property
    def options(self) -> Sequence[Any]:
        return [False, True] if self.kind == "toggle" else self.choice.limits.get("options", [])

    @property
    def setting(self) -> str:
        """As Markdown."""
        value = self.choice.value
        written = ("off", "on")[value] if self.kind == "toggle" else self.write(value)
        return f"{self.label}: {plain(written)}"


@dataclass(frozen=True)
class Button:
    """`press` changes the link, which by then knows where the sliders are. Only the app has it."""

    key: str
    label: str
    icon: str
    press: Callable[[], None]
    help: str
    disabled: bool = False


@dataclass(frozen=True)
class Controls:
    """A row of controls, with the rarer `options` in a popover."""

    shown: Sequence[Control]
    options: Sequence[Control] = ()
    buttons: Sequence[Button] = ()


@dataclass(frozen=True)
class Panel:
    """It opens on request, and only then is its figure computed. A link names it in `open`."""

    name: str
    label: str
    figure: Callable[[], LiveFigure]


@dataclass(frozen=True)
class Listing:
    caption: str
    table: pd.DataFrame | None = None
    every_row: Callable[[], pd.DataFrame] = pd.DataFrame  # to download


@dataclass(frozen=True)
class Lookup:
    """A panel whose tables are too many to compute in advance, so only the live app has it."""

    name: str
    label: str
    follows: LiveFigure
    at: Callable[[Position], Listing]


Block = Controls | LiveFigure | Panel | Lookup
View = Iterator[Block]


def controls_in(blocks: Sequence[Block]) -> list[Control]:
    rows = [block for block in blocks if isinstance(block, Controls)]
    return [control for row in rows for control in (*row.shown, *row.options)]


def open_panels(link: Link) -> Choice[list[str]]:
    return link.some_of("open", PANELS, [], lambda name: [name])


def under_controls(
    figure: Callable[[], LiveFigure], own: Sequence[Control], shared: Controls, brief: bool
) -> View:
    """A lesson is `brief`: it puts the shared controls below the charts, to keep those in view."""
    if not brief:
        yield replace(shared, shown=[*own, *shared.shown])
        yield figure()
        return
    if own:
        yield Controls(own)
    below = [shared] if shared.shown or shared.options else []
    try:
        yield figure()
    except InputError:
        yield from below  # they may be the way out
        raise
    yield from below
