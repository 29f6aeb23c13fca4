"""A smooth of y against one variable, with its bands. `smoother` puts the parts together."""
