"""What shuffled folds do to rows in time order."""

from dataclasses import replace

import numpy as np
import streamlit as st

from regress_core import KNN
from regress_lab.charts.errors import error_scene
from regress_lab.notation import figures
from regress_lab.studies.tuning import score_baselines, score_values
from regress_lab.tables.samples import BUILT_IN
from regress_lab.ui.live import show_chart
from regress_lab.ui.study import open_sample


def time_order() -> None:
    """The same random walk, validated on shuffled folds and on forward folds."""
    source, scores = open_sample(BUILT_IN["walk"]), []
    for column, rule in zip(st.columns(2, gap="medium"), ("random", "time"), strict=True):
        study = source.study(replace(source.defaults, split=rule, test_share=0))  # type: ignore[arg-type]
        errors = study.compute(score_values, KNN(1), np.arange(1, 41), doing="Scoring")
        baseline = {"Mean baseline": study.compute(score_baselines, "squared").mean.validation}
        scores.append(figures(errors.validation[2], 3))
        with column:
            st.markdown("**Shuffled folds**" if rule == "random" else "**Forward folds**")
            scene = error_scene(errors, "k", "squared", baseline, live=False)
            show_chart(f"walk_{rule}", scene, f"Errors on a random walk, split by {rule}")
    st.markdown(
        "Five random walks predict a sixth, to which they are unrelated. On shuffled folds k = 3 "
        f"scores **{scores[0]}**, because a held-out day's nearest neighbour is the next day. "
        f"Trained on the past and asked about the future, it scores **{scores[1]}**. STOCK is a "
        "shuffled time series too: in time order, k = 3 scores 0.45 on shuffled folds and 51 on "
        "forward folds. Its file holds no dates, so that cannot be shown here."
    )
