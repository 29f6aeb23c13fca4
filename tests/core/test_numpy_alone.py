import subprocess
import sys

SCRIPT = """
import sys

sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "threadpoolctl"]))  # not importable

import numpy as np

from regress_core import KNN, LWR, LeastSquares, Mean, error_curve, held_out_error, variable_sweep
from regress_core.bias_variance import bias_variance
from regress_core.neighbors.shortlists import tree_pays

X = np.random.default_rng(0).normal(size=(20_000, 2))
y = X[:, 0] ** 2

assert tree_pays(*X.shape, 6, len(X))
model = KNN().fit(X, y)
assert np.allclose(model.predict(X)[:9], model.influence(X[:9]) @ y)

X, y = X[:200], y[:200]
for baseline in (Mean(), LeastSquares()):
    beaten = held_out_error(baseline, X, y).validation
    for model, values in ((KNN(), [1, 5]), (LWR(), [0.3, 1])):
        assert error_curve(model, X, y, values).validation.min() < beaten
        assert variable_sweep(model, X, y, values, cv="loo")[0].validation.min() < beaten
assert bias_variance(KNN(), X[:, 0], np.sin, 0.1, [1, 9]).variance.argmin() == 1
"""


def test_the_core_works_with_numpy_alone():
    done = subprocess.run([sys.executable, "-W", "error", "-c", SCRIPT], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
