"""The controls that choose a method, its options and its variables."""

from typing import Any

from regress_core import KNN, LWR, ErrorCurve
from regress_core.engine import KERNELS, LOSSES, MAX_QUADRATIC_COLUMNS
from regress_lab.charts.style import LOSS_NAMES
from regress_lab.studies.columns import opening_variable
from regress_lab.studies.folds import fewest_fitted_rows
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import score_every_k, steadied, tune
from regress_lab.views.blocks import Control
from regress_lab.views.link import Choice, Link, column_spellings
from regress_lab.wording import exactly

METHODS = {"knn": "k-NN", "lwr": "LWR"}
DEGREES = {0: "Mean", 1: "Line", 2: "Parabola"}
_ALL = ("all",)  # no column's name can equal it


def method_control(link: Link) -> Control:
    return Control(
        "segments",
        link.one_of("method", list(METHODS), "knn"),
        "Method",
        METHODS.__getitem__,
        help="k-NN averages the k nearest rows. LWR, locally weighted regression, fits a line to "
        "the rows within about τ.",
    )


def choose_variables(link: Link, study: Study) -> tuple[Study, list[Control]]:
    names, spell = study.names, column_spellings(study.source)
    several = len(names) > 1
    variable: Choice[Any] = link.one_of(
        "variable",
        [*names, _ALL] if several else names,
        opening_variable(study),
        lambda name: ["all"] if name == _ALL else [*spell(name), *([] if several else ["all"])],
    )
    first = Control(
        "list",
        variable,
        "Variable",
        lambda name: f"All {len(names):,} variables" if name == _ALL else name,
        resets=("query", "second"),
    )
    if variable.value == _ALL or not several:
        return study, [first]
    others = [None, *(name for name in names if name != variable.value)]
    second = Control(
        "list",
        link.one_of("second", others, None, spell),
        "Second variable",
        lambda name: name or "None",
        help="With two numeric variables, the fit is drawn as a coloured map.",
    )
    chosen = [name for name in (variable.value, second.choice.value) if name]
    return study.select(chosen), [first, second]


def choose_options(link: Link, method: str, study: Study) -> tuple[Setup, list[Control]]:
    controls = _knn_options(link, study) if method == "knn" else _lwr_options(link, study)
    options = {control.choice.key: control.choice.value for control in controls}
    if method == "lwr":
        options |= {"neighbors": options["neighbors"] or None, "scale": True}
    loss = Control(
        "list",
        link.one_of("loss", list(LOSSES), "squared"),
        "Error",
        lambda name: LOSS_NAMES[name].capitalize(),
        help="How each miss is counted. In the formula, s is the true value and ŝ the prediction.",
    )
    model = KNN(1, **options) if method == "knn" else LWR(**options)
    return Setup(study, model, loss.choice.value), [*controls, loss]


def _knn_options(link: Link, study: Study) -> list[Control]:
    weights = Control(
        "segments",
        link.one_of("weights", ["uniform", "distance"], "uniform"),
        "Weights",
        str.capitalize,
        help="Uniform: all neighbours count equally. Distance: each counts as 1/distance.",
    )
    scale = Control(
        "toggle",
        link.flag("scale", study.usual("knn").model.scale),
        "Standardise the variables",
        disabled=len(study.names) == 1,
        help="Measure each variable in standard deviations, so that its unit does not decide "
        "who is near. It matters with two or more variables.",
    )
    return [weights, scale]


def _lwr_options(link: Link, study: Study) -> list[Control]:
    degrees = [0, 1, 2] if study.dataset.width <= MAX_QUADRATIC_COLUMNS else [0, 1]
    degree = Control(
        "segments",
        link.one_of("degree", degrees, 1),
        "Local fit",
        DEGREES.__getitem__,
        help="The shape that is fitted to the rows near each query.",
    )
    kernel = Control(
        "list",
        link.one_of("kernel", list(KERNELS), "gaussian"),
        "Kernel",
        str.capitalize,
        help="How a row's weight falls with its distance. The Gaussian never reaches 0. The "
        "others give no weight beyond the bandwidth.",
    )
    neighbors = Control(
        "number",
        link.whole("neighbors", 0, fewest_fitted_rows(study), 0),
        "Bandwidth from neighbours",
        help="At 0, the bandwidth is the same everywhere. At 20, say, it is τ times the distance "
        "to the 20th nearest row, so it widens where there are few rows.",
    )
    ridges = link.number("ridge", [0, 0.001, 0.01, 0.1, 1], 0.0, 0, 1e6)
    calming = "Pulls the local slopes towards 0, which calms a wild curve."
    ridge = Control("list", ridges, "Ridge", exactly, help=calming)
    robust = Control(
        "toggle",
        link.flag("robust"),
        "Robust fit",
        help="Ignore outliers: rows that lie far outside the scatter of the rows around them.",
    )
    return [degree, kernel, neighbors, ridge, robust]


def tuned(setup: Setup, every: bool) -> ErrorCurve:
    """The error curve, over `every` k if the visitor asked for that."""
    return score_every_k(setup) if setup.method == "knn" and every else steadied(setup, tune(setup))
