"""What was done, in words that can go into a paper."""

from regress_core import __version__
from regress_lab.smoothing.groups import Groups
from regress_lab.tables.variable import Variable
from regress_lab.wording import counted, figures, listed, split_unit


def method_text(groups: Groups, smoothness: float, prediction: bool, slope: bool) -> str:
    smoothed, x = groups.smoothed, _term(groups.x)
    several = len(smoothed) > 1

    def for_each(values: dict[str, str]) -> str:
        parts = [f"{value} for {name}" if name else value for name, value in values.items()]
        return listed(parts, len(parts))

    unit, days = groups.time_unit
    units = f" {unit}s" if unit else ""
    taus = {g.name: figures(each.tau * smoothness / days, 3) + units for g, each in smoothed}
    rows = sum(len(group.rows) for group, _ in smoothed)
    apart = f", separately for each value of {groups.by}" if groups.by else ""
    chosen = "was" if smoothness == 1 else f"was {smoothness:g} times that"
    sentences = [
        f"We smoothed {_term(groups.y)} against {x} ({counted(rows, 'row')}{apart}) by local "
        f"quadratic regression with a Gaussian kernel, in Regress Lab {__version__}.",
        f"The bandwidth ({for_each(taus)}; wider where rows are sparse) {chosen} chosen by "
        "penalised cross-validation of a local linear fit.",
    ]
    if count := sum(int(each.discounted.sum()) for _, each in smoothed):
        were = "was" if count == 1 else "were"
        sentences.append(f"{counted(count, 'outlying row')} {were} marked and given no weight.")
    serial = [group.name for group, each in smoothed if each.correlation]
    allows = "noise that varies with " + x
    if serial:
        allows += " and is serially correlated" + f" (in {listed(serial, len(serial))})" * several
    bands = "Bands are pointwise 95% confidence intervals for the mean" + " and its slope" * slope
    sentences.append(f"{bands}, allowing for {allows}.")
    if prediction:
        sentences.append("The paler band is a 95% prediction interval for a new row.")
    return " ".join(sentences)


def slope_label(groups: Groups) -> str:
    rise = "" if groups.y.log else split_unit(groups.y.name)[1]
    run = groups.time_unit[0] or f"unit of {_term(groups.x)}"
    return f"Slope, {rise} per {run}" if rise else f"Slope, per {run}"


def _term(variable: Variable) -> str:
    return f"ln {variable.name}" if variable.log else variable.name
