"""Result in, Plotly figure out. Nothing here fits a model."""
