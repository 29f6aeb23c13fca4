import streamlit as st

from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.bias_variance import bias_and_variance
from regress_lab.ui.views.costs import costs
from regress_lab.ui.views.folds import folds_view
from regress_lab.ui.views.time_order import time_order

visit = open_page()
heading("How do I choose k or τ without cheating?", visit.study)
setup = folds_view(visit)

st.header("Bias and variance", anchor=False)
bias_and_variance(visit.study, setup.method)
st.header("Rows in time order", anchor=False)
time_order()
st.header("What a miss costs", anchor=False)
costs()
