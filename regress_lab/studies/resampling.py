"""Bias and variance, on generated data, where the truth is known."""

from regress_core.bias_variance import BiasVariance, bias_variance
from regress_core.splits import sample_rows
from regress_lab.studies.knobs import k_values, tau_values
from regress_lab.studies.study import Setup, remembered

MOST_ROWS = 1_000


@remembered("Fitting fresh noise")
def resample(setup: Setup) -> BiasVariance:
    dataset, sample, recipe = setup.dataset, setup.study.source.sample, setup.study.source.recipe
    assert sample and sample.truth and recipe
    x = dataset.X[sample_rows(dataset.train, MOST_ROWS), 0]
    values = k_values(min(len(x), 60), len(x)) if setup.method == "knn" else tau_values(dataset)
    return bias_variance(setup.model, x, sample.truth, recipe.noise, values, seed=recipe.seed)
