"""`AutoLocal`'s parts: `columns` reads data, `tuning` learns a `covariance`, `model` predicts."""
