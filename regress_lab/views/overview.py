"""What is in a dataset: its size, its baseline and its scatter grid."""

import math
from functools import partial

from regress_core.splits import sample_rows
from regress_lab.charts.overview import scatter_panel
from regress_lab.player.chart import Chart
from regress_lab.player.figure import ChartGrid, LiveFigure, Note
from regress_lab.player.markup import plain
from regress_lab.player.text import Readout, readouts, words
from regress_lab.spreadsheet import to_csv
from regress_lab.studies.columns import most_promising, opens_on_promising
from regress_lab.studies.study import Study, remembered
from regress_lab.studies.tuning import score_mean
from regress_lab.views.blocks import Control, Controls, View
from regress_lab.views.canvas import on_canvas
from regress_lab.views.comments import caption, with_miss
from regress_lab.views.link import Link, column_spellings
from regress_lab.wording import counted, figures

PANELS_A_PAGE = 9
POINTS_A_PANEL = 850


def page_of(link: Link, study: Study, key: str, size: int) -> tuple[list[int], list[Control]]:
    """The positions of the variables to show; a wide table gets a control to page through."""
    count = len(study.names)
    if count <= size:
        return list(range(count)), []
    pages = {str(n + 1): range(count)[n * size :][:size] for n in range(math.ceil(count / size))}
    labels = {"top": f"The {size} most promising"}
    labels |= {
        name: f"{page[0] + 1} to {page[-1] + 1} of {count:,}" for name, page in pages.items()
    }
    control = Control(
        "list",
        link.one_of(key, list(labels), "top" if opens_on_promising(study) else "1"),
        "Variables shown",
        labels.__getitem__,
        help="The most promising are those that a quick check of the training rows finds most "
        "closely related to the target.",
    )
    name = control.choice.value
    return list(pages[name]) if name in pages else most_promising(study, size), [control]


@remembered("Scoring the baseline")
def facts(study: Study, brief: bool) -> LiveFigure:
    dataset = study.dataset
    counts = {
        "Rows": (len(dataset.y), "Each row is one observation. Some courses call it a pattern."),
        "Variables": (len(study.names), "The columns to predict from."),
        "Training rows": (len(dataset.train), ""),
        "Test rows": (
            study.test_rows,
            "A model learns from the training rows. These are set aside, to measure its error.",
        ),
    }
    numbers = [Readout(name, words(f"{n:,}"), help=about) for name, (n, about) in counts.items()]
    return LiveFigure([readouts(numbers), Note(_baseline(study, brief))])


def _baseline(study: Study, brief: bool) -> str:
    dataset = study.dataset
    train, test = score_mean(study)
    if math.isinf(train):
        return "The target is too large to square. Give it a larger unit, or a log scale."
    written = "{:.12g}".format if study.source.has_published_figures and not brief else figures
    miss = partial(with_miss, dataset.outcome, "squared")
    tested = "" if test is None else f", test **{written(test)}**{miss(test)}"
    logged = "the log of " if dataset.outcome.log else ""
    return (
        f"The **baseline** always predicts the training mean of {logged}{plain(dataset.target)}. "
        f"A useful model has to beat its mean squared error: train **{written(train)}**"
        f"{miss(train)}{tested}."
    )


def scatter_grid(link: Link, study: Study, *, brief: bool = True) -> View:
    """A lesson is `brief`: it plots against the target alone."""
    shown, controls = page_of(link, study, "grid", PANELS_A_PAGE)
    target = versus = study.dataset.target
    if not brief and len(study.names) > 1:
        numbers = [each.name for each in study.dataset.variables if each.kind != "category"]
        choice = link.one_of("versus", [target, *numbers], target, column_spellings(study.source))
        control = Control(
            "list",
            choice,
            "Plot the training rows against",
            lambda name: f"The target, {name}" if name == target else name,
            help="Choose a variable here to see which of the others rise or fall with it.",
        )
        versus, controls = choice.value, [control, *controls]
    if controls:
        yield Controls(controls)
    yield _grid(study, shown, versus)


@remembered("Drawing")
def _grid(study: Study, shown: list[int], versus: str) -> LiveFigure:
    dataset, is_small = study.dataset, len(study.names) > 3
    rows = sample_rows(dataset.train, POINTS_A_PANEL)
    other = study.names.index(versus) if versus in study.names else None
    charts = [
        Chart.of(
            f"scatter_{index + 1}",
            scatter_panel(dataset, index, other, rows, 210 if is_small else 340),
            f"Variable {index + 1} against {'the target' if other is None else 'another'}",
        )
        for index in [index for index in shown if index != other] or shown
    ]
    some = ", from a sample of them" * (len(rows) < len(dataset.train))
    tests = f"The charts leave out the {counted(study.test_rows, 'test row')}."
    note = caption(f"Each point is a training row{some}.", tests * bool(study.test_rows))
    return LiveFigure([ChartGrid([on_canvas(each, study) for each in charts], is_small), *note])


def training_rows_csv(study: Study) -> bytes:
    """What the grid draws, for every variable and training row, as the table has it."""
    dataset = study.dataset
    columns = [*study.names, dataset.target]
    return to_csv(study.source.table.frame[columns].iloc[dataset.rows[dataset.train]])
