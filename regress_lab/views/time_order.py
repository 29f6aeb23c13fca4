"""What shuffled folds do to rows in time order."""

from dataclasses import replace

import numpy as np

from regress_lab.charts.errors import error_scene
from regress_lab.player.chart import Chart
from regress_lab.player.figure import Columns, LiveFigure, Note, Part
from regress_lab.settings import SplitRule
from regress_lab.studies.study import Study, remembered
from regress_lab.studies.tuning import baselines, score_values
from regress_lab.views.data_choices import sample_study
from regress_lab.wording import figures

_TITLES: dict[SplitRule, str] = {"random": "Shuffled folds", "time": "Forward folds"}


def time_order(beside: Study) -> LiveFigure:
    """The same random walk, validated on shuffled folds and on forward folds."""
    return _figure(sample_study("walk", beside))


@remembered("Scoring")
def _figure(walk: Study) -> LiveFigure:
    source = walk.source
    studies = [source.study(replace(source.defaults, split=rule, test_share=0)) for rule in _TITLES]
    curves = [score_values(study.usual("knn"), np.arange(1, 41)) for study in studies]
    means = [baselines(study.usual("knn")).mean for study in studies]
    highest = max(*means, *(np.nanmax(errors.validation) for errors in curves))
    stacks: list[list[Part]] = []
    for rule, mean, errors in zip(_TITLES, means, curves, strict=True):
        baseline = {"Mean baseline": mean}
        scene = error_scene(errors, "k", "squared", baseline, live=False, up_to=highest)
        chart = Chart.of(f"walk_{rule}", scene, f"Errors on a random walk: {_TITLES[rule]}")
        stacks.append([Note(f"**{_TITLES[rule]}**"), chart])
    scores = [figures(errors.validation[2], 3) for errors in curves]
    note = Note(
        "A random walk is a series that moves up or down by chance each day. Here five of them "
        "are used to predict a sixth, which has nothing to do with them. "
        f"With shuffled folds, k = 3 has an error of only **{scores[0]}**: the days just before "
        "and after a left-out day are still there to copy from. Forward folds train on the past "
        f"and predict the future, and the error is then **{scores[1]}**.\n\n"
        "STOCK's rows are days too. With the days in order, k = 3 has an error of 0.45 on "
        "shuffled folds and 51 on forward folds. Our copy is shuffled and has no dates, so that "
        "cannot be shown here."
    )
    return LiveFigure([Columns(stacks, [1, 1]), note])
