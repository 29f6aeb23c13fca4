"""An effect, in a sentence."""

import math

import numpy as np

from regress_lab.analysis.effects import Effect, Interaction
from regress_lab.tables.dataset import Dataset
from regress_lab.wording import figures, split_unit


def in_words(effect: Effect, dataset: Dataset, negligible: float) -> str:
    """A change below `negligible` counts as none."""
    variable, (target, unit) = effect.variable, split_unit(dataset.target)
    name, own_unit = split_unit(variable.name)

    def amount(change: float) -> str:
        return f"{figures(float(f'{abs(change):.2g}'), 3)} {unit}".strip()

    if np.ptp(effect.heights) <= negligible:
        return f"{target} hardly changes with {name}."
    if variable.levels:
        low, high = (
            variable.levels[at] for at in (effect.heights.argmin(), effect.heights.argmax())
        )
        return f"{target} is {amount(np.ptp(effect.heights))} higher for {high} than for {low}."

    x = np.linspace(*_round_ends(effect), 41)
    heights = np.interp(x, effect.x, effect.heights)
    start, end = (variable.spelt(each) for each in x[[0, -1]])
    span = f"As {name} goes from {start} to {end}"
    if own_unit or variable.kind == "date":
        span = f"From {start} to {end}" + f" {own_unit} of {name}" * bool(own_unit)
    turn = max(int(heights.argmax()), int(heights.argmin()), key=lambda at: _detour(heights, at))
    verbs = ("rises", "falls") if heights[turn] > heights[0] else ("falls", "rises")
    if _detour(heights, turn) > max(np.ptp(heights) / 4, negligible):
        there, back = amount(heights[turn] - heights[0]), amount(heights[-1] - heights[turn])
        return (
            f"{span}, {target} {verbs[0]} by {there} until about {variable.spelt(x[turn], 2)}, "
            f"then {verbs[1]} by {back}."
        )
    rise = heights[-1] - heights[0]
    if abs(rise) <= negligible:
        return f"{span}, where most rows lie, {target} hardly changes."
    return f"{span}, {target} {'rises' if rise > 0 else 'falls'} by {amount(rise)}."


def interaction_in_words(interaction: Interaction) -> str:
    first = next(iter(interaction.curves.values())).variable.name
    return (
        f"The effect of {split_unit(first)[0]} depends on {split_unit(interaction.other.name)[0]}: "
        "the curves are not parallel."
    )


def _detour(heights: np.ndarray, at: int) -> float:
    """How far a point lies outside the span of the curve's two ends."""
    return float(max(heights[at] - heights[[0, -1]].max(), heights[[0, -1]].min() - heights[at]))


def _round_ends(effect: Effect) -> tuple[float, float]:
    """Round values between which most rows lie."""
    variable = effect.variable
    low, high = np.clip(np.quantile(effect.rug, [0.05, 0.95], method="nearest"), *effect.x[[0, -1]])
    if variable.kind == "date" or low == high or len(effect.x) < 6:
        return effect.x[0], effect.x[-1]
    ends = variable.to_user([low, high])
    step = 10.0 ** math.floor(math.log10((ends[1] - ends[0]) / 4))
    step *= 5 if ends[1] - ends[0] > 20 * step else 1
    first, last = variable.from_user(
        [math.ceil(ends[0] / step) * step, math.floor(ends[1] / step) * step]
    )
    return first, last
