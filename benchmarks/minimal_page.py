"""The least that a Streamlit page with a slider and a chart can be: the load benchmark's peer."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

if __name__ == "__main__":
    k, x = st.slider("k", 1, 50, 5), np.linspace(0, 1, 200)
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(k * x))))
