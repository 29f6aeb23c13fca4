"""The parts under the models that `regress_lab` builds on. They are not a public interface."""

from regress_core.batches import THREADS, Progress, in_threads, one_blas_thread, slices
from regress_core.checks import Floats, Rows, as_count, check_choice
from regress_core.curves import at_values, curve_by_plan
from regress_core.estimator import LocalRegressor, Regressor
from regress_core.intervals import conformal_quantile
from regress_core.kernels import KERNELS
from regress_core.lwr import MAX_QUADRATIC_COLUMNS
from regress_core.plan import Plan, Round
from regress_core.scaling import column_scales, standardised
from regress_core.scoring import LOSSES, Fitted, Learn, Tally, held_out, score
from regress_core.smoothing.smoother import FEWEST_ROWS, Bands, can_smooth, checked_smoothness
