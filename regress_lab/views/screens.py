"""The exploring pages: each one's question, and its view."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from regress_lab.player.figure import LiveFigure, Note
from regress_lab.player.markup import plain
from regress_lab.studies.study import Study
from regress_lab.views.bias_variance import bias_view
from regress_lab.views.blocks import Controls, View
from regress_lab.views.data_choices import Visit
from regress_lab.views.explorer import explorer
from regress_lab.views.folds import folds_view
from regress_lab.views.hero import HEADLINE, hero
from regress_lab.views.illustrations import costs
from regress_lab.views.knn_notes import knn_panels
from regress_lab.views.link import Choice, Link
from regress_lab.views.lwr_notes import lwr_panels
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


def _own_data(study: Study) -> str:
    """A screen that brings its own data says nothing of the visitor's."""
    return ""


def _all_topics(link: Link, visit: Visit) -> View:
    yield from folds_view(link, visit)
    for name in "bias", "time", "costs":
        label, topic = TOPICS[name]
        yield LiveFigure([Note(label, "header")])
        yield from (block for block in topic.view(link, visit) if not isinstance(block, Controls))


_FOLDS = "How do I choose k or τ without cheating?"
TOPICS = {  # of Validation: each one's label and screen
    "folds": ("Folds", Screen(_FOLDS, folds_view)),
    "bias": (
        "Bias and variance",
        Screen(
            "Why is the best k or τ in the middle?",
            lambda link, visit: bias_view(link, visit.study),
            _own_data,
        ),
    ),
    "time": (
        "Time order",
        Screen(
            "What goes wrong when rows are in time order?",
            lambda link, visit: iter([time_order(visit.study)]),
            _own_data,
        ),
    ),
    "costs": (
        "Costs",
        Screen("How much should a miss count?", lambda link, visit: iter([costs()]), _own_data),
    ),
    "all": ("All", Screen(_FOLDS, _all_topics)),
}
SCREENS = {
    "home": Screen(HEADLINE, lambda link, visit: iter([hero(visit.study)]), _own_data),
    "data": Screen(
        "What is in the data?", lambda link, visit: scatter_grid(link, visit.study, brief=False)
    ),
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
    "validation": TOPICS["all"][1],
    "smooth": Screen(
        "What is the trend?", lambda link, visit: smooth_view(link, visit.study), about_all_rows
    ),
}
EXPORTED_PAGES = (*SCREENS, "lessons")
HOLDS_ROWS = "The file holds rows of your table: all those that its charts draw."


def topic_choice(link: Link) -> Choice[str]:
    """A link that names no topic, as the first ones did, means all of them."""
    return link.one_of("topic", list(TOPICS), "all")


def screen_of(page: str, link: Link) -> Screen:
    return TOPICS[topic_choice(link).value][1] if page == "validation" else SCREENS[page]
