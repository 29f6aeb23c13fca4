"""Bias and variance, on generated data, where the truth is known."""

import math

from regress_core.bias_variance import BiasVariance, bias_variance
from regress_core.splits import sample_rows
from regress_lab.studies.knobs import k_values, tau_values
from regress_lab.studies.study import Setup, Study, remembered
from regress_lab.tables.generators import Curve
from regress_lab.tables.variable import Variable

MOST_ROWS = 1_000


def true_curve(study: Study) -> Curve | None:
    """The generator of these rows, unless a log or another role has made its curve untrue."""
    sample, dataset = study.source.sample, study.dataset
    as_generated = (*dataset.variables, dataset.outcome) == (Variable("x"), Variable("y"))
    generator = sample.generator if sample and as_generated else None
    return generator if isinstance(generator, Curve) else None


@remembered("Fitting fresh noise")
def resample(setup: Setup) -> BiasVariance:
    dataset, curve, recipe = setup.dataset, true_curve(setup.study), setup.study.source.recipe
    assert curve and recipe
    rows = sample_rows(dataset.train, MOST_ROWS)
    if neighbours := setup.model.get_params().get("neighbors"):  # they keep their share of the rows
        setup = setup.changed(neighbors=math.ceil(neighbours * len(rows) / len(dataset.train)))
    noise = recipe.noise * (dataset.rows[rows] % curve.disturb_every == 0)
    ks = k_values(min(len(rows), 60), len(rows))
    values = ks if setup.method == "knn" else tau_values(dataset)
    x = dataset.X[rows, 0]
    return bias_variance(setup.model, x, curve.truth, noise, values, seed=recipe.seed)
