import numpy as np
import pandas as pd
import pytest

from regress_lab.analysis.cautions import find_giveaways
from regress_lab.analysis.job import analyse
from tests.analysis.structured import independent_tables
from tests.analysis.tables import analysis_of, bowl


def test_ordinary_columns_give_nothing_away():
    for frame in independent_tables(0).values():
        assert not find_giveaways(analysis_of(frame, target="y").dataset)


@pytest.mark.parametrize("others", [{}, {"age": np.arange(80) % 7}])
def test_a_target_that_is_the_rounded_mean_of_other_columns(others, rng):
    marks = pd.DataFrame(rng.integers(30, 100, (80, 5)), columns=list("pqrst"))
    analysis = analysis_of(marks.assign(**others, y=marks.mean(axis=1).round()), model="line")
    (caution,) = analysis.cautions
    assert find_giveaways(analysis.dataset) == list("pqrst")
    assert (caution.remedy is not None) == bool(others)


def test_a_column_that_nearly_is_the_target(rng):
    frame = bowl().assign(invoice=lambda f: 1.2 * f.y + rng.normal(0, 0.02, len(f)))
    (caution,) = analysis_of(frame, target="y", model="line").cautions
    assert "without “invoice”" in caution.questions[1]
    assert caution.strict.error == analysis_of(bowl()).score("line").error


def test_a_target_that_is_the_sum_of_two_columns():
    frame = bowl().assign(total=lambda f: (f.a + f.y).round(2))
    analysis = analysis_of(frame, target="total", model="line")
    assert find_giveaways(analysis.dataset) == ["a", "y"]
    remedied = analyse(analysis.table, analysis.cautions[-1].remedy)
    assert [variable.name for variable in remedied.dataset.variables] == ["b"]
