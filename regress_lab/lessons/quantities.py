"""The values that a lesson can quote or ask for, by the names that its file uses."""

from collections.abc import Callable

from regress_core.engine import KERNELS
from regress_lab.lessons.checking import Answer, Exact, Measure
from regress_lab.lessons.solver import Case, Solver
from regress_lab.studies.dimensions import spread_of_distances
from regress_lab.studies.folds import describe_folds

# For quoting only.
WORDS: dict[str, Callable[[Solver, Case], str]] = {
    "dataset": lambda s, c: s.study.source.table.name,
    "about": lambda s, c: s.study.source.sample.about if s.study.source.sample else "",
    "target": lambda s, c: s.study.dataset.target,
    "variable": lambda s, c: " and ".join(s.setup(c).study.names),
    "folds": lambda s, c: describe_folds(s.study),
    "query": lambda s, c: s.at_query(c).label,
}
ANSWERS: dict[str, Callable[[Solver, Case], Answer]] = {
    "rows": lambda s, c: Exact(len(s.study.dataset.y)),
    "training_rows": lambda s, c: Exact(len(s.study.dataset.train)),
    "test_rows": lambda s, c: Exact(s.study.test_rows),
    "variables": lambda s, c: Exact(len(s.study.names)),
    "baseline_train_error": lambda s, c: s.baseline(0),
    "baseline_test_error": lambda s, c: s.baseline(1),
    "line_validation_error": Solver.line_error,
    "train_error": lambda s, c: s.error(c, "train"),
    "validation_error": lambda s, c: s.error(c, "validation"),
    "test_error": lambda s, c: s.error(c, "test"),
    "best_k": lambda s, c: s.best(c, "validation", "knn"),
    "best_k_on_train": lambda s, c: s.best(c, "train", "knn"),
    "best_k_on_test": lambda s, c: s.best(c, "test", "knn"),
    "best_tau": lambda s, c: s.best(c, "validation", "lwr"),
    "largest_k": lambda s, c: Exact(s.errors(c).values[-1].item()),
    "best_variable": Solver.best_variable,
    "better_weights": Solver.better_weights,
    "prediction": lambda s, c: s.at_query(c).prediction,
    "slope": lambda s, c: s.at_query(c).slope,
    "intercept": lambda s, c: s.at_query(c).intercept,
    "line_slope": lambda s, c: s.at_query(c).line_slope,
    "line_intercept": lambda s, c: s.at_query(c).line_intercept,
    "weight": lambda s, c: Measure(float(KERNELS["gaussian"].weight(c.distance / (c.tau or 1)))),
    "nearness": lambda s, c: Measure(spread_of_distances(c.dimensions).nearness),
}
