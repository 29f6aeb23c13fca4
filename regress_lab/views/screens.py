"""The exploring pages: each one's question, and its view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from regress_lab.player.figure import LiveFigure, Note
from regress_lab.player.markup import plain
from regress_lab.studies.study import Study
from regress_lab.views.bias_variance import bias_and_variance
from regress_lab.views.blocks import View
from regress_lab.views.costs import costs
from regress_lab.views.data_choices import Visit
from regress_lab.views.explorer import explorer
from regress_lab.views.folds import folds_view
from regress_lab.views.hero import HEADLINE, hero
from regress_lab.views.knn_notes import knn_panels
from regress_lab.views.link import Link
from regress_lab.views.lwr_notes import lwr_panels
from regress_lab.views.model_choices import method_control
from regress_lab.views.overview import scatter_grid
from regress_lab.views.smooth import about_all_rows, smooth_view
from regress_lab.views.stems import stem_plots
from regress_lab.views.time_order import time_order
from regress_lab.wording import counted


def about_rows(study: Study) -> str:
    """What stands beside a screen's title."""
    trained, tested = counted(len(study.dataset.train), "training row"), study.test_rows
    tests = counted(tested, "test row") if tested else "no test rows"
    return f"**{plain(study.source.table.name)}**: {trained}, {tests}"


@dataclass(frozen=True)
class Screen:
    title: str
    view: Callable[[Link, Visit], View]
    about: Callable[[Study], str] = about_rows


def _validation(link: Link, visit: Visit) -> View:
    yield from folds_view(link, visit)
    yield LiveFigure([Note("Bias and variance", "header")])
    yield bias_and_variance(visit.study, method_control(link).choice.value)
    yield LiveFigure([Note("Rows in time order", "header")])
    yield time_order(visit.study)
    yield LiveFigure([Note("What a miss costs", "header")])
    yield costs()


SCREENS = {
    "home": Screen(HEADLINE, lambda link, visit: iter([hero(visit.study)])),
    "data": Screen("What is in the data?", lambda link, visit: scatter_grid(link, visit.study)),
    "knn": Screen(
        "What does k do?",
        lambda link, visit: explorer(link, visit.study, "knn", partial(knn_panels, visit.study)),
    ),
    "lwr": Screen(
        "What does τ do?", lambda link, visit: explorer(link, visit.study, "lwr", lwr_panels)
    ),
    "variables": Screen(
        "Which variable predicts best on its own?",
        lambda link, visit: stem_plots(link, visit.study),
    ),
    "validation": Screen("How do I choose k or τ without cheating?", _validation),
    "smooth": Screen(
        "What is the trend?", lambda link, visit: smooth_view(link, visit.study), about_all_rows
    ),
}
EXPORTED_PAGES = (*SCREENS, "lessons")
HOLDS_ROWS = "The file holds rows of your table: all those that its charts draw."
