"""The explorer's view, without a page around it."""

import pytest

from regress_lab.player.figure import LiveFigure
from regress_lab.studies.layers import ALL_LAYERS
from regress_lab.studies.study import Source
from regress_lab.tables.samples import BUILT_IN
from regress_lab.views.blocks import controls_in
from regress_lab.views.explorer import explorer
from regress_lab.views.link import Link


def sample(name):
    return Source.of_sample(BUILT_IN[name]).study()


def figure_in(blocks):
    return next(block for block in blocks if isinstance(block, LiveFigure))


def said(figure, position=(0, 0)):
    return " ".join(text.at(position) for text in figure.texts)


def test_a_step_shows_only_what_it_names():
    layers = frozenset({"fit-chart", "train-rows", "train-error", "weights"})
    blocks = list(explorer(Link(), sample("motorcycle"), "knn", brief=True, layers=layers))
    figure = figure_in(blocks)
    assert [chart.key for chart in figure.charts] == ["fit"] and len(figure.sliders) == 1
    assert {trace["name"] for trace in figure.charts[0].data} == {"Train", "k-NN"}
    assert "Train error" in said(figure) and "alidation" not in said(figure)
    assert [control.choice.key for control in controls_in(blocks)] == ["weights"]


@pytest.mark.parametrize("settings", [{}, {"second": "age"}, {"variable": "all"}], ids=str)
def test_any_one_layer_can_be_left_out(settings):
    study = sample("concrete")
    for layer in sorted(ALL_LAYERS):
        figure = figure_in(
            explorer(Link(dict(settings)), study, "knn", layers=ALL_LAYERS - {layer})
        )
        names = {trace["name"] for chart in figure.charts for trace in chart.traces((3, 3))}
        assert ("Query" in names) == (layer not in ("query", "fit-chart"))
        assert ("Validation" in names) == (layer not in ("validation-error", "error-chart"))
