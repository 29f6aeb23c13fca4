"""The folds, and the knob that they choose."""

from functools import partial

from regress_lab.charts.errors import error_scene
from regress_lab.charts.style import KNOB_SYMBOLS
from regress_lab.charts.validation import folds_figure
from regress_lab.player.chart import Chart
from regress_lab.player.figure import Columns, LiveFigure, Note
from regress_lab.studies.folds import describe_folds, map_folds
from regress_lab.studies.study import Setup, Study
from regress_lab.studies.tuning import references
from regress_lab.views.blocks import Control, Controls, View, under_controls
from regress_lab.views.comments import caption, sampling_note, with_miss
from regress_lab.views.data_choices import Visit
from regress_lab.views.link import Link
from regress_lab.views.model_choices import choose_options, choose_variables, method_control, tuned
from regress_lab.wording import figures


def folds_view(link: Link, visit: Visit, *, brief: bool = False) -> View:
    folds = Control(
        "segments",
        visit.choices.folds,
        "Folds",
        lambda folds: "Leave one out" if folds == "loo" else str(folds),
        help="The training rows are cut into this many parts, the folds. Each is left out in turn, "
        "and predicted from the others.",
    )
    method = method_control(link)
    chosen, variables = choose_variables(link, visit.study)
    setup, options = choose_options(link, method.choice.value, chosen)
    every = link.flag("every").value
    draw = partial(_figure, setup, visit.study, every)
    figure = partial(setup.remember, (_figure, visit.study.key, every), draw, "Scoring")
    return under_controls(figure, [folds], Controls([method, *variables], options), brief)


def _figure(setup: Setup, study: Study, every: bool) -> LiveFigure:
    errors, knob, dataset = tuned(setup, every), setup.model.knob, setup.dataset
    scene = error_scene(errors, knob, setup.loss, references(setup, study), live=False)
    left = Chart.of("fold_map", folds_figure(map_folds(study)), "The rows of each fold")
    right = Chart.of("fold_errors", scene, "Train, validation and test error")

    symbol, at, folds = KNOB_SYMBOLS[knob], errors.best_index, describe_folds(study)
    miss = partial(with_miss, dataset.outcome, setup.loss)
    text = (
        f"Validation by {folds} chooses **{symbol} = {errors.best:g}**, with an "
        f"error of {figures(errors.validation[at])} ± {figures(errors.validation_se[at], 2)} "
        f"(one standard error{miss(errors.validation[at], '; {}')})."
    )
    if errors.test is not None:
        text += (
            f" Refitted on all {len(dataset.train):,} training rows, it scores "
            f"**{figures(errors.test[at])}** on the test rows{miss(errors.test[at])}. "
            f"Choosing {symbol} from the test curve would be cheating: the test rows would have "
            "helped to choose, so their error would be lower than that on new rows."
        )
    fixed = dataset.plan.leaves_one_out and (setup.model.scale or dataset.prepare)
    note = (
        "To save time, leave-one-out scales the variables and fills any gaps just once, from all "
        "the training rows."
    )
    notes = caption(sampling_note(setup.study, errors), note if fixed else "")
    return LiveFigure([Columns([[left], [right]], [2, 3]), Note(text), *notes])
