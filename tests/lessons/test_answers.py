import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import pairwise_distances

from regress_lab.cli import main
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.lessons.placeholders import fill
from regress_lab.lessons.quantities import ANSWERS
from regress_lab.lessons.solver import Case, Solver, Unavailable
from regress_lab.settings import Settings
from regress_lab.studies.dimensions import DIMENSIONS, QUERIES, ROWS, spread_of_distances
from regress_lab.studies.study import Source
from regress_lab.tables.read import read_table
from regress_lab.tables.samples import BUILT_IN

RIGHT = json.loads((Path(__file__).parents[1] / "cases" / "lessons.json").read_text())
FIRST, ALL = RIGHT["stock_first_variable"], RIGHT["stock_all_variables"]
GALLERY = RIGHT["weighted_leave_one_out"]


def from_text(text):
    source = Source.of_table(read_table(text.encode()), Settings(test_share=0, folds="loo"))
    return Solver(source.study())


def key(*arguments):
    return CliRunner().invoke(main, ["answers", *map(str, arguments)])


@pytest.mark.parametrize(
    ("data", "name", "case", "expected"),
    [
        ("stock", "training_rows", {}, 380),
        ("stock", "test_rows", {}, 190),
        ("stock", "variables", {}, 9),
        ("stock", "baseline_train_error", {}, RIGHT["stock_baseline"]["train"]),
        ("stock", "baseline_test_error", {}, RIGHT["stock_baseline"]["test"]),
        ("stock", "test_error", {"k": 380}, RIGHT["stock_baseline"]["test"]),
        ("stock", "train_error", {"k": 1}, FIRST["train"][0]),
        ("stock", "best_k_on_test", {}, 11),
        ("stock", "best_k", {}, 21),
        ("stock", "validation_error", {}, FIRST["leave_one_out"][20]),
        ("stock", "test_error", {}, FIRST["test"][20]),
        ("stock", "best_k_on_train", {"variable": "best"}, 1),
        ("stock", "test_error", {"variable": "best", "k": 1}, FIRST["test"][0]),
        ("stock", "test_error", {"variable": "best"}, FIRST["test"][20]),
        ("stock", "best_k", {"variable": "all"}, 1),
        ("stock", "test_error", {"variable": "all"}, ALL["test"][0]),
        ("weighted", "weight", {"tau": 0.5, "distance": 1}, np.exp(-2)),
        ("weighted", "slope", {"tau": 0.5}, RIGHT["weighted_line"]["slope"]),
        ("weighted", "intercept", {"tau": 0.5}, RIGHT["weighted_line"]["intercept"]),
        ("weighted", "validation_error", {"tau": 0.5}, GALLERY["mse"][1]),
        ("weighted", "best_tau", {"among": GALLERY["tau"]}, 0.1),
        ("linear", "slope", {"tau": 1, "query": 1}, RIGHT["linear_line"]["slope"]),
        ("linear", "intercept", {"tau": 1, "query": 1}, RIGHT["linear_line"]["intercept"]),
    ],
)
def test_the_published_values(data, name, case, expected, needs):
    needs(f"/?data={data}")
    solver = Solver(Source.of_sample(BUILT_IN[data]).study())
    assert ANSWERS[name](solver, Case(**case)).value == pytest.approx(expected, rel=1e-9)


def test_distance_weights_win_on_all_of_concrete_and_lose_on_cement():
    solver = Solver(Source.of_sample(BUILT_IN["concrete"]).study())
    assert fill("{{better_weights variable=all}} {{better_weights}}", solver) == "distance uniform"


def test_every_tied_k_is_right():
    # Each x comes four times, so a left-out row's first three places go to the same three rows.
    rows = [f"{x + 0.5},{100 * x + noise}" for x in range(5) for noise in (0.1, 1.2, 3.3, 7.4)]
    best = ANSWERS["best_k"](from_text("\n".join(["x,y", *rows])), Case())
    assert [k for k in range(1, 20) if best.accepts(str(k))] == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{{test_error}}", "needs test rows"),
        ("{{validation_error k=4}}", "more training rows"),
        ("{{slope tau=1}}", "numeric variable"),
    ],
)
def test_what_the_data_cannot_give_has_a_reason(text, reason):
    with pytest.raises(Unavailable, match=reason):
        fill(text, from_text("site,y\na,1.5\nb,2.5\na,4\nb,3"))


def test_formulas_keep_their_braces():
    text = r"$\frac{{a}}{x_{i}}$ and {{ rows }}"
    assert fill(text, from_text("x,y\n1.5,2\n2.5,7\n4,1")) == r"$\frac{{a}}{x_{i}}$ and 3"


def test_neighbours_recede_as_variables_are_added():
    spreads = [spread_of_distances(count) for count in DIMENSIONS]
    assert (np.diff([each.nearness for each in spreads]) > 0).all()
    assert spreads[0].error < 0.05 * spreads[0].baseline
    assert spreads[-1].error > 0.8 * spreads[-1].baseline
    X = np.random.default_rng(1).random((ROWS + QUERIES, 100))
    distances = pairwise_distances(X[ROWS:], X[:ROWS])
    afresh = np.mean(distances.min(axis=1) / distances.max(axis=1))
    assert spread_of_distances(100).nearness == pytest.approx(afresh, abs=0.02)


def test_the_key_defaults_to_the_lessons_own_data(needs):
    needs("/?data=stock")
    printed = key(1).output
    exercises = sum(len(step.exercises) for step in read_lesson(lesson_files()[1]).steps)
    assert "answers on STOCK" in printed and printed.count("Answer:") == exercises
    assert "lowest test error?\n       Answer: 11\n" in printed
    assert "leave-one-out choose?\n       Answer: 21\n" in printed


def test_the_key_follows_its_options():
    assert (
        key(1, "wave", "--seed", 1).output.split("\n")[1:] != key(1, "wave").output.split("\n")[1:]
    )
    assert "No answer. This needs test rows" in key(1, "wave", "--test", 0).output


@pytest.mark.parametrize(
    ("arguments", "message"), [([7], "The lessons are 1 and 2"), ([1, "nowhere"], "Cannot open")]
)
def test_the_key_refuses_what_does_not_exist(arguments, message):
    result = key(*arguments)
    assert result.exit_code == 1 and message in result.output
