"""The parts of `AutoLocal`: columns → patches → covariance → solution → tuning → model."""
