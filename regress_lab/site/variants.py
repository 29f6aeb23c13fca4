"""The screens that a site holds for one view: its start, and each one control away from that.

Every combination of the controls would be thousands of screens.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from regress_core import InputError
from regress_lab.player.figure import LiveFigure
from regress_lab.site.parcels import Parcels
from regress_lab.views.blocks import Block, Control, controls_in
from regress_lab.views.link import Link

_ONLY_LIVE = ("second", "neighbors", "ridge")  # too many values, or of little use alone
_SLIDERS = ("k", "tau", "query")
_MOST_OPTIONS = 16


@dataclass(frozen=True)
class Drawn:
    """A screen's blocks, and what else its template takes."""

    blocks: Sequence[Block]
    values: Mapping[str, Any]
    shortcuts: Sequence[dict[str, str]] = field(default_factory=list)  # settings of its buttons


def variants(
    parcels: Parcels, template: str, fixed: Mapping[str, str], draw: Callable[[Link], Drawn]
) -> list[dict[str, Any]]:
    """Each one's settings and screen. The start comes first, and has no settings."""
    link = Link(dict(fixed))
    start = draw(link)
    drawn: list[tuple[dict[str, str], Link, Drawn]] = [({}, link, start)]
    # Where an exercise's button leads, the controls can lead too.
    unslid = [{key: each[key] for key in each if key not in _SLIDERS} for each in start.shortcuts]
    for settings in [*_one_away(start.blocks), *unslid, *start.shortcuts]:
        link = Link({**fixed, **settings})
        try:
            drawn.append((settings, link, draw(link)))
        except InputError:
            continue  # an option that does not suit this data is not offered
    controls = [control for *_, each in reversed(drawn) for control in controls_in(each.blocks)]
    usual = {each.choice.key: each.choice.spelled for each in controls}  # as each first appears
    reached = {pair for settings, *_ in drawn for pair in settings.items()} | usual.items()

    def options_of(control: Control) -> list[Any]:
        key, spell = control.choice.key, control.choice.spell
        return [each for each in control.options if (key, spell(each)) in reached]

    return [
        {
            "settings": settings,
            "screen": parcels.add_screen(
                template, link, options_of, blocks=each.blocks, usual=usual, **each.values
            ),
        }
        for settings, link, each in drawn
    ]


def _one_away(blocks: Sequence[Block]) -> list[dict[str, str]]:
    # Another loss leaves a fit as it is, and is not worth a second copy of all its frames.
    has_frames = any(isinstance(block, LiveFigure) and block.frames for block in blocks)
    only_live = [*_ONLY_LIVE, *["loss"] * has_frames]
    return [
        {control.choice.key: control.choice.spell(option)}
        for control in controls_in(blocks)
        if control.choice.key not in only_live and not control.disabled
        for option in dict.fromkeys([*control.options[:_MOST_OPTIONS], *control.options[-1:]])
        if option != control.choice.value
    ]
