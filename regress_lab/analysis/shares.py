"""How much each variable moves AutoLocal's predictions."""

import numpy as np
import pandas as pd

from regress_core.auto import TUNING_ROWS, AutoLocal
from regress_core.scoring import Fitted
from regress_lab.analysis.candidates import learner
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.prepare import Transform


def column_shares(dataset: Dataset, fit: Fitted | None) -> pd.Series:
    """Largest first. `fit` saves a new one."""
    if fit is None:
        rows = dataset.sample(dataset.fitted_rows, TUNING_ROWS)
        fit = learner(dataset, "auto", rows)(rows)
    assert isinstance(fit.model, AutoLocal)
    shares = fit.model.importances_
    if isinstance(fit.transform, Transform):
        shares = np.bincount(fit.transform.sources, shares).astype(float)
    return pd.Series(shares, dataset.names).sort_values(ascending=False, kind="stable")
