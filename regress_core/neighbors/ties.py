"""When two distances count as equal."""

import numpy as np

from regress_core.checks import Floats

ROUNDING = 4 * np.finfo(np.float64).eps
SMALLEST = np.finfo(np.float64).smallest_subnormal
OUTLIER_CAP = 2.0**16


def tolerance(extent: float, query_sizes: Floats, radii: Floats | float) -> Floats:
    """The rounding of the raw values: 4·eps·`extent`, where `extent` is the largest |x|.

    Rows with radius − tolerance < distance ≤ radius + tolerance are tied at the radius. The values
    being compared are at most |query| + radius. The extent is never taken as less than that, nor
    as vastly more, or one wild value would tie all the ordinary ones.
    """
    nearby = query_sizes + radii
    capped = np.minimum(nearby, extent / OUTLIER_CAP) * OUTLIER_CAP
    return ROUNDING * np.maximum(nearby, capped) + SMALLEST
