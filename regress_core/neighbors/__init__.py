"""The searches behind `KNN`: `line` for one variable, `cloud` for several."""
