"""The rows that come next in a series, so that a forecast needs no file of dates."""

import numpy as np
import pandas as pd

from regress_core import InputError
from regress_core.engine import Floats, as_count
from regress_lab.tables.calendar import YEAR
from regress_lab.tables.dataset import Dataset
from regress_lab.tables.structure.time_order import Timeline
from regress_lab.tables.table import Table
from regress_lab.tables.variable import Variable

MOST_STEPS = 10_000
_MONTH = YEAR / 12  # days


def usual_steps(dataset: Dataset) -> int:
    """How far a forecast looks unless it is told: a tenth of the series, and 24 steps at most."""
    assert dataset.times is not None
    return int(np.clip(len(np.unique(dataset.times)) // 10, 1, 24))


def next_rows(table: Table, dataset: Dataset, timeline: Timeline, count: int) -> pd.DataFrame:
    """`count` times for each series. A variable that never changes within one keeps its value.

    The other variables are left empty.
    """
    frame, clock = table.frame.iloc[dataset.rows], timeline.clock
    series = frame[timeline.series] if timeline.series else pd.Series(0, frame.index)
    if as_count(count, "The number of steps") * series.nunique() > MOST_STEPS:
        raise InputError(f"That is more than {MOST_STEPS:,} rows to forecast. Choose fewer steps.")
    times = _next_times(np.unique(clock.read(table.frame)[dataset.rows]), count, clock.is_calendar)
    names = [name for name in dataset.names if name not in clock.columns]
    lasting = frame[names][~series.duplicated(keep="last")]
    changing = [name for name in names if frame[name].groupby(series).nunique().max() > 1]
    lasting = lasting.assign(**{name: lasting[name].shift(len(lasting)) for name in changing})
    rows = lasting.iloc[np.repeat(np.arange(len(lasting)), count)].reset_index(drop=True)
    return pd.concat([clock.write(np.tile(times, len(lasting)), frame), rows], axis=1)


def _next_times(times: Floats, count: int, is_calendar: bool) -> Floats:
    step, ahead = float(np.median(np.diff(times))), np.arange(1, count + 1)
    if not is_calendar:
        return times[-1] + step * ahead
    date = Variable("", "date")
    dates, months = pd.DatetimeIndex(date.to_user(times)), round(step / _MONTH)
    if months and abs(step / _MONTH - months) < 0.1:
        unit = (
            pd.offsets.MonthEnd(months)
            if dates.is_month_end.all()
            else pd.DateOffset(months=months)
        )
        return date.from_user([dates[-1] + int(n) * unit for n in ahead])
    if step == 1 and len(dates) > 10 and (dates.day_of_week < 5).all():
        return date.from_user([dates[-1] + pd.offsets.BusinessDay(int(n)) for n in ahead])
    return times[-1] + step * ahead
